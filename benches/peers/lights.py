#!/usr/bin/env python3
"""Write 100 moving lights as DIR/lights.txt, time the same picture in Blend2D, and print a JSON line for each way."""
import argparse
import json
import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from generate import HEIGHT, WIDTH
from run import BUILD, build_blend2d, cxx, measure, save_frame

LIGHTS, FRAMES = 100, 40
THREADS = {"immediate": 1, "immediate+boxes": 1, "async2": 2, "async2+boxes": 2}


def write(folder: Path) -> None:
    """The scene, and the same lights as the peers' `circles` are written."""
    dice, scene, rows = random.Random(1), f"[stage]\nsize = {WIDTH}, {HEIGHT}\nbackground = tan\nambient = #202840\n", ""
    for number in range(LIGHTS):
        x, y, radius = dice.randrange(WIDTH), dice.randrange(HEIGHT), dice.randrange(80, 180)
        vx, vy = (dice.randrange(-240, 240) for _ in range(2))
        r, g, b = (dice.randrange(20, 160) for _ in range(3))
        rows += f"{x},{y},{vx},{vy},0,0,0,{radius},{r},{g},{b}\n"
        scene += (
            f"[lamp{number}]\nposition = {x}, {y}\nvelocity = {vx}, {vy}\nscript = bounce\n"
            f"light = {radius}, #{r:02x}{g:02x}{b:02x}\n"
        )
    (folder / "lights.txt").write_text(scene, encoding="utf-8")
    (folder / "circles.csv").write_text(rows, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--png", type=Path, metavar="FILE", help="save Blend2D's last frame")
    options = parser.parse_args()
    write(options.folder)
    BUILD.mkdir(parents=True, exist_ok=True)
    build_blend2d()
    lib = BUILD / "blend2d-lib"
    flags = ["-DBL_STATIC", f"-I{lib}/blend2d/src", f"{lib}/out/libblend2d.a", "-pthread"]
    command = cxx("blend2d-lights", "blend2d_lights.cpp", *flags)
    for config, threads in THREADS.items():
        _, median, _ = measure(command, options.folder, "circles", config, FRAMES)
        print(json.dumps(dict(config=config, threads=threads, median_ms=round(median, 2))), flush=True)
    if options.png:
        save_frame(options.png)


if __name__ == "__main__":
    main()
