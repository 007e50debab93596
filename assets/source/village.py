"""Draws the heart, panel and wallpaper in assets/village/. Run it with Python 3.10 or later; it needs nothing else."""

from pixels import box, grid, outlined, save


def main() -> None:
    save("village/heart.png", 10, 8, outlined(grid(".rr.rr. rwrrrrr rrrrrrR .rrrrR. ..rrR.. ...R...", 1, 1)))
    frame = box(0, 0, 18, 18, "o", 4) | box(1, 1, 16, 16, "n", 3)
    frame |= box(2, 2, 14, 14, "T", 2) | box(3, 3, 12, 12, "w", 2)
    studs = {(x, y): "y" for x in (2, 15) for y in (2, 15)}
    save("village/panel.png", 18, 18, frame | studs)
    sprig = grid(".I. I.I .I.", 2, 2) | grid("J", 11, 11)
    save("village/wallpaper.png", 16, 16, box(0, 0, 16, 16, "j") | sprig)


if __name__ == "__main__":
    main()
