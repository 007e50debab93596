"""Draws the adventure's clothes and portraits in assets/wuxia/. Run it with Python 3.10 or later.

The clothes fit the doll of doll.py, and each file is named after its row in scenes/adventure/items.csv.
"""

from doll import DOWN, RIGHT, UP, Layer, Pose, cloth, piece, tool
from pixels import Picture, box, grid, moved, outlined, save_sheet


def robe(ink: str, trim: str, sash: str) -> Layer:
    """A long robe with a crossed collar."""
    shade = ink.upper()
    torso, arm, leg = f"{ink} {ink} {ink} {sash} {ink} {ink}", f"{shade} {shade} {trim}", f"{ink} {ink} {trim} J"
    return cloth(torso, arm, leg, front=f"..{trim}s ...{trim}")


def hair(top_down: str, top_right: str, fall: int) -> Layer:
    """Three rows that stand above the head, and how many fall below the ears."""
    down = f"{top_down} ....JJJJ ..JJJJJJ .JJjjJJJ .JJJJJJJ .JJJJJJ. .JJJ.... .JJ....." + " .JJ....." * fall
    right = f"{top_right} ....JJJJJJJ ..JJJJJJJJJJJ .JJJJJJJjjJJJJ .JJJJJJJJJJJJJ .JJJJJJJJ..JJJ .JJJJJ .JJJJ ..JJJ"
    up = f"{top_down} ....JJJJ ..JJJJJJ .JJjjJJJ" + " .JJJJJJJ" * 5 + " ..JJJJJJ ...JJJJJ" + " ....JJJJ" * (fall // 2)
    return piece(3, down, right + " .JJJ" * fall, up)


def hat(top: int, half: str) -> Layer:
    """One that looks the same from every side."""
    return piece(top, half, " ".join(row + row[::-1] for row in half.split()), half)


def sage(pose: Pose) -> Picture:
    """White hair and a long beard."""
    white = {at: {"J": "W", "j": "w"}.get(ink, ink) for at, ink in LAYERS["topknot"](pose).items()}
    beard = grid("www .ww .ww ..w ..W", 13, 16 + pose.bob, mirror=True)
    return white | (beard if pose.facing == DOWN else {})


def grey_buns(pose: Pose) -> Picture:
    return {at: {"J": "I", "j": "i"}.get(ink, ink) for at, ink in LAYERS["buns"](pose).items()}


GUARD = grid("yyyy", -1, 0)
LAYERS: dict[str, Layer] = {
    "topknot": hair("......JJ ......JJ ......rr", ".....JJJ .....JJJ .....rrr", 0),
    "buns": hair("........ .JJJ.... .JjJr...", ". ..JJJ ..JjJr", 1),
    "flowing": hair("........ ........ ......yy", ". . ..yy", 6),
    "sage": sage,
    "grey_buns": grey_buns,
    "blue_robe": robe("b", "w", "J"),
    "green_robe": robe("g", "w", "N"),
    "red_robe": robe("r", "w", "y"),
    "silk_robe": robe("v", "y", "y"),
    "night_suit": robe("j", "J", "r"),
    "crane_robe": robe("w", "B", "B"),
    "scale_armour": cloth("y Y y R Y y", "Y R R", "Y y R J", front=".RRR y.y. .Y.Y"),
    "headband": hat(10, ".rrrrrrr"),
    "bamboo_hat": hat(4, "......tt ....tttt ..tttTtt .ttTtttt tttttTtt TTTTTTTT"),
    "scholar_cap": hat(3, "....BBBB ....Bbbb ....Bbbb ...BBBBB ..BBBBBq BBBBBBBB"),
    "iron_helmet": hat(2, ".......r ......rr .......y ....iiii ..iiwwii .iiiiiii .iiiiiii .YYYYYYY .II....."),
    "gold_crown": hat(2, "......y. .....yyy .....yYr ..wwwyyy .....YYY"),
    "wooden_sword": tool("Ntttttt", grid("NNNN", -1, 0), 1, "w"),
    "staff": tool("ggtggtggg", {}, 1, "l"),
    "iron_sword": tool("yiiiiiw", GUARD, 1, "w"),
    "iron_fan": tool("nn", grid(".www. wwrww wwwww .WWW.", -2, -1), 4, "p"),
    "sabre": tool("riiiiii", grid("iii iwi", -1, 0), 6, "r"),
    "spear": tool("nnnnnniiw", grid("rrrr", -1, 0), 6, "w"),
    "dragon_sword": tool("yqqqqqqw", GUARD, 1, "q"),
}


def face(mood: str, skin: str, brow: str) -> Picture:
    """A head with ears. The mood moves the brows, the eyes and the mouth."""
    head = box(7, 16, 22, 5, "S", 2) | box(9, 6, 18, 22, "S", 8) | box(9, 6, 18, 21, skin, 8)
    brows = {"calm": "...... bbbb.. ......", "angry": "bb.... .bbb.. ...bb.", "glad": ".bbb.. b..... ......"}[mood]
    eyes = {"calm": "oooo.. .wow.. .woo..", "angry": "oo.... wooo.. .woo..", "glad": ".oo... o..o.. ......"}[mood]
    mouth = {"calm": "... .RR", "angry": ".oo oww", "glad": "RRR .Rr"}[mood]
    features = grid(brows.replace("b", brow), 12, 13, mirror=True) | grid(eyes, 12, 16, mirror=True)
    return head | features | grid("SS", 17, 20) | grid(mouth, 15, 23, mirror=True)


def bust(mood: str, clothes: str, hair_ink: str, front: Picture, behind: Picture) -> Picture:
    """A head and shoulders. `clothes` is the robe's ink and then its collar's."""
    ink, trim = clothes[0], clothes[1]
    shoulders = box(3, 28, 30, 16, ink.upper(), 7) | box(5, 28, 26, 16, ink, 7) | box(15, 26, 6, 5, "S")
    for step in range(9):
        shoulders |= box(21 - step, 28 + step, 3, 1, trim) | (box(12 + step, 28 + step, 3, 1, trim) if step < 4 else {})
    cap = {(x, y): hair_ink for x, y in box(8, 4, 20, 24, hair_ink, 9) if y < 9 + abs(x - 17.5) ** 2 / 12}
    return box(0, 0, 36, 36, "m") | outlined(behind | shoulders | face(mood, "s", hair_ink) | cap | front)


def portraits() -> dict[str, list[Picture]]:
    knot = box(14, 1, 8, 5, "w", 2)
    beard = grid("..wwww .ww... ww.... w..www ..wwww ..wwWw ...wWw ...www ...wWw ....ww ....ww .....w", 12, 22, mirror=True)
    bun = box(3, 2, 9, 9, "J", 4) | grid("jj", 5, 4) | grid("..rr .rr. rr.. r... r...", 6, 8)
    buns = bun | {(35 - x, y): ink for (x, y), ink in bun.items()}
    cheeks = grid("pp.....", 11, 20, mirror=True)
    cap = box(10, 1, 16, 7, "B", 2) | box(7, 7, 22, 3, "b", 1) | box(16, 6, 4, 3, "q")
    moustache = grid("..JJ. JJ... J....", 13, 22, mirror=True)
    band = box(8, 9, 20, 3, "r") | grid("rr. .rr r.r ..r", 28, 9)
    whiskers = {(x, y): "J" for x, y in box(8, 8, 20, 23, "J", 8) if y > 25 or (y > 18 and abs(x - 17.5) > 11 - (y - 14) * 0.6)}
    scar = grid("..R .R. .R. R..", 23, 18)
    people: dict[str, tuple[str, str, Picture, Picture]] = {
        "master": ("wB", "W", knot | box(11, 4, 14, 1, "Y") | beard, {}),
        "mei": ("rw", "J", buns | cheeks | box(13, 8, 10, 3, "J") | grid("jjj", 12, 6), box(7, 12, 22, 18, "J", 3)),
        "merchant": ("vy", "J", cap | moustache | cheeks, {}),
        "granny": ("gw", "I", cheeks | grid("SS....", 12, 19, mirror=True), box(12, 1, 12, 7, "i", 3) | box(8, 3, 21, 1, "y")),
        "bandit": ("jJ", "J", band | moved(grid("S.S.S .S.S."), 15, 25), box(15, 1, 6, 5, "J", 2)),
        "chief": ("yR", "J", whiskers | scar | box(8, 8, 20, 2, "Y") | box(16, 7, 4, 4, "r", 1), box(4, 2, 28, 26, "J", 11)),
    }
    return {name: [bust(mood, *look) for mood in ("calm", "angry", "glad")] for name, look in people.items()}


def main() -> None:
    for name, layer in LAYERS.items():
        rows = [[layer(Pose(facing, column)) for column in range(6)] for facing in (DOWN, RIGHT, UP)]
        save_sheet(f"wuxia/{name}.png", 32, rows)
    for name, moods in portraits().items():
        save_sheet(f"wuxia/{name}_face.png", 36, [moods])


if __name__ == "__main__":
    main()
