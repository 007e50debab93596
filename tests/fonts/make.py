"""Makes the tiny fonts beside it, whose letters are bars of known widths. It needs fontTools."""

from pathlib import Path

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.TupleVariation import TupleVariation

HERE = Path(__file__).parent


def bars(name: str, widths: dict[str, int]) -> FontBuilder:
    """A font of 1000 units to the em, in which each letter is a bar 100 from its left that moves the pen by 500."""
    builder = FontBuilder(1000)
    builder.setupHead(unitsPerEm=1000, created=3_000_000_000, modified=3_000_000_000)
    builder.font.recalcTimestamp = False
    glyphs = {}
    for glyph, width in {".notdef": 0, **widths}.items():
        pen = TTGlyphPen(None)
        if width:
            pen.moveTo((100, 0))
            for point in (100, 700), (100 + width, 700), (100 + width, 0):
                pen.lineTo(point)
            pen.closePath()
        glyphs[glyph] = pen.glyph()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(glyph): glyph for glyph in widths if len(glyph) == 1})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({glyph: (500, 100) for glyph in glyphs})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "fullName": name})
    builder.setupOS2()
    builder.setupPost()
    return builder


def variable() -> None:
    """Its I is 20 wide at the default weight of 100, and 20 wider for each 100 more."""
    builder = bars("Variable", {"I": 20})
    builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
    deltas = [(0, 0), (0, 0), (160, 0), (160, 0), *[(0, 0)] * 4]
    builder.setupGvar({"I": [TupleVariation({"wght": (0, 1, 1)}, deltas)]})
    builder.save(HERE / "variable.ttf")


def collection() -> None:
    both = TTCollection()
    both.fonts = [bars("Narrow", {"I": 50}).font, bars("Wide", {"I": 300, "J": 200}).font]
    both.save(HERE / "two.ttc")


def coloured() -> None:
    """Its I has an outline, and its J is only a coloured picture."""
    builder = bars("Coloured", {"I": 50, "J": 0, "layer": 300})
    builder.setupCOLR({"J": [("layer", 0)]})
    builder.setupCPAL([[(1.0, 0.0, 0.0, 1.0)]])
    builder.save(HERE / "coloured.ttf")


def joining() -> None:
    """It has a ligature and a kerned pair in Latin, and a first and a last form of an Arabic letter."""
    builder = bars("Joining", {"f": 50, "i": 60, "f_i": 300, "beh": 70, "first": 110, "last": 130})
    builder.setupCharacterMap({ord("f"): "f", ord("i"): "i", ord("ب"): "beh"})
    rules = """
        languagesystem latn dflt; languagesystem arab dflt;
        feature liga { sub f i by f_i; } liga;
        feature kern { pos f i -100; } kern;
        feature init { sub beh by first; } init;
        feature fina { sub beh by last; } fina;
    """
    addOpenTypeFeaturesFromString(builder.font, rules)
    builder.save(HERE / "joining.ttf")


for make in variable, collection, coloured, joining:
    make()
