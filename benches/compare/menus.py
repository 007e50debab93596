"""What a long list costs beside a short one, and what a still menu lays out: python3 benches/compare/menus.py BINARY"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import timed

FRAMES = 600
LIST = """
[vars]
gold = 50
rows = {rows}
[stage]
{stage}
[list]
position = 400, 300
size = 400, 480
layout = column
gap = 2
scrolls = true
[list.row]
for = {{range(rows)}}
widget = button
text = Item {{item}} costs {{gold + item % 7}}
enabled = {{gold >= item % 7}}
"""
# Both lists move by the same few pixels in each tick: the long one on and on, the short one to and fro.
SCROLL = "script = forever(tween(list.scrolled.y, {end}, for={end} / 240), tween(list.scrolled.y, 0, for={end} / 240))"
COUNT = "on every(1t) = set(gold += 1)"


def bench(binary: Path, rows: int, stage: str, play: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        (scene := Path(folder, "scene.txt")).write_text(LIST.format(rows=rows, stage=stage), encoding="utf-8")
        (keys := Path(folder, "keys.play")).write_text(play, encoding="utf-8")
        return timed(binary, scene, FRAMES, "--threads", "1", "--input", str(keys))


def menus(binary: Path, rounds: int) -> Iterator[list[str]]:
    """The median frames of the best of some runs, taken in turns on one thread."""
    taps = "".join(f"{tick}t tap down\n" for tick in range(0, FRAMES, 2))
    short, long = SCROLL.format(end=220), SCROLL.format(end=20_000)
    cases = [
        ("Standing still", "", "", ""),
        ("Scrolling", short, long, ""),
        ("Every row's text changing in each tick", COUNT, COUNT, ""),
        ("Both", f"{short}\n{COUNT}", f"{long}\n{COUNT}", ""),
        ("The focus moving in every other tick", "", "", taps),
    ]
    for name, of_short, of_long, play in cases:
        turns = [(bench(binary, 20, of_short, play), bench(binary, 10_000, of_long, play)) for _ in range(rounds)]
        few, many = (min(float(turn[side]["median_ms"]) for turn in turns) for side in (0, 1))
        yield [name, f"{few:.3f}", f"{many:.3f}", f"**{many / few:.2f} ×**", str(turns[0][1]["layouts"])]


if __name__ == "__main__":
    for row in menus(Path(sys.argv[1]), 3):
        print(" | ".join(row))
