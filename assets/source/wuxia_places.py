"""Draws the adventure's tiles, backdrops and panels in assets/wuxia/. Run it with Python 3.10 or later."""

import math
import random

from pixels import Picture, box, grid, moved, outlined, save, save_sheet

GRASS = box(0, 0, 16, 16, "g")
WIDTH, HEIGHT = 320, 192


def speckled(picture: Picture, on: str, mark: str, count: int) -> Picture:
    """The picture with a mark at some places where it lies wholly on the colour `on`."""
    picture = dict(picture)
    for x, y in random.Random(count).sample(sorted(picture), count):
        speck = grid(mark, x, y)
        if all(picture.get(at) == on for at in speck):
            picture |= speck
    return picture


def courses(x: int, y: int, width: int, height: int, face: str, joint: str) -> Picture:
    """Bricks or shingles."""
    places = box(x, y, width, height, face)
    return {(u, v): joint if v % 4 == 3 or (u + v // 4 * 4) % 8 == 0 else face for u, v in places}


def roof(face: str, groove: str) -> Picture:
    """Rows of tiles under a ridge. The eaves sweep up at both ends."""
    picture: Picture = {}
    for x in range(1, 47):
        far = abs(x - 23.5)
        top = 5 + round(min(max(far - 14, 0) * 2.4, 14 - max(far - 20, 0) * 1.5))
        bottom = 25 - round(max(far - 15, 0) ** 2 / 12)
        picture |= {(x, y): groove if x % 3 == 0 else face for y in range(top, bottom)} | {(x, bottom): "Y"}
    return picture | box(9, 4, 30, 2, "Y") | grid("y. yy .y", 7, 2) | grid(".y yy y.", 39, 2)


def house(tiling: str, wall: str, pillar: str) -> Picture:
    walls = box(5, 22, 38, 22, wall) | box(5, 24, 38, 4, "T") | box(3, 44, 42, 3, "I") | box(18, 44, 12, 3, "i")
    for x in (5, 16, 30, 41):
        walls |= box(x, 24, 2, 20, pillar)
    door = box(19, 31, 10, 13, "N") | box(23, 31, 2, 13, "o") | grid("y..y", 22, 37) | box(20, 27, 8, 3, "y")
    lattice = grid("NNNNNNN NtNtNtN NNNNNNN NtNtNtN NNNNNNN", 8, 34)
    lantern = grid(".o. rrr ryr rrr .y.", 10, 27)
    pair = lattice | lantern
    return outlined(walls | roof(tiling[0], tiling[1])) | door | pair | moved(pair, 25, 0)


def bamboo() -> Picture:
    picture = box(0, 0, 16, 16, "d")
    for x, joint in ((1, 1), (6, 5), (12, 3)):
        picture |= {(x + u, y): "t" if y % 8 == joint else "lG"[u] for u in range(2) for y in range(16)}
    return picture | grid("..gg gg..", 3, 2) | grid("gg.. ..gg", 8, 9) | grid(".g g.", 14, 12)


def tiles() -> list[list[Picture]]:
    """Three rows of 3 by 3 patches (a path, a pond, a hall, an inn and a den), and a row of single tiles."""
    path = speckled(outlined(box(3, 3, 42, 42, "t", 9), ink="T"), "t", "TT", 22)
    water = box(3, 3, 42, 42, "B", 11) | box(3, 6, 42, 39, "b", 11)
    pond = speckled(outlined(outlined(water, ink="I"), ink="G"), "b", ".cc. c..c", 9)
    lotus = grid("..p.p.. ..pwp.. GgpppgG .GGGGG.")
    pond |= moved(lotus, 12, 14) | moved(lotus, 28, 30)
    patches = path | moved(pond, 48, 0)
    for at, building in enumerate((house("aA", "w", "R"), house("Ij", "e", "N"), house("Jo", "n", "o"))):
        patches |= moved(building, 96 + 48 * at, 0)
    blossom = box(1, 1, 14, 10, "r", 5) | box(1, 1, 13, 9, "p", 4.5) | grid(".ww...w w...w.. ..w....", 3, 3)
    pine = grid(".....G ....GG ...Gdd ....GG ..GGGG .Gdddd ...GGG .GGGGG Gddddd .....N .....N .....N", 2, 2, mirror=True)
    stake = grid(".T. TTn Tnn Tnn NNN Tnn Tnn Tnn Tnn NNN Tnn Tnn nnN", 1, 2)
    singles = [
        GRASS,
        GRASS | grid("G.G .G.", 2, 3) | grid("l.l .l.", 10, 10),
        GRASS | grid(".w. wyw .w. .G.", 2, 2) | grid("p..", 11, 10) | grid("p", 7, 13),
        bamboo(),
        outlined(grid(".NN. .NN. .NN. NNNN", 6, 11) | blossom),
        outlined(pine),
        outlined(grid("...iii ..iwwi .iiiii .iiiii IIiiii IIIIII .IIIII", 2, 6, mirror=True)),
        courses(0, 0, 16, 16, "I", "j"),
        outlined({place: ink for x in range(0, 16, 4) for place, ink in moved(stake, x, 0).items()}),
        outlined(grid("Nrrrrrr NrJJJrr NrrrJr. NrJJrr. Nrrrrrr Nrr.r.r N N N N N N N", 5, 2)),
        outlined(grid("..rr .rrr ..NN .nnn nTnn nTrr nnrr nnnn .NNN", 4, 5, mirror=True)),
        box(0, 0, 16, 16, "M") | grid("a.a .a.", 2, 3) | grid("mm", 10, 11),
        box(0, 0, 16, 16, "M") | grid("mm. aaa", 8, 4),
    ]
    return [[moved(patches, -16 * column, -16 * row) for column in range(15)] for row in range(3)] + [singles]


def peaks(summits: list[tuple[int, int]], ink: str, mist: str) -> Picture:
    """A range of steep hills, whose feet are lost in mist."""
    picture: Picture = {}
    for x in range(WIDTH):
        top = min(y + abs(x - middle) ** 1.6 / 5 for middle, y in summits) + 1.5 * math.sin(x / 2.3)
        fog = max(y for _, y in summits) + 26 + 3 * math.sin(x / 17)
        for y in range(round(min(top, fog)), HEIGHT):
            picture[x, y] = mist if y > fog + 4 or (y > fog - 4 and (x + y) % 2) else ink
    return picture


def mountains() -> Picture:
    sky = {(x, y): "E" if y > 46 + 8 * ((x + y) % 2) else "e" for x in range(WIDTH) for y in range(HEIGHT)}
    picture = sky | box(252, 16, 32, 32, "r", 16)
    picture |= peaks([(20, 44), (72, 62), (128, 76), (190, 70), (246, 52), (300, 38)], "m", "e")
    picture |= peaks([(-2, 78), (46, 92), (104, 108), (216, 106), (276, 84), (322, 96)], "M", "m")
    picture |= peaks([(10, 128), (64, 146), (160, 168), (250, 148), (304, 122)], "a", "A")
    for x, y in ((36, 22), (50, 30), (60, 18)):
        picture |= grid("A...A .A.A. ..A..", x, y)
    return picture


def arena() -> Picture:
    """The same hills behind level ground, for battles."""
    ground = speckled(box(0, 70, WIDTH, HEIGHT - 70, "T"), "T", "ttt", 260) | box(0, 68, WIDTH, 3, "G")
    return mountains() | moved(mountains(), 0, -56) | ground


def panel(width: int, height: int) -> Picture:
    """A dark board with a golden rim, and a fret in each corner."""
    picture = box(0, 0, width, height, "o") | box(1, 1, width - 2, height - 2, "Y") | box(2, 2, width - 4, height - 4, "k")
    for x, y in grid("YYYY Y..Y Y.YY YYY.", 3, 3):
        picture |= {(u, v): "Y" for u in (x, width - 1 - x) for v in (y, height - 1 - y)}
    return picture


def main() -> None:
    save_sheet("wuxia/tiles.png", 16, tiles())
    chest = ".yyyyyy yrrrrrr yrpprrr yrrrrrr YYYYYYy ooooooy Yrrrrry Yrrrrrr YRRRRRR Yrrrrrr YYYYYYY"
    save("wuxia/chest.png", 16, 13, outlined(grid(chest, 1, 1, mirror=True)))
    mushroom = "...yyyy .yyrrrr yrrRRRR yrRRrrr .yyyyyy ......N ......N .....NN"
    save("wuxia/lingzhi.png", 16, 10, outlined(grid(mushroom, 1, 1, mirror=True)))
    save("wuxia/mountains.png", WIDTH, HEIGHT, mountains())
    save("wuxia/arena.png", WIDTH, HEIGHT, arena())
    save("wuxia/panel.png", 30, 30, panel(30, 30))
    save("wuxia/window.png", 300, 165, panel(300, 165) | box(19, 32, 72, 72, "M", 36) | box(21, 34, 68, 68, "m", 34))


if __name__ == "__main__":
    main()
