"""The speed of calculation: against Lua, in a long list against a short one, in crowds whose inputs stand still,
and in the sample games.

Each figure but the games' is the median tick of the best round. The rounds of the programs alternate.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timing import timed

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benches/peers/logic"
WORKLOADS = ("life", "fib", "shop")

# Ten thousand changes a tick, spread over the list.
CELLS = """[stage]
size = 64, 64
on every(1t) = repeat(10000, set({change}))
[vars]
size_of = {size}
cells = {cells}
"""
CHANGES = [
    ("One number", "cells[index * 7 % size_of] += 1", "[0] * size_of"),
    ("One field of a record", "cells[index * 7 % size_of].hp += 1", "[(hp = n) for n in range(size_of)]"),
]

# The crowd is hidden, since drawing it would only cool the caches. The hero and the clock change in every tick.
CROWD = """[stage]
size = 64, 64
on every(1t) = set(clock += 1), set(hero.steps += 1)
[vars]
clock = 0
level = 1
[hero]
var.hp = 3
var.steps = 0
velocity = 1, 0
[crowd]
visible = false
[crowd.one]
count = 100000
var.hp = 3
{motion}
{line}
"""
WATCHED = [
    ("`when` of its own var", "on when(hp <= 0) = destroy"),
    ("`when` of a global and another's var", "on when(level > 1 or hero.hp <= 0) = destroy"),
    ("A key in braces, of its own var and key", "opacity = {hp / 3 * speed / 100}"),
    ("A key in braces, of a global and another's var", "rotation = {level * hero.hp}"),
    ("For contrast, `when` of a global that changes", "on when(clock < 0) = destroy"),
    ("For contrast, a key in braces of `time`", "rotation = {time}"),
]
GAMES = ("tetris", "match-three", "minesweeper", "rogue", "cards", "adventure")


def tick_ms(binary: Path, scene: Path, *options: str, frames: int = 200, field: str = "update_ms") -> float:
    return float(timed(binary, scene, frames, "--threads", "1", *options)[field])


def lua_ms(program: str, name: str) -> float:
    result = subprocess.run([program, str(PEERS / f"{name}.lua")], capture_output=True, text=True, check=True)
    return float(result.stdout.split()[0])


def against_lua(binary: Path, rounds: int) -> Iterator[list[str]]:
    for name in WORKLOADS:
        times = [
            (tick_ms(binary, PEERS / f"{name}.txt"), lua_ms("lua5.4", name), lua_ms("luajit", name))
            for _ in range(rounds)
        ]
        ours, lua, jit = (min(column) for column in zip(*times))
        yield [f"`{name}`", f"{ours:.2f}", f"{lua:.2f}", f"**{lua / ours:.2f} ×**", f"{jit:.2f}", f"{jit / ours:.2f} ×"]


def cells(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    for name, change, start in CHANGES:
        scenes = [folder / "short.txt", folder / "long.txt"]
        for scene, size in zip(scenes, (100, 100_000)):
            scene.write_text(CELLS.format(change=change, size=size, cells=start), encoding="utf-8")
        times = [[tick_ms(binary, scene) for scene in scenes] for _ in range(rounds)]
        short, long = (min(column) for column in zip(*times))
        yield [name, f"{short * 100:.0f}", f"{long * 100:.0f}", f"**{long / short:.2f} ×**"]


def still(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    def tick(line: str, motion: str) -> float:
        (scene := folder / "still.txt").write_text(CROWD.format(line=line, motion=motion), encoding="utf-8")
        return tick_ms(binary, scene, frames=60)

    for name, line in WATCHED:
        row = [name]
        for motion in ("", "velocity = 1, 1"):
            times = [(tick(line, motion), tick("", motion)) for _ in range(rounds)]
            watched, plain = (min(column) for column in zip(*times))
            row.append(f"{watched:.3f} ÷ {plain:.3f} = **{watched / plain:.2f}**")
        yield row


def games(binary: Path, rounds: int) -> Iterator[list[str]]:
    """The mean counts too, since a board game does its work in a few of its ticks."""
    for game in GAMES:
        play = ROOT / f"tests/{game}.play"
        ticks = max(map(int, re.findall(r"^(\d+)t", play.read_text(encoding="utf-8"), re.MULTILINE)))
        best = [
            min(tick_ms(binary, ROOT, "--input", str(play), frames=ticks, field=field) for _ in range(rounds))
            for field in ("update_ms", "update_mean_ms")
        ]
        yield [f"`{game}`", str(ticks), *(f"{ms * 1e3:.0f}" for ms in best)]
