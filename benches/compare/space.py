"""The questions about space, changed cells, rigid bodies, and the survivor game."""

import resource
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from display import HEIGHT, WIDTH, Display, display
from timing import timed

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benches/peers/logic"
BACKGROUND = 0x204060

# The lines of an asker. Everyone moves in every tick, so no index is ever up to date by luck.
QUESTIONS = {
    "touching": "var.seen = {touching(target)}",
    "at": "var.seen = {at(x, y, target)}",
    "nearest": "var.seen = {nearest(target)}",
    "distance": "var.seen = {distance(target)}",
    "count": "var.seen = {count(target, distance(self) < 30)}",
    "all": "var.seen = {len(all(target, distance(self) < 30))}",
    "chase": "script = bounce + chase(target, speed=10)",
    "flee": "script = bounce + flee(target, speed=10)",
    "separate": "script = bounce + separate(asker, 16)",
    "sees": "var.seen = {sees(position + (60, 20))}",
    "ray": "var.seen = {ray(self, position + (60, 20), target)}",
}


def crowd(count: int, lines: str) -> str:
    """So many askers and as many targets, with 200 square pixels for each pair."""
    side = round((200 * count) ** 0.5)
    return (
        f"[stage]\nsize = 64, 64\ncamera_bounds = {side}, {side}\n"
        f"[mover]\nactive = false\nsize = 8\nvisible = false\nposition = random({side}), random({side})\n"
        "velocity = random(-60, 60), random(-60, 60)\nscript = bounce\n"
        f"[target]\nfrom = mover\ncount = {count}\nsolid = true # no warning\n[asker]\nfrom = mover\ncount = {count}\n{lines}\n"
    )


def questions(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    """The median tick with 1,000 askers and with 10,000, in alternating runs."""
    scene = folder / "question.txt"
    for name, lines in QUESTIONS.items():
        best = {1_000: float("inf"), 10_000: float("inf")}
        for count in [*best] * rounds:
            scene.write_text(crowd(count, lines))
            best[count] = min(best[count], timed(binary, scene, 40, "--threads", "1")["update_ms"])
        yield [f"`{name}`", f"{best[1_000]:.2f}", f"{best[10_000]:.2f}", f"{best[10_000] / best[1_000]:.1f} ×"]


def peer_ms(*command: str | Path) -> float:
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[0])


def against(name: str, peer: str, turns: list[tuple[float, float]]) -> list[str]:
    ours, theirs = (min(side) for side in zip(*turns, strict=True))
    return [name, f"{ours:.2f}", f"{peer}: {theirs:.2f}", f"**{theirs / ours:.2f} ×**"]


def near(binary: Path, rounds: int) -> Iterator[list[str]]:
    """The median tick of each side, in alternating runs."""
    turns = [
        (timed(binary, PEERS / "near.txt", 200, "--threads", "1")["update_ms"], peer_ms("luajit", PEERS / "near.lua"))
        for _ in range(rounds)
    ]
    yield against("`near`: 5,000 actors ask about 5,000", "A grid under LuaJIT", turns)


def boxes(binary: Path, rounds: int) -> Iterator[list[str]]:
    """The mean processor time of a tick in the first five seconds, in which the pile falls and settles."""

    def seconds_until(tick: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([binary, "trace", PEERS / "boxes.txt", "--at", f"{tick}t"], capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    turns = [((seconds_until(300) - seconds_until(0)) * 1e3 / 300, peer_ms("love", PEERS / "boxes")) for _ in range(rounds)]
    yield against("`boxes`: 1,000 rigid bodies", "Box2D in LÖVE", turns)


def digger(side: int, changes: int) -> str:
    """A script that flips cells all over a map, which has had one cell in 64 changed already."""
    return (
        f"[stage]\nsize = {WIDTH}, {HEIGHT}\nbackground = #{BACKGROUND:06x}\n"
        f'[level]\nmap = blank({side}, {side}, "#")\ncell = 8\nvisible = false\nlegend."#" = solid\n'
        f'on start = for(row in range(0, {side}, 8), for(column in range(0, {side}, 8), set(self[column, row] = ".")))\n'
        f"script = forever(wait(1t), let(spot = (floor(random({side} - 20)), floor(random({side})))), repeat({changes},\n"
        '    set(self[spot + (index % 20, 0)] = pick("#", "."))))\n'
    )


def changed_cells(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    """The processor time of a change, in a window, where the game keeps its past and so takes snapshots."""
    scene, changes, seconds = folder / "digger.txt", 4_000, 3

    def busy_share(screen: Display, side: int, count: int) -> float:
        scene.write_text(digger(side, count))
        with screen.run([binary, scene]) as program:
            screen.until(BACKGROUND)
            before, began = program.cpu_seconds(), time.monotonic()
            time.sleep(seconds)
            return (program.cpu_seconds() - before) / (time.monotonic() - began)

    with display() as screen:
        cases = [(side, count) for side in (40, 1_000) for count in (changes, 0)]
        runs = [[busy_share(screen, *case) for case in cases] for _ in range(rounds)]
    small, small_idle, large, large_idle = (min(shares) for shares in zip(*runs, strict=True))
    costs = [share / (60 * changes) * 1e9 for share in (small - small_idle, large - large_idle)]
    yield ["A cell of a map", f"{costs[0]:.0f}", f"{costs[1]:.0f}", f"{costs[1] / costs[0]:.2f} ×"]


def survivor(binary: Path, rounds: int) -> Iterator[list[str]]:
    """The first ten seconds, in which the hero stands still and the crowd closes in."""
    runs = [timed(binary, ROOT / "scenes/survivor.txt", 600) for _ in range(rounds)]
    best = min(runs, key=lambda run: run["median_ms"])
    share = best["median_ms"] / (1000 / 60)
    yield [f"{best['median_ms']:.2f}", f"{best['update_ms']:.2f}", f"{best['p99_ms']:.2f}", f"{share:.0%}"]
