"""Writes first inputs for each fuzz target, and a dictionary, from the repository's own files.

An input is one file, or several with a line `--- PATH` before each; see `src/fuzzing/bundle.rs`.
"""

import base64
import hashlib
import io
import json
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from fontTools import subset
from fontTools.cffLib import SubrsIndex
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont
from PIL import Image

TOP = Path(__file__).resolve().parent.parent
MAIN = "scenes/main.txt"
FILE_NAME = re.compile(r"[\w./-]+\.(?:txt|ini|toml|ron|rhai|map|tmx|tsx|png|json|wav)")
ENCODINGS = ["big5", "gbk", "utf-16", "utf-16-be", "utf-8-sig", "cp1252"]
COLORS = {
    "r": "f00f",
    "g": "0f0f",
    "b": "00ff",
    "y": "ff0f",
    "c": "0fff",
    "m": "f0ff",
    "w": "ffff",
    "k": "000f",
}

Files = list[tuple[str, bytes]]


def bundle(files: Files) -> bytes:
    return b"".join(b"\n--- " + path.encode() + b"\n" + body for path, body in files)


def own(pattern: str) -> list[Path]:
    return sorted(TOP.glob(pattern))


def png(letters: str) -> bytes:
    """A picture of the test cases, which have a letter a pixel."""
    rows = letters.split() or ["."]
    pixels = b"".join(
        b"\0" + bytes(17 * int(digit, 16) for letter in row for digit in COLORS.get(letter, "0000"))
        for row in rows
    )
    head = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    chunks = [b"IHDR" + head, b"IDAT" + zlib.compress(pixels), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def cases() -> Iterator[Files]:
    """Each test case, with its later saves."""
    for path in own("tests/cases/*/*.txt"):
        for case in re.split(r"^=== .*\n", path.read_text("utf-8"), flags=re.M)[1:]:
            texts = [[MAIN, ""]]
            for line in case.replace("RATE", "60").splitlines():
                if line.startswith("--- "):
                    texts.append([line[4:], ""])
                elif save := re.fullmatch(r"> \S+ (?:save|reject|restart|write) ?(.*)", line):
                    texts.append([save[1] or MAIN, ""])
                elif not line.lstrip().startswith(("^", "> ")):
                    texts[-1][1] += line + "\n"
            if files := [
                (name, png(text) if name.endswith(".png") else text.encode()) for name, text in texts if text
            ]:
                yield files


def with_named(first: Path) -> Files:
    """A file and all that it leads to. Every sound is the shortest one."""
    paths = [first]
    for path in paths:
        for name in FILE_NAME.findall(path.read_text("utf-8", "ignore")):
            places = ((folder / name).resolve() for folder in [path.parent, TOP / "assets", TOP])
            found = next((place for place in places if place.is_file() and place.is_relative_to(TOP)), None)
            if found and found not in paths:
                paths.append(found)
    sound = min(own("assets/sounds/*.wav"), key=lambda path: path.stat().st_size)
    return [
        (path.relative_to(TOP).as_posix(), (sound if path.suffix == ".wav" else path).read_bytes())
        for path in paths
    ]


def games() -> list[Files]:
    scenes = [path for ending in ["txt", "toml", "ron"] for path in own(f"scenes/**/*.{ending}")]
    return [*cases(), *map(with_named, scenes)]


def text() -> Iterator[bytes]:
    yield from map(bundle, games())
    yield from (bundle([("a.play", path.read_bytes())]) for path in own("tests/**/*.play"))
    for path in own("scenes/*.txt"):
        if not path.read_bytes().isascii():
            yield from (path.read_text("utf-8").encode(name, "ignore") for name in ENCODINGS)


def talk() -> Iterator[bytes]:
    for files in cases():
        rows = b"".join(data for name, data in files if name.endswith("strings.csv"))
        yield from (data + b"\f" + rows for name, data in files if name.endswith(".talk"))


def markup() -> Iterator[bytes]:
    for files in games():
        for _, body in files:
            yield from re.findall(rb"^text = (.*\[.*)$", body, re.M)
    yield "[b][size=20]a[/][/] [wave][red]b[/][/] [image=coin.png] [ruby=ㄏㄢˋ]漢[/]".encode()


def ldtk() -> Iterator[bytes]:
    for files in cases():
        for at, (path, _) in enumerate(files):
            if path.endswith(".ldtk"):
                yield bundle(files[at:] + files[1:at])


def game() -> Iterator[bytes]:
    yield from map(bundle, games())
    for play in own("tests/*.play"):
        if scene := re.search(r"^scene (.*\.txt)", play.read_text("utf-8"), re.M):
            yield bundle([*with_named(TOP / scene[1]), ("a.play", play.read_bytes())])


def aseprite(depth: int) -> bytes:
    """Two frames of 2 by 2 pixels, with a chunk of each kind that is read."""

    def block(kind: int, body: bytes) -> bytes:
        return struct.pack("<IH", len(body) + 6, kind) + body

    def layer(kind: int, level: int, blend: int) -> bytes:
        return block(0x2004, struct.pack("<6HB3xH", 1, kind, level, 0, 0, blend, 200, 1) + b"L" + bytes(4))

    def cel(layer: int, kind: int, body: bytes) -> bytes:
        return block(0x2005, struct.pack("<HhhBHh5x", layer, 0, 0, 255, kind, 0) + body)

    def frame(chunks: list[bytes]) -> bytes:
        return block(0xF1FA, struct.pack("<HH6x", len(chunks), 70) + b"".join(chunks))

    size, pixels = struct.pack("<HH", 2, 2), bytes([1, 255] * 8)[: depth // 2]
    tiles = zlib.compress(pixels * 2)
    first = [
        block(0x2019, struct.pack("<III8x", 2, 0, 1) + b"\0\0\xff\x80\0\xff" * 2),
        block(0x2023, struct.pack("<IIIHHh14xHI", 0, 6, 2, 2, 2, 1, 0, len(tiles)) + tiles),
        *[layer(0, 0, 0), layer(1, 0, 0), layer(0, 1, 12), layer(2, 0, 1)],
        cel(0, 0, size + pixels),
        cel(2, 2, size + zlib.compress(pixels)),
        cel(
            3,
            3,
            struct.pack("<3H4I10x", 1, 1, 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
            + zlib.compress(b"\1\0\0\0"),
        ),
        block(0x2018, struct.pack("<H8xHHBH10xH", 1, 0, 1, 2, 0, 4) + b"walk"),
        block(
            0x2022,
            struct.pack("<IIIH", 1, 3, 0, 1) + b"S" + struct.pack("<11I", 0, 0, 0, 2, 2, 1, 1, 1, 1, 0, 0),
        ),
    ]
    head = struct.pack("<HHHHI", 2, 2, 2, depth, 1).ljust(122, b"\0")
    return block(0xA5E0, head + frame(first) + frame([cel(0, 1, bytes(2))]))


def atlases() -> Iterator[bytes]:
    area = {"x": 1, "y": 1, "w": 4, "h": 4}
    frame = {"frame": area, "rotated": True, "trimmed": True, "spriteSourceSize": area, "sourceSize": area}
    frame |= {"duration": 50, "pivot": {"x": 0.5, "y": 1}}
    tag = {"name": "walk", "from": 0, "to": 1, "direction": "pingpong", "repeat": "2"}
    part = {"name": "hand", "keys": [{"frame": 0, "bounds": area, "center": area, "pivot": area}]}
    meta = {"image": "a.png", "frameTags": [tag], "slices": [part]}
    yield json.dumps(
        {"frames": {"a_1.png": frame, "a_2.png": frame}, "animations": {"a": ["a_1.png"]}}
    ).encode()
    yield json.dumps({"frames": [frame | {"filename": name} for name in "ab"], "meta": meta}).encode("utf-16")
    yield json.dumps({"frames": [frame | {"filename": name} for name in "ab"], "meta": meta}).encode()
    yield (
        b'<TextureAtlas imagePath="a.png"><SubTexture name="a1" x="0" y="0" width="4" height="4" frameX="-1" '
        b'frameY="-1" frameWidth="6" frameHeight="6" rotated="true" pivotX="1" pivotY="2"/></TextureAtlas>'
    )


def tiled_json() -> bytes:
    data = base64.b64encode(zlib.compress(struct.pack("<4I", 1, 2, 0, 1 | 1 << 31))).decode()
    chunk = {"x": -2, "y": 0, "width": 2, "height": 2, "data": data}
    shapes = [{"id": 1, "gid": 1, "x": 4, "y": 4}, {"id": 2, "polygon": [{"x": 0, "y": 0}, {"x": 3, "y": 1}]}]
    layers = [
        {"type": "tilelayer", "encoding": "base64", "compression": "zlib", "chunks": [chunk]},
        {"type": "group", "offsetx": 2, "layers": [{"type": "objectgroup", "objects": shapes}]},
        {"type": "imagelayer", "image": "a.png", "properties": [{"name": "a", "type": "int", "value": 1}]},
    ]
    size = {"tilewidth": 1, "tileheight": 1}
    tiles = [{"id": 0, "animation": [{"tileid": 1, "duration": 50}], "objectgroup": {"objects": shapes[1:]}}]
    tileset = size | {"firstgid": 1, "image": "a.png", "columns": 2, "tilecount": 4, "tiles": tiles}
    whole = size | {"type": "map", "orientation": "orthogonal", "infinite": True, "width": 2, "height": 2}
    return bundle(
        [
            ("a.tmj", json.dumps(whole | {"layers": layers, "tilesets": [tileset]}).encode()),
            ("a.png", png("rg bw")),
        ]
    )


def fonts_and_pictures() -> Iterator[bytes]:
    """The built-in font cut down to a few letters, as TrueType and as OpenType, and a picture in each format."""
    listed = subprocess.check_output(
        ["cargo", "metadata", "--format-version=1", "--filter-platform=host-tuple"], cwd=TOP
    )
    crate = next(package for package in json.loads(listed)["packages"] if package["name"] == "ttf-noto-sans")
    font = TTFont(next(Path(crate["manifest_path"]).parent.rglob("*Regular.ttf")))
    cutter = subset.Subsetter(subset.Options(hinting=False, name_IDs=[]))
    cutter.populate(text="AVToé1")
    cutter.subset(font)
    font.save(file := io.BytesIO())
    yield file.getvalue()

    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(names := [".notdef", "A"])
    builder.setupCharacterMap({ord("A"): "A"})
    program = [1, 2, "hstem", 0, 0, "rmoveto", -107, "callgsubr", -107, "callsubr", "endchar"]
    builder.setupCFF("A", {}, {name: T2CharString(program=list(program)) for name in names}, {})
    table = builder.font["CFF "].cff
    table.GlobalSubrs.append(T2CharString(program=[500, 700, "rlineto", "return"]))
    table[0].Private.Subrs = SubrsIndex()
    table[0].Private.Subrs.append(T2CharString(program=[9, 9, 90, -300, 9, -400, "rrcurveto", "return"]))
    builder.setupHorizontalMetrics({name: (600, 0) for name in names})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.font.recalcBBoxes = False
    builder.save(file := io.BytesIO())
    yield file.getvalue()

    picture = Image.open(TOP / "assets/village/heart.png").convert("RGB")
    moving: dict[str, object] = {"save_all": True, "append_images": [picture.rotate(90)]}
    ways: list[tuple[str, dict[str, object]]] = [
        *[(kind, {}) for kind in ["JPEG", "GIF", "BMP", "WEBP"]],
        *[(kind, moving) for kind in ["PNG", "GIF", "WEBP"]],
        ("JPEG", {"progressive": True}),
        ("WEBP", {"lossless": True}),
    ]
    for kind, options in ways:
        picture.save(file := io.BytesIO(), kind, **options)
        yield file.getvalue()


def assets() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in own("assets/village/*.png") + own("tests/sounds/*"))
    yield from (bundle(with_named(path)) for path in own("[st]*s/**/*.tmx") + own("scenes/**/*.map"))
    for files in cases():
        for at, (path, _) in enumerate(files):
            if path.endswith((".tmx", ".tmj", ".json", ".xml", ".fnt", ".ldtk")):
                yield bundle(files[at:] + files[1:at])
    yield from map(aseprite, [8, 16, 32])
    yield from atlases()
    yield tiled_json()
    yield from fonts_and_pictures()
    yield from (path.read_bytes() for path in own("tests/fonts/*.tt?"))


def tables() -> Iterator[bytes]:
    for files in cases():
        yield from (body for path, body in files if path.startswith("assets/") and not path.endswith(".png"))
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="a" Type="{office}/%s" Target="%s"/></Relationships>'
    cells = '<c r="A1" t="str"><v>name</v></c><c r="B1"><v>2</v></c><c r="A2"><f>1+1</f><v>2</v></c>'
    merged = '<mergeCells><mergeCell ref="A2:B2"/></mergeCells>'
    row = '<table-row number-rows-repeated="2"><table-cell value="1"><p>01<s c="2"/></p></table-cell></table-row>'
    # One zip is both kinds of workbook.
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "worksheets/a.xml"))
        book.writestr("xl/workbook.xml", '<workbook><sheets><sheet name="items" r:id="a"/></sheets></workbook>')
        book.writestr("xl/worksheets/a.xml", f"<worksheet><sheetData><row>{cells}</row></sheetData>{merged}</worksheet>")
        book.writestr("content.xml", f'<spreadsheet><table name="items">{row}</table></spreadsheet>')
    yield file.getvalue()


