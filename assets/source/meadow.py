"""Draws the platformer's art in assets/meadow/. Run it with Python 3.10 or later; it needs nothing else."""

from pixels import Picture, box, grid, outlined, save, save_sheet


def rabbit() -> list[Picture]:
    """Standing, two strides and a jump, facing right."""
    head = "..w..w... ..wp.wp.. ..wp.wp.. .wwwwwww. .wwwowwo. .wwwowwo. .wwpwwwwp ..wwwwww. ..rrrrrr. "
    legs = [
        "w.wwwwww. .wwwwwww. ..Wwwww.. ..ww.ww..",
        "w.wwwwww. .wwwwwww. .WWwwwww. .w.....ww",
        "w.wwwwww. .wwwwwww. ..Wwwww.. ...www...",
        "w.wwwwwww .wwwwwww. .WWww.ww. ww.......",
    ]
    return [outlined(grid(head + rows, 4, 2)) for rows in legs]


def coin() -> list[Picture]:
    def face(width: int) -> Picture:
        left = 8 - width // 2
        return outlined(box(left, 3, width, 10, "Y", width / 2) | box(left, 3, max(width - 2, 1), 9, "y", width / 2 - 1))

    return [face(width) for width in (8, 6, 2, 6)]


def beetle() -> list[Picture]:
    shell = "...rrrr..... .rrrrorrr... rrorrrrrrjj. rrrrrrorrjwj rrrorrrrrjjj RRRRRRRRRjj. "
    return [outlined(grid(shell + legs, 2, 8)) for legs in (".j..j..j....", "..j..j..j...")]


def flag() -> list[Picture]:
    pole = box(3, 1, 1, 15, "W")
    cloths = ("bbbb..... bbbbbbbb. bbwbbbbbb BBBBbbbB. ....BBB..", "....bbb.. bbbbbbbb. bbwbbbbbb BBBBBBBB. BBB......")
    return [outlined(pole | grid(cloth, 4, 1)) for cloth in cloths]


def main() -> None:
    save_sheet("meadow/cast.png", 16, [rabbit(), coin(), beetle(), flag()])
    earth = box(0, 0, 16, 16, "n") | grid("NN", 2, 7) | grid("N", 9, 12) | grid("TT", 11, 6) | grid("T", 4, 13)
    turf = grid("llllllll gggggggg gGggggGg GNGGgGNG N.NNGN.N", mirror=True)
    save("meadow/earth.png", 16, 16, earth)
    save("meadow/grass.png", 16, 16, earth | turf)
    ramp = {(x, y): earth[x, y] for x in range(16) for y in range(15 - x, 16)}
    blades = {(x, 15 - x + down): ink for x in range(16) for down, ink in enumerate("lggG") if down <= x}
    save("meadow/slope.png", 16, 16, ramp | blades)
    plank = box(0, 0, 16, 6, "o") | box(0, 1, 16, 3, "t") | box(0, 4, 16, 1, "T") | grid("N", 7, 2)
    save("meadow/plank.png", 16, 16, plank)
    save("meadow/lift.png", 48, 6, box(0, 0, 48, 6, "o", 2) | box(1, 1, 46, 4, "I", 1) | box(2, 1, 44, 2, "i"))
    thorn = "...i.... ...i.... ..iiI... ..iiI... .iiiII.. .iiiII.."
    save("meadow/spikes.png", 16, 16, outlined(grid(thorn, 1, 10) | grid(thorn, 8, 10)))


if __name__ == "__main__":
    main()
