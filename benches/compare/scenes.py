"""The scenes that are timed beside the peers' five: orbits, a long file, and crowds of other kinds."""

import math
import shutil
import struct
import zlib
from pathlib import Path

LPC_LAYERS = {"legs": "pants", "feet": "shoes", "torso": "shirt", "hair": "hair_bedhead", "weapon": "dagger"}


def stage(width: int = 1280, height: int = 720, more: str = "") -> str:
    return f"[stage]\nsize = {width}, {height}\nbackground = #202030\n{more}\n"


def orbits(actors: int) -> str:
    """Families four deep, each member circling its parent, with the ranges of the LÖVE peer."""
    return stage() + (
        "[dot]\nactive = false\nshape = circle\nradius = 1.5\ncolor = cyan\n"
        "script = circle(random(5, 40), random(0, 360), random(30, 300))\n"
        f"[a]\nfrom = dot\ncount = {actors // 4}\nx = random(0, 1280)\ny = random(0, 720)\n"
        "[a.b]\nfrom = dot\n[a.b.c]\nfrom = dot\n[a.b.c.d]\nfrom = dot\n"
    )


def long_file(actors: int) -> str:
    """A section of four keys for each actor. They keep clear of the top of the stage."""
    section = "[t{}]\nfrom = thing\nx = {}\ny = {}\ncolor = #{:06x}\n"
    things = (section.format(n, n * 37 % 800, 100 + n * 53 % 500, n * 1663) for n in range(actors))
    thing = "[thing]\nactive = false\nshape = circle\nradius = 3\nscript = circle(10)\n"
    return stage(800, 600) + thing + "".join(things)


def crowd(count: int, look: str, width: int = 1280, height: int = 720) -> str:
    return (
        f"[thing]\ncount = {count}\nx = random(0, {width})\ny = random(0, {height})\n"
        f"velocity = random(-240, 240), random(-240, 240)\nscript = bounce\n{look}\n"
    )


def write_disc(path: Path, side: int, opacity: float = 1) -> None:
    """A disc whose edge fades over two pixels."""

    def pixel(x: int, y: int) -> bytes:
        depth = side / 2 - math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2)
        return bytes((255 * x // side, 255 * y // side, 200, round(255 * opacity * min(1, max(0, depth / 2)))))

    def chunk(tag: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))

    rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(side)) for y in range(side))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def crowds(folder: Path, samples: Path) -> dict[str, str]:
    """Scenes by what they show. Their images go into the folder; without the samples, real art is left out."""
    for side in (8, 32, 128):
        write_disc(folder / f"disc{side}.png", side)
    write_disc(folder / "translucent128.png", 128, 0.5)
    discs = "image = disc32.png"
    camera = "camera = eye\ncamera_bounds = 0, 0, 2560, 1440\n"
    eye = "[eye]\nx = 1280\ny = 720\nscript = circle(300, 0, 40deg/s)\n"
    scenes = {
        "50,000 sprites of 8 px": stage() + crowd(50_000, "image = disc8.png"),
        "10,000 sprites of 32 px": stage() + crowd(10_000, discs),
        "1,000 sprites of 128 px": stage() + crowd(1_000, "image = disc128.png"),
        "1,000 translucent sprites of 128 px": stage() + crowd(1_000, "image = translucent128.png"),
        "10,000 of 32 px, 1920 × 1080": stage(1920, 1080) + crowd(10_000, discs, 1920, 1080),
        "40,000 of 32 px, a camera scrolling over a quarter": stage(more=camera)
        + eye
        + crowd(40_000, discs, 2560, 1440),
        "10,000 of 32 px, zoomed 1.5 ×": stage(more="camera_zoom = 1.5") + crowd(10_000, discs),
        "The same, `filter = smooth`": stage(more="camera_zoom = 1.5\nfilter = smooth") + crowd(10_000, discs),
    }
    if samples.is_dir():
        for art in ("lpc", "atlas/kenney-space"):
            shutil.copytree(samples / art, folder, dirs_exist_ok=True)
        worn = "".join(f"wear.{slot} = {item}.png\n" for slot, item in LPC_LAYERS.items())
        doll = f"sheet = lpc\nimage = body.png\nanimation = walk\n{worn}"
        ship = "sheet = sheet.xml\nframe = playerShip1_blue.png\nrotation = random(0, 360)"
        scenes["2,000 Liberated Pixel Cup dolls of six layers"] = stage() + crowd(2_000, doll)
        scenes["2,000 turned ships from Kenney's atlas"] = stage() + crowd(2_000, ship)
    return scenes


def tiled(folder: Path, columns: int, rows: int) -> Path:
    """A Tiled map of 16 px tiles, under a camera that keeps moving."""
    write_disc(folder / "tile.png", 16)
    tileset = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">'
    size = f'width="{columns}" height="{rows}"'
    (folder / "level.tmx").write_text(
        f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">'
        f'{tileset}<image source="tile.png" width="16" height="16"/></tileset>'
        f'<layer name="ground" {size}><data encoding="csv">{",".join("1" * (columns * rows))}</data></layer></map>'
    )
    eye = f"[eye]\nposition = {columns * 8}, {rows * 8}\nscript = circle(8, 0, 720deg/s)\n"
    (scene := folder / "level.txt").write_text(stage(more="camera = eye") + eye + "[level]\nmap = level.tmx\n")
    return scene


def outfits(folder: Path, samples: Path) -> str:
    """1,000 Liberated Pixel Cup dolls that walk in circles, each with hair of its own colour."""
    shutil.copytree(samples / "lpc", folder, dirs_exist_ok=True)
    worn = "".join(f"wear.{slot} = {item}.png\n" for slot, item in LPC_LAYERS.items())
    doll = f"[doll]\nactive = false\nsheet = lpc\nimage = body.png\nanimation = walk\n{worn}"
    each = (
        f"[hair{n}]\nactive = false\nimage = hair_bedhead.png\ntint = #{0x404040 + n * 12007:06x}\n"
        f"[doll{n}]\nfrom = doll\nposition = {32 + n % 40 * 31}, {32 + n // 40 * 27}\nframe = {n % 8}\n"
        f"wear.hair = hair{n}\nscript = arc(20, {n * 7}, 90deg/s)\n"
        for n in range(1000)
    )
    return stage() + doll + "".join(each)
