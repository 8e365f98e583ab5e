"""The characters of one Word paragraph, with tracked changes accepted. Reading and marking up both count by this."""

import re
from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from jarvis_assets.documents.symbol_fonts import SYMBOL_FONTS, symbol
from jarvis_assets.documents.word.package import W, integer, is_on, value
from jarvis_assets.documents.word.unseen import Unseen

RUN, TEXT = W + "r", W + "t"
_FIELD_CODE = W + "instrText"
EQUATION = re.compile(r"\s*eq\s+\\+(?!\\|o\\+ac\()", re.IGNORECASE)
"""A field that draws its own code, as for a fraction or pinyin. One that rings an item's number says nothing."""
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
DELETED = {W + "del", W + "moveFrom"}
_SKIPPED = DELETED | {W + name for name in ("pPr", "rPr", "sdtPr", "sdtEndPr", "rt", "bookmarkStart", "bookmarkEnd")}
_SPACING = {W + "tab": "\t", W + "ptab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_OBJECTS = {
    W + name
    for name in (
        "drawing",
        "pict",
        "object",
        "footnoteReference",
        "endnoteReference",
        "altChunk",
        "subDoc",
        "contentPart",
    )
}


def atoms(parent: Iterable[Element], unseen: Unseen) -> Iterator[tuple[Element, str]]:
    """Each element that shows, with its text. Pictures, text boxes and note references have none."""
    for child in parent:
        tag = child.tag
        if tag == TEXT:
            text = child.text or ""
            yield child, _in_font(text, child) if len(text) < 3 or not text.isprintable() else text
        elif tag in _SKIPPED:
            continue
        elif tag == RUN:
            if not unseen.get(child):
                yield from atoms(child, unseen)
        elif tag in _SPACING:
            yield child, _SPACING[tag]
        elif tag in _OBJECTS or (tag == _FIELD_CODE and EQUATION.match(child.text or "")):
            yield child, ""
        elif tag == W + "sym":
            yield child, _symbol_element(child)
        elif tag == W + "fldChar":
            yield child, _form_field(child)
        elif str(tag).endswith("math}t"):
            yield child, child.text or ""
        else:
            yield from atoms(shown_part(child), unseen)


def shown_part(element: Element) -> Element:
    """Alternatives show the same thing to newer and older programs. This is the first that we can read."""
    if element.tag != _ALTERNATIVES or not len(element):
        return element
    return next((each for each in element if next(each.iter(TEXT, *_OBJECTS), None) is not None), element[0])


def _form_field(field: Element) -> str:
    """A ticked box, or what is chosen from a list. Neither is in the text."""
    for box in field.iter(W + "checkBox"):
        state = box.find(W + "checked")
        return "☑" if is_on(box.find(W + "default") if state is None else state) else "☐"
    for choices in field.iter(W + "ddList"):
        chosen = integer(value(choices, "result") or value(choices, "default"), 0)
        return "".join(entry.get(W + "val", "") for entry in choices.findall(W + "listEntry")[chosen : chosen + 1])
    return ""


def _in_font(text: str, element: Element) -> str:
    """A ticked box is often the letter R, or a private character, set in a symbol font."""
    if text.isprintable() and text not in ("R", "£", "þ", "¨", "ý"):
        return text
    fonts = element.getparent().find(f"{W}rPr/{W}rFonts")
    font = "" if fonts is None else fonts.get(W + "ascii", "").lower()
    if font not in SYMBOL_FONTS:
        return text
    return "".join(symbol(font, ord(sign)) if len(text) == 1 or "\uf000" <= sign <= "\uf0ff" else sign for sign in text)


def _symbol_element(element: Element) -> str:
    font = element.get(W + "font", "")
    try:
        code = int(element.get(W + "char", ""), 16)
    except ValueError:
        return "•"
    return chr(code) if 0xFF < code < 0xD800 else symbol(font, code)
