"""What lights cost: a hundred of them beside Blend2D, and the adventure's night on a large screen."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import timed

ROOT = Path(__file__).resolve().parents[2]


def against_blend2d(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    """The best round of each, in turns. Blend2D is timed in several ways, and its fastest counts."""
    theirs: list[dict[str, Any]] = []
    ours: list[dict[str, Any]] = []
    for _ in range(rounds):
        lines = subprocess.check_output([sys.executable, ROOT / "benches/peers/lights.py", folder]).splitlines()
        theirs += map(json.loads, lines)
        ours += (timed(binary, folder / "lights.txt", 200, "--threads", threads) for threads in "12")
    for threads in (2, 1):
        own, peer = (min(it["median_ms"] for it in runs if it["threads"] <= threads) for runs in (ours, theirs))
        yield [str(threads), f"{own:.2f}", f"{peer:.2f}", f"**{own / peer:.2f}**"]


# The fort as a full screen shows it. The camera goes round its yard, so that every pixel is drawn in every frame.
NIGHT = """include = fort.txt
[stage]
size = 1920, 1080
camera = eye
camera_zoom = 6
[eye]
position = {middle}
script = circle(40)
"""


def night(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    game = folder / "night"
    subprocess.run([binary, "new", game, "--template", "adventure"], check=True, capture_output=True)
    (fort,) = game.rglob("fort.txt")
    (scene := fort.with_name("night.txt")).write_text(NIGHT.format(middle="200, 140"), encoding="utf-8")
    for threads in "21":
        best = min((timed(binary, scene, 200, "--threads", threads) for _ in range(rounds)), key=lambda it: it["median_ms"])
        yield [threads, f"{best['median_ms']:.2f}", f"{best['p99_ms']:.2f}", f"**{best['median_ms'] / (500 / 60):.2f}**"]
