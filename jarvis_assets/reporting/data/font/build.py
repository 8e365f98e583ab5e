"""Makes the shipped font from WenQuanYi Micro Hei: python build.py wqy-microhei.ttc (needs fonttools).

Hangul, hinting and glyph names are dropped, so that it loads faster. Tick boxes are added, shapes are drawn as large
as Chinese characters, and quotation marks narrow enough to serve in English too.
"""

import sys
from pathlib import Path

from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

HANGUL = range(0xAC00, 0xD7A4)
SHAPES = "□■▲△▼▽◆◇○●"
QUOTATION_MARKS = "‘’“”"
BOXED = {"☑": "✓", "☒": "×"}
# Word stores the characters of its Wingdings and Symbol fonts in the private use area.
ALIKE = {
    "□": "☐\uf0a3\uf0a8\uf06f",
    "☑": "\uf052\uf0fe",
    "☒": "⊠\uf053\uf0fd",
    "•": "\uf0b7",
    "●": "\uf06c",
    "✓": "\uf0fc",
}


def centred(font: TTFont, sizes: dict[str, float], advance: int) -> Glyph:
    """The named glyphs on top of each other, in the middle of a Chinese character's square. Sizes are in ems."""
    em, glyphs = font["head"].unitsPerEm, font.getGlyphSet()
    pen = TTGlyphPen(glyphs)
    for name, size in sizes.items():
        old = font["glyf"][name]
        scale = size * em / max(old.xMax - old.xMin, old.yMax - old.yMin)
        right, up = (advance - scale * (old.xMin + old.xMax)) / 2, 0.33 * em - scale * (old.yMin + old.yMax) / 2
        glyphs[name].draw(TransformPen(pen, (scale, 0, 0, scale, right, up)))
    return pen.glyph()


def narrowed(font: TTFont, name: str) -> tuple[Glyph, int]:
    """The glyph without the blank half of its square, and its new advance."""
    old, margin, glyphs = font["glyf"][name], font["head"].unitsPerEm // 16, font.getGlyphSet()
    pen = TTGlyphPen(glyphs)
    glyphs[name].draw(TransformPen(pen, (1, 0, 0, 1, margin - old.xMin, 0)))
    return pen.glyph(), old.xMax - old.xMin + 2 * margin


def build(source: str) -> None:
    font = TTFont(source, fontNumber=0, recalcTimestamp=False)
    options = Options(hinting=False, layout_features=[], notdef_outline=True, name_IDs=["*"])
    options.drop_tables += ["vhea", "vmtx", "GDEF", "GPOS", "GSUB"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=[code for code in font.getBestCmap() if code not in HANGUL])
    subsetter.subset(font)

    names = dict(font.getBestCmap())
    em, box = font["head"].unitsPerEm, names[ord("□")]
    drawn = {shape: (centred(font, {names[ord(shape)]: 0.78}, em), em) for shape in SHAPES}
    drawn |= {tick: (centred(font, {box: 0.78, names[ord(mark)]: 0.56}, em), em) for tick, mark in BOXED.items()}
    drawn |= {mark: narrowed(font, names[ord(mark)]) for mark in QUOTATION_MARKS}
    for character, (glyph, advance) in drawn.items():
        name = names[ord(character)] = f"redrawn{ord(character):04X}"
        font["glyf"][name] = glyph
        glyph.recalcBounds(font["glyf"])
        font["hmtx"][name] = advance, glyph.xMin
    names |= {ord(other): names[ord(character)] for character, others in ALIKE.items() for other in others}
    font["cmap"].tables = [table for table in font["cmap"].tables if table.format == 12][:1]
    font["cmap"].tables[0].cmap = names
    font.save(Path(__file__).with_name("micro-hei.ttf"))


if __name__ == "__main__":
    build(sys.argv[1])
