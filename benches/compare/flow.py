"""The speed of the flow steps, when no time passes in them."""

from collections.abc import Iterator
from pathlib import Path

from timing import timed

HEAD = "[vars]\nside = 128\ntotal = 0\ncells = [(n * n + n * 7) % 101 < 36 for n in range(128 * 128)]\n[scripts]\n"
SCRIPTS = """add(n) = set(total += n)
down_from(n) = if(n > 0, down_from(n - 1))
life =
    let(next = cells),
    for(y in range(side), for(x in range(side),
        let(n = 0),
        for(dy in -1..1, for(dx in -1..1,
            if(dx != 0 or dy != 0, set(n += cells[(y + dy) % side * side + (x + dx) % side])))),
        set(next[y * side + x] = n == 3 or n == 2 and cells[y * side + x]))),
    set(cells = next)
"""
# A name, what a tick does, and how many times it does the thing that is named.
CASES = [
    ("A round of `for` with a `set`", "for(n in range(100000), set(total += n))", 100_000),
    ("A round of `while` with a `set`", "let(n = 0), while(n < 100000, set(n += 1))", 100_000),
    ("A round of `for` with a call", "for(n in range(100000), add(n))", 100_000),
    ("A call in last place", "down_from(100000)", 100_000),
    ("A cell of Life on 128 × 128, in four nested loops", "life", 128 * 128),
]


def tick_ms(binary: Path, scene: Path) -> float:
    return float(timed(binary, scene, 20, "--threads", "1")["update_ms"])


def loops(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    for name, steps, times in CASES:
        text = f"{HEAD}{SCRIPTS}[stage]\nsize = 64, 64\non every(1t) = {steps}\n"
        (scene := folder / "flow.txt").write_text(text, encoding="utf-8")
        best = min(tick_ms(binary, scene) for _ in range(rounds))
        yield [name, f"{best * 1e6 / times:.0f} ns"]
