"""Draws the art of the roguelike and the survivor game in assets/crypt/. It needs only Python 3.10 or later."""

from pixels import Picture, box, grid, moved, outlined, save, save_sheet


def knight() -> list[Picture]:
    body = (
        "...rr..... ..iiiii... .iiiiiiI.. .iIsosoI.w .iIssssI.w ..IIIII..w "
        ".bbbybbb.w sbbbybbBYYY .BBBBBBB.s "
    )
    return [outlined(grid(body + legs, 3, 3)) for legs in ("..II.II... ..jj.jj...", ".II...II.. .jj...jj..")]


def slime() -> list[Picture]:
    tall = "....gg ..gggg .glggg .lgggg gggogg gggogg gggggg Gggggg .GGGGG"
    flat = "...ggg .glggg glgggg gggogg gggogg Gggggg GGGGGG"
    return [outlined(grid(tall, 2, 5, mirror=True)), outlined(grid(flat, 2, 7, mirror=True))]


def bat() -> list[Picture]:
    up = "v...v. vv..vv vvv.vv Vvvvyv .VVvvv ...Vvv ....V."
    down = "....v. ....vv ..vvvv .vvvyv vvVvvv vV.Vvv V...V."
    return [outlined(grid(wings, 2, 4, mirror=True)) for wings in (up, down)]


def things() -> list[Picture]:
    """A potion and a gem."""
    potion = grid("..nn.. ..ii.. .iiii. irwrri irrrri iRrrRi .iiii.", 5, 5)
    gem = grid(".cc. cwcb ccbb .bb.", 6, 6)
    return [outlined(potion), outlined(gem)]


def main() -> None:
    save_sheet("crypt/figures.png", 16, [knight(), slime(), bat(), things()])
    brick = box(0, 0, 7, 7, "I") | box(0, 0, 7, 1, "i") | box(0, 6, 7, 1, "j")
    bricks = [moved(brick, x, y) for x, y in ((0, 0), (8, 0), (-4, 8), (4, 8), (12, 8))]
    save("crypt/wall.png", 16, 16, box(0, 0, 16, 16, "J") | {at: ink for one in bricks for at, ink in one.items()})
    flags = box(0, 0, 16, 16, "o") | box(0, 0, 15, 15, "J") | grid("jj", 3, 4) | grid("j", 10, 11) | grid("o", 11, 3)
    save("crypt/floor.png", 16, 16, flags)
    steps = box(1, 1, 14, 14, "o") | box(2, 2, 3, 12, "t") | box(5, 5, 3, 9, "T") | box(8, 8, 3, 6, "n")
    save("crypt/stairs.png", 16, 16, flags | steps | box(11, 11, 3, 3, "N"))


if __name__ == "__main__":
    main()
