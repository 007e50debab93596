"""Usage: plane_picture.py PAPERSTAGE

Draws `docs/pictures/plane.gif` for the README: the plane's file on the left, and its game on the right.

Paperstage draws both halves. A saved size leaves the plane's flight as it is, so each frame of the game is that of
the last saved version of the file at the same moment.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageSequence

TOP = Path(__file__).resolve().parent.parent.parent
FPS = 15
# From which frame on the text stands so, and whether it is saved.
EDITS = [
    (0, "100", "100", True),
    (12, "", "100", False),
    (14, "2", "100", False),
    (16, "24", "100", False),
    (18, "240", "100", False),
    (22, "240", "100", True),
    (38, "240", "", False),
    (40, "240", "2", False),
    (42, "240", "24", False),
    (44, "240", "240", False),
    (48, "240", "240", True),
]
FRAMES = 80

EDITOR = """
[stage]
size = 340, 300
background = #14182b
[tab]
anchor = top-left
position = 16, 10
color = #8fa3e8
text = "飛機墜落.txt  {state}"
[lines]
anchor = top-left
position = 16, 56
line_spacing = 1.5
markup = true
color = white
text = "{lines}"
"""


def drawn(scene: str, *flags: str) -> list[Image.Image]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "assets").mkdir()
        (Path(folder) / "assets/飛機.png").write_bytes((TOP / "assets/飛機.png").read_bytes())
        (Path(folder) / "main.txt").write_text(scene, "utf-8")
        subprocess.run([sys.argv[1], "render", "-o", "out.gif", "--fps", str(FPS), *flags], cwd=folder, check=True)
        with Image.open(Path(folder) / "out.gif") as animation:
            # A frame that stands still is stored once, with a longer delay.
            counts = ((it, max(1, round(it.info["duration"] * FPS / 1000))) for it in ImageSequence.Iterator(animation))
            return [picture for it, count in counts for picture in [it.convert("RGB")] * count]


def with_size(text: str, width: str, height: str) -> str:
    return text.replace("width=100", f"width={width}").replace("height=100", f"height={height}")


def editor(text: str, width: str, height: str, is_saved: bool) -> Image.Image:
    marked = [size if size == "100" else f"[gold]{size}[/]" for size in (width, height)]
    lines = with_size(text.strip().replace("[", "[["), *marked).replace("\n", "\\n")
    return drawn(EDITOR.format(state="(saved)" if is_saved else "●", lines=lines), "--for", "4t")[0]


def main() -> None:
    text = (TOP / "scenes/飛機墜落.txt").read_text("utf-8")
    frames: list[Image.Image] = []
    game: list[Image.Image] = []
    for (start, width, height, is_saved), end in zip(EDITS, [edit[0] for edit in EDITS[1:]] + [FRAMES]):
        if is_saved:
            game = drawn(with_size(text, width, height), "--for", f"{FRAMES * 60 // FPS}t", "--scale", "0.6")
        left = editor(text, width, height, is_saved)
        for picture in game[start:end]:
            frames.append(Image.new("RGB", (760, 300)))
            frames[-1].paste(left)
            frames[-1].paste(picture.crop((0, 0, 420, 300)), (340, 0))
    palette = frames[55].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(TOP / "docs/pictures/plane.gif", save_all=True, append_images=rest, duration=70, loop=0, optimize=True)


if __name__ == "__main__":
    main()
