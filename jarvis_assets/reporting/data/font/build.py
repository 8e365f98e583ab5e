"""Makes the shipped font from WenQuanYi Micro Hei: python build.py wqy-microhei.ttc (needs fonttools).

Hangul, hinting and glyph names are dropped, which halves the time to load it, and tick boxes are added.
"""

import sys
from pathlib import Path

from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

HANGUL = range(0xAC00, 0xD7A4)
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


def add_boxed(font: TTFont, name: str, box: str, mark: str) -> None:
    glyphs, outer, inner = font.getGlyphSet(), font["glyf"][box], font["glyf"][mark]
    scale = 0.72 * (outer.xMax - outer.xMin) / max(inner.xMax - inner.xMin, inner.yMax - inner.yMin)
    right = (outer.xMin + outer.xMax - scale * (inner.xMin + inner.xMax)) / 2
    up = (outer.yMin + outer.yMax - scale * (inner.yMin + inner.yMax)) / 2
    pen = TTGlyphPen(glyphs)
    glyphs[box].draw(pen)
    glyphs[mark].draw(TransformPen(pen, (scale, 0, 0, scale, right, up)))
    font["glyf"][name] = pen.glyph()
    font["hmtx"][name] = font["hmtx"][box]


def build(source: str) -> None:
    font = TTFont(source, fontNumber=0, recalcTimestamp=False)
    options = Options(hinting=False, layout_features=[], notdef_outline=True, name_IDs=["*"])
    options.drop_tables += ["vhea", "vmtx", "GDEF", "GPOS", "GSUB"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=[code for code in font.getBestCmap() if code not in HANGUL])
    subsetter.subset(font)

    names = dict(font.getBestCmap())
    for character, mark in BOXED.items():
        names[ord(character)] = f"uni{ord(character):04X}"
        add_boxed(font, names[ord(character)], names[ord("□")], names[ord(mark)])
    names |= {ord(other): names[ord(character)] for character, others in ALIKE.items() for other in others}
    font["cmap"].tables = [table for table in font["cmap"].tables if table.format == 12][:1]
    font["cmap"].tables[0].cmap = names
    font.save(Path(__file__).with_name("micro-hei.ttf"))


if __name__ == "__main__":
    build(sys.argv[1])
