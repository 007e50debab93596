"""The speed of calculation: against Lua, and in a long list against a short one.

Each figure is the median tick of the best round. The rounds of the programs alternate.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

PEERS = Path(__file__).resolve().parents[1] / "peers/logic"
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


def tick_ms(binary: Path, scene: Path) -> float:
    command = [str(binary), "bench", str(scene), "--frames", "200", "--threads", "1"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    if "error" in result.stderr:
        raise RuntimeError(result.stderr)
    return float(json.loads(result.stdout)["update_ms"])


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