def stored() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in own("tests/formats/*.*") + own("tests/*.play"))
    yield b"1t press b\n2t expect hero.hp = 9 and gold < len(bag)\n3t restart\n0.1s click 3, 4\n9t end\n"
    for method in [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]:
        with zipfile.ZipFile(file := io.BytesIO(), "w", method) as pack:
            pack.writestr("game/paperstage.json", json.dumps({"format": 1, "start": MAIN}))
            pack.writestr(f"game/{MAIN}", "[a]")
            pack.writestr("game/scenes/NAME.txt", "[b]")
        yield (zipped := file.getvalue()).replace(b"NAME", "功能".encode("big5"))
        yield b"MZ" + zipped + struct.pack("<Q", len(zipped)) + b"\0paperstage game"


def dictionary() -> str:
    """The language's words, and signs and numbers that are apt to do harm."""
    reference = (TOP / "docs/reference.md").read_text("utf-8")
    words = {word for code in re.findall(r"`([^`\n]+)`", reference) for word in re.findall(r"\w+\(?", code)}
    words |= {
        *"＝，（）［］【】「」“”‘’、：；＃　\ufeff\u200bİß",
        "\r",
        "\r\n",
        "\n[",
        "]\n",
        " = ",
        "\non ",
        "var.",
        "\n--- ",
    }
    words |= {
        "1e308",
        "1e-320",
        "1e18",
        "4294967296",
        "2147483648",
        "65536",
        "-1",
        "0.5",
        "0/0",
        "\n--- scenes/main.txt\n",
    }
    return "".join(
        '"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in sorted(words)
    )


def main(corpus: Path) -> None:
    for target in [text, markup, talk, assets, ldtk, tables, stored, game]:
        (folder := corpus / target.__name__).mkdir(parents=True, exist_ok=True)
        for seed in target():
            (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    (corpus / "words.dict").write_text(dictionary())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
