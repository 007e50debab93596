"""What blurs, glows, shadows and outlines cost, and a full-screen blur beside OpenCV's Gaussian."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import timed

OPENCV = "opencv-python-headless==5.1.0.95"
PEER = Path(__file__).resolve().parents[1] / "peers/src/opencv_blur.py"
# Everything moves in every tick, so no picture of an effect can be kept from the last frame.
CROWD = """
[stage]
size = 1280, 720
background = #203040
{stage}
[ball]
count = {count}
position = random(20, 1260), random(20, 700)
shape = circle
radius = {radius}
color = hsl(random(0, 360), 80%, 60%)
velocity = polar(100, random(0, 360))
script = bounce
{ball}
"""


def crowd(folder: Path, stage: str = "", ball: str = "", count: int = 100, radius: int = 40) -> Path:
    (path := folder / "effects.txt").write_text(CROWD.format(stage=stage, ball=ball, count=count, radius=radius))
    return path


def frame_ms(binary: Path, scene: Path, threads: int) -> float:
    return float(timed(binary, scene, 60, "--threads", str(threads))["median_ms"])


def python_with_opencv() -> Path:
    folder = Path(tempfile.gettempdir(), "peer-build", OPENCV.replace("==", "-"))
    if not (stamp := folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", OPENCV], check=True)
        stamp.touch()
    return folder / "bin/python"


def blur(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    """Our time is a whole frame: the tick, the drawing and the blur. OpenCV's is the blur alone."""
    python, picture = python_with_opencv(), folder / "effects.png"
    subprocess.run([binary, "render", crowd(folder), "-o", picture, "--force"], check=True, capture_output=True)
    for radius, threads in ((16, 2), (16, 1), (4, 2)):
        scene, theirs = crowd(folder, stage=f"blur = {radius}"), [python, PEER, picture, radius, threads, 20]
        turns = [
            (frame_ms(binary, scene, threads), float(subprocess.check_output(list(map(str, theirs)))))
            for _ in range(rounds)
        ]
        ours, opencv = (min(turn[side] for turn in turns) for side in (0, 1))
        yield [str(radius), str(threads), f"{ours:.2f}", f"{opencv:.2f}", f"**{opencv / ours:.1f} ×**"]


def costs(binary: Path, folder: Path, rounds: int) -> Iterator[list[str]]:
    """300 moving circles of radius 12, with one key on each or on the stage."""
    on_each = ["glow = 16", "shadow = true", "picture_outline = 2", "saturation = 0.5"]
    on_stage = ["glow = 16", "shadow = true", "blur = 128"]
    cases = [("None", "", "")]
    cases += [(f"`{key}` on each", "", key) for key in on_each]
    cases += [(f"`{key}` on the stage", key, "") for key in on_stage]
    for name, stage, ball in cases:
        scene = crowd(folder, stage, ball, count=300, radius=12)
        yield [name, *(f"{min(frame_ms(binary, scene, threads) for _ in range(rounds)):.2f}" for threads in (2, 1))]
