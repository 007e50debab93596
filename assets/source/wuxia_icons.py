"""Draws assets/wuxia/icons.png, whose cells the `icon` column of items.csv counts. Run it with Python 3.10 or later."""

from doll import DOWN, Pose
from pixels import Picture, grid, moved, outlined, save_sheet
from wuxia_people import LAYERS


def centred(picture: Picture) -> Picture:
    xs, ys = [x for x, _ in picture], [y for _, y in picture]
    return moved(picture, (15 - min(xs) - max(xs)) // 2, (15 - min(ys) - max(ys)) // 2)


def thing(half: str) -> Picture:
    return centred(outlined(grid(half, mirror=True)))


def weapon(shaft: str, guard: str = "", guard_at: int = 3) -> Picture:
    """It points to the upper right, with a letter for each pixel from the butt on."""
    picture: Picture = {}
    for step, ink in enumerate(shaft):
        picture |= {(step, -step): ink, (step + 1, -step): ink.upper()}
    for across, ink in enumerate(guard, -(len(guard) // 2)):
        picture |= {(guard_at + across, across - guard_at): ink, (guard_at + across + 1, across - guard_at): ink}
    return centred(outlined(picture))


def robe(ink: str, trim: str, sash: str) -> Picture:
    rows = "...at. .aaaat aaaaaa aAaaaa tt.sss ...aaa ..aaaa ..aaaA ..aaaA ..tttt"
    return thing(rows.translate(str.maketrans("aAts", ink + ink.upper() + trim + sash)))


def bottle(ink: str) -> Picture:
    return thing("...r ..rr ...w ...w ..ww .www wwaa wwaa wwww .WWW".replace("a", ink))


def icons() -> list[Picture]:
    weapons = [
        weapon("nnntttttttt", "NNN"),
        weapon("ggtgggtgggtg"),
        weapon("rnniiiiiiiiw", "yyyyy"),
        thing("...www .wwwww wwwWwr wWwwWr .wWwww ..wWww ....nn .....n .....r"),
        centred(outlined(grid(".......iw ......iiw .....iiiw ....iiiw. ...iiiw.. .yiiiw... ..yiw.... .r.y..... r........"))),
        weapon("nnnnnnnniiiw", "rrr", 7),
        weapon("ryyqqqqqqqqw", "yyyyy"),
    ]
    robes = [robe(*inks) for inks in ("bwJ", "gwN", "rwy", "jJr", "vyy", "wBB", "yRR")]
    hats = [thing("..rrrr .r.... .rrrrr ..RRRR ....r. ...r.. ..rr..")]
    hats += [centred(LAYERS[name](Pose(DOWN, 0))) for name in ("bamboo_hat", "scholar_cap", "iron_helmet", "gold_crown")]
    medicines = [
        thing(".....W ...wWw .wwwwW wwwwww wwwwww Wwwwww .WWWWW"),
        thing("...W.. ....W. ...W.. ...... wggggg wwwwww .wbwbw ..wwww ...WWW"),
        thing(".GG.. ..GGp ..ppp .pppp ppwpp ppppp rpppp .rrpp ..rrr"),
        bottle("b"),
        thing("..rrr .rrrr ...NN .nnnn nTnnn nTnrr nnnrr nnnnn .NNNN"),
        thing(".gg. ..gG ...t ..tt ..tT ..tt .tT. .t.. t.T."),
        thing(".....w ..w.ww ..wwwy w.wwyy wwwwww .cwwww GGGccc ..GGGG"),
        thing("..yy .ywy yyyy yyyy Yyyy .YYY"),
    ]
    treasures = [
        thing("....r ....r ..qqq .qwqq qqqQ. qqq.. qqqq. .Qqqq ..QQQ ....r ...rr"),
        thing("...yyy .yyrrr yrrRRR yrRRrr .yyyyy .....N .....N ....NN"),
        thing("eeeee eerrr eeree eereJ eeree eereJ eeree eerrr TTTTT"),
    ]
    return weapons + robes + hats + medicines + treasures


if __name__ == "__main__":
    save_sheet("wuxia/icons.png", 16, [icons()])
