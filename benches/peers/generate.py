#!/usr/bin/env python3
"""Write the benchmark's data into a folder: generate.py DIR

Per workload: NAME.csv (start state), NAME.png (sprite sheet, straight alpha),
NAME.rgba (the same pixels, raw) and NAME.txt (the same work as a Paperstage scene).
`circles` has no sheet. The `dolls` scene wears its layers as dolls0.png to dolls5.png.
"""
import math
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

WIDTH, HEIGHT = 1280, 720
SEED = 1
COLOURS = [(235, 80, 70), (90, 200, 100), (80, 140, 240), (245, 210, 80), (190, 110, 220), (225, 225, 235)]
# name: (object count, side of the box that bounces, range of the `frame` column)
WORKLOADS = {
    "sprites": (10_000, 32, 4),
    "translucent": (10_000, 32, 4),
    "rotated": (5_000, 32, 1),
    "dolls": (2_000, 64, 8),
    "circles": (10_000, 0, 1),
}

Pixel = tuple[int, ...]
Capsule = tuple[float, float, float, float, float]


def write_png(path: Path, width: int, height: int, pixels: bytes) -> None:
    """Write 8-bit RGB or RGBA, told apart by the length of `pixels`."""
    def chunk(tag: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))

    stride = len(pixels) // height
    rows = b"".join(b"\0" + pixels[y * stride:(y + 1) * stride] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if stride == 4 * width else 2, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
                     + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def shade(colour: Pixel, level: float, alpha: int) -> Pixel:
    return (*(round(c * level) for c in colour), alpha) if alpha else (0, 0, 0, 0)


def disc(x: int, y: int, peak_alpha: int) -> Pixel:
    """Radius 16, fading out over the last 2 px; lit from above so that rotation shows."""
    distance = math.hypot(x % 32 - 15.5, y - 15.5)
    alpha = round(peak_alpha * min(1, max(0, (16 - distance) / 2)))
    return shade(COLOURS[x // 32], 1 - y / 64, alpha)


def doll_limbs(layer: int, swing: int) -> list[Capsule]:
    """A layer is a union of capsules (x0, y0, x1, y1, radius)."""
    s = swing
    layers: list[list[Capsule]] = [
        [(32, 24, 24 - s, 46, 7), (32, 24, 40 - s, 46, 7)],                                # cape
        [(32, 14, 32, 38, 7), (28, 24, 17 + s, 40, 3), (36, 24, 47 - s, 40, 3),
         (29, 40, 26 + s, 58, 3), (35, 40, 38 - s, 58, 3)],                                # body
        [(28, 41, 24 + s, 56, 6), (36, 41, 40 - s, 56, 6)],                                # legs
        [(32, 28, 32, 35, 9), (26, 24, 19 + s, 35, 4), (38, 24, 45 - s, 35, 4)],           # shirt
        [(31 + s / 4, 11, 33 + s / 4, 11, 10), (16, 15, 48, 15, 3)],                       # hat
        [(52 - s, 6, 48 - s, 56, 2.5), (15 + s, 36, 15 + s, 41, 7)],                       # spear, shield
    ]
    return layers[layer]


def doll(column: int, row: int) -> Pixel:
    frame, layer, x, y = column // 64, row // 64, column % 64 + 0.5, row % 64 + 0.5
    for x0, y0, x1, y1, radius in doll_limbs(layer, (0, 2, 4, 3, 1, -2, -4, -3)[frame]):
        dx, dy = x1 - x0, y1 - y0
        t = min(1, max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)))
        distance = math.hypot(x - x0 - t * dx, y - y0 - t * dy)
        if distance <= radius:
            return shade(COLOURS[layer], 1 - 0.5 * distance / radius, 255)
    return (0, 0, 0, 0)


def objects(count: int, size: int, frames: int) -> Iterator[tuple[float, ...]]:
    """Start states. Positions and per-step moves are multiples of 1/16, so exact in any float."""
    state = SEED

    def below(n: int) -> int:
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (state >> 33) % n

    def signed(low: int, high: int) -> int:
        return (low + below(high - low + 1)) * (1 - 2 * below(2))

    for _ in range(count):
        yield (below((WIDTH - size) * 16) / 16, below((HEIGHT - size) * 16) / 16,
               signed(8, 64) * 3.75, signed(8, 64) * 3.75, below(frames),
               below(360), signed(8, 48) * 3.75, 2 + below(23 * 16 + 1) / 16,
               64 + below(192), 64 + below(192), 64 + below(192))


def scene(name: str) -> str:
    """One prototype, and one section for each object."""
    prototype = {
        "sprites": "sheet = discs\nimage = sprites.png\nscript = bounce",
        "translucent": "sheet = discs\nimage = translucent.png\nscript = bounce",
        "rotated": "image = rotated.png\nscale = 1.5\nhitbox = circle(16 / 1.5)",
        "dolls": "sheet = person\nimage = dolls0.png\nanimation = walk\nscript = bounce\n"
                 + "\n".join(f"wear.layer{n} = dolls{n}.png" for n in range(1, 6)),
        "circles": "shape = circle\nhitbox = circle(0)\nscript = bounce",
    }[name]
    sheet = {
        "sprites": "[sheet.discs]\nframe = 32, 32\n",
        "translucent": "[sheet.discs]\nframe = 32, 32\n",
        "dolls": "[sheet.person]\nframe = 64, 64\nclip.walk = frames(0..7, delay=100ms)\n",
    }.get(name, "")
    parts = [f"[stage]\nsize = {WIDTH}, {HEIGHT}\nbackground = #202030\nfilter = nearest\n{sheet}",
             f"[thing]\nactive = false\n{prototype}\n"]
    half = WORKLOADS[name][1] / 2
    for n, (x, y, vx, vy, frame, angle, spin, radius, *rgb) in enumerate(objects(*WORKLOADS[name])):
        colour = "#" + bytes(map(int, rgb)).hex()
        own = {
            "rotated": f"rotation = {angle}\ntint = {colour}\nscript = bounce + spin({spin}deg/s)",
            "circles": f"radius = {radius}\ncolor = {colour}",
        }.get(name, f"frame = {frame}")
        parts.append(f"[t{n}]\nfrom = thing\nx = {x + half}\ny = {y + half}\nvelocity = {vx}, {vy}\n{own}\n")
    return "\n".join(parts)


def generate(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sheets: dict[str, tuple[int, int, Callable[[int, int], Pixel]]] = {
        "sprites": (128, 32, lambda x, y: disc(x, y, 255)),
        "translucent": (128, 32, lambda x, y: disc(x, y, 127)),
        "rotated": (32, 32, lambda x, y: disc(x, y, 255)),
        "dolls": (512, 384, doll),
    }
    for name, (width, height, pixel) in sheets.items():
        rgba = bytes(c for y in range(height) for x in range(width) for c in pixel(x, y))
        (folder / f"{name}.rgba").write_bytes(rgba)
        write_png(folder / f"{name}.png", width, height, rgba)
    dolls, row = (folder / "dolls.rgba").read_bytes(), 512 * 64 * 4
    for n in range(6):
        write_png(folder / f"dolls{n}.png", 512, 64, dolls[n * row:(n + 1) * row])
    for name, spec in WORKLOADS.items():
        rows = "".join(",".join(map(str, row)) + "\n" for row in objects(*spec))
        (folder / f"{name}.csv").write_text("x,y,vx,vy,frame,angle,spin,radius,r,g,b\n" + rows)
        (folder / f"{name}.txt").write_text(scene(name))


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    generate(Path(sys.argv[1]))
