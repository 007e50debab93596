"""What texts that keep changing cost, beside the same texts standing still."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import timed

HALF_FRAME_MS = 1000 / 60 / 2
STAGE = "[stage]\nsize = 1920, 1080\n"
LABELS = STAGE + "[label]\ncount = 1000\nx = 50 + index % 20 * 95\ny = 12 + floor(index / 20) * 21\n"
PAGE = STAGE + "[page]\nposition = 960, 540\nwidth = 1800\nfont_size = 32\ntext = " + "星星掉進山洞了，the star fell in. " * 40
COUNTER = "{floor(time * 60) + index * 977}"
# A name, a scene whose texts change every tick, and one whose texts do not.
SCENES = [
    ("1,000 labels", f"{LABELS}text = HP {COUNTER}", LABELS + "text = HP {index * 977}"),
    ("With an outline", f"{LABELS}outline = red, 1\ntext = {COUNTER}", LABELS + "outline = red, 1\ntext = {index * 977}"),
    (
        "With markup",
        f"{LABELS}markup = true\ntext = [red]氣[/] {COUNTER}",
        LABELS + "markup = true\ntext = [red]氣[/] {index * 977}",
    ),
    ("A page being revealed", PAGE + "\nreveal = {0.5 + time / 10}", PAGE),
]


def frame_ms(binary: Path, text: str, rounds: int) -> float:
    """The median frame of the best of some runs, on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        (scene := Path(folder, "scene.txt")).write_text(text, encoding="utf-8")
        return min(float(timed(binary, scene, 120, "--threads", "1")["median_ms"]) for _ in range(rounds))


def texts(binary: Path, rounds: int) -> Iterator[list[str]]:
    for name, changing, still in SCENES:
        ms, still_ms = (frame_ms(binary, scene, rounds) for scene in (changing, still))
        yield [name, f"{ms:.2f}", f"{still_ms:.2f}", f"{ms / HALF_FRAME_MS:.2f}"]
