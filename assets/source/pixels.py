"""What the other scripts here draw with: one palette, pictures made of its letters, and PNG files."""

import struct
import zlib
from collections.abc import Container, Sequence
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent

# A capital is the shade of its small letter.
PALETTE = {
    "o": "2b2137", "p": "f2938c", "c": "9be3f0", "l": "8fd465", "d": "2d6a4a",
    "s": "f7c9a0", "S": "dfa078", "w": "fff7e8", "W": "d5cbd0", "r": "e0524f", "R": "a8384a",
    "b": "4f9be0", "B": "3866b0", "g": "72c05c", "G": "46964f", "y": "ffd860", "Y": "e0a03c",
    "n": "a86c44", "N": "744634", "t": "ecd09a", "T": "cfa872", "v": "9468d0", "V": "62459c",
    "i": "c3cddd", "I": "8590ab", "j": "5a5f7e", "J": "434560",
    "e": "f8ecd0", "E": "f3d9b0", "m": "b9c8b8", "M": "8ba8a4", "a": "587c80", "A": "39565f",
    "q": "6fd6b0", "Q": "2f9478", "k": "1c1d30",
}  # fmt: skip

Place = tuple[int, int]
Picture = dict[Place, str]
"""The palette's letter for each pixel that is not clear."""


def grid(rows: str, x: int = 0, y: int = 0, *, mirror: bool = False) -> Picture:
    """Rows of letters with spaces between them; `.` is clear. With `mirror` they are the left half."""
    lines = [row + row[::-1] if mirror else row for row in rows.split()]
    return {(x + u, y + v): ink for v, row in enumerate(lines) for u, ink in enumerate(row) if ink != "."}


def box(x: int, y: int, width: int, height: int, ink: str, corner: float = 0) -> Picture:
    """A rectangle whose corners are rounded to the radius `corner`."""

    def beyond(at: int, length: int) -> float:
        return max(corner - at - 0.5, at + 0.5 - length + corner, 0)

    places = ((u, v) for v in range(height) for u in range(width))
    return {(x + u, y + v): ink for u, v in places if beyond(u, width) ** 2 + beyond(v, height) ** 2 <= corner**2}


def moved(picture: Picture, dx: int, dy: int) -> Picture:
    return {(x + dx, y + dy): ink for (x, y), ink in picture.items()}


def outlined(picture: Picture, spare: Container[Place] = (), ink: str = "o") -> Picture:
    """The picture with a line round it, except on the places in `spare`."""
    around = ((x + dx, y + dy) for x, y in picture for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    return {place: ink for place in around if place not in spare} | picture


def save(path: str, width: int, height: int, picture: Picture) -> None:
    """Writes an indexed PNG under assets/."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    inks = [".", *sorted(set(picture.values()))]
    rows = (bytes([0, *(inks.index(picture.get((x, y), ".")) for x in range(width))]) for y in range(height))
    file = ASSETS / path
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0))
        + chunk(b"PLTE", bytes.fromhex("".join(PALETTE.get(ink, "000000") for ink in inks)))
        + chunk(b"tRNS", b"\0")
        + chunk(b"IDAT", zlib.compress(b"".join(rows), 9))
        + chunk(b"IEND", b"")
    )


def save_sheet(path: str, side: int, rows: Sequence[Sequence[Picture]]) -> None:
    """Writes rows of square cells. What reaches out of a cell is cut off."""
    sheet = {
        (column * side + x, row * side + y): ink
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        for (x, y), ink in cell.items()
        if 0 <= x < side and 0 <= y < side
    }
    save(path, side * max(map(len, rows)), side * len(rows), sheet)
