"""The text layer of a PDF page, character by character."""

import ctypes
import re
from collections.abc import Callable

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.core.characters import fold_look_alikes
from jarvis_assets.core.text import HAN
from jarvis_assets.documents.layout.geometry import Box
from jarvis_assets.documents.symbol_fonts import symbol

Placing = Callable[[float, float, float, float], Box]
"""From the file's left, bottom, right and top to a box measured from the top left."""
_UNMAPPED = "\ufffd"
_SUSPECT = re.compile("[\x7f-\x9f\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0500-\u1fff\ue000-\uefff\ufffd]")
_PUNCTUATION = re.compile(r"[!\"#$&'*+;<=>?@\[\\\]^`{|}~]")
_SIGN_IN_WORD = re.compile("[A-Za-z][#%&;|~]")
_SYMBOL = re.compile("[\uf020-\uf0ffþý¨£]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_STRAY = re.compile("[\0-\x08\n-\x1f\ufffe](?<!\r\n)(?!(?<=\r)\n)")
"""No control code may reach a report, except the pair with which PDFium ends a line."""
_MEANT = {"\x02": "-", "\ufffe": "-", "\r": " ", "\n": " "}


def placing(page: pypdfium2.PdfPage, rotation: int) -> Placing:
    """For the page turned clockwise by so many degrees."""
    x0, y0, x1, y1 = page.get_bbox()
    turns: dict[int, Placing] = {
        0: lambda left, bottom, right, top: (left - x0, y1 - top, right - x0, y1 - bottom),
        90: lambda left, bottom, right, top: (bottom - y0, left - x0, top - y0, right - x0),
        180: lambda left, bottom, right, top: (x1 - right, bottom - y0, x1 - left, top - y0),
        270: lambda left, bottom, right, top: (y1 - top, x1 - right, y1 - bottom, x1 - left),
    }
    return turns[rotation]


def characters(text_page: pypdfium2.PdfTextPage) -> str:
    """One for each of PDFium's character indices."""
    count = text_page.count_chars()
    # PDFium counts a character beyond the basic plane as two.
    text = text_page.get_text_range() if count > 0 else ""
    text = text if len(text) == count else _ASTRAL.sub("\\g<0>\u200b", text)
    if len(text) != count:
        codes = (pdfium.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
        text = "".join(chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else _UNMAPPED for code in codes)
    text = fold_look_alikes(_STRAY.sub(lambda code: _MEANT.get(code[0], _UNMAPPED), text))
    return _SYMBOL.sub(lambda match: _symbol(text_page, match), text)


def _symbol(text_page: pypdfium2.PdfTextPage, match: re.Match[str]) -> str:
    """Ticked boxes and stars often come from a symbol font, under that font's own codes."""
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text_page.raw, match.start(), name, len(name), None)
    font = re.search(r"wingdings\W?([23])?|symbol", name.value.decode("latin-1").lower())
    if font is None:
        return match[0]
    return symbol(f"wingdings {font[1]}" if font[1] else font[0].rstrip("-,"), ord(match[0]))


def is_garbled(text: str) -> bool:
    """A font without a usable character map gives control codes, stray scripts or characters nobody writes."""
    text = "".join(text.split())
    if len(text) < 20:
        return False
    chinese = "".join(HAN.findall(text))
    rare = min(chinese.encode(common, "replace").count(b"?") for common in ("gb2312", "big5"))
    suspect = len(_SUSPECT.findall(text)) + rare
    signs = 0 if chinese else len(_PUNCTUATION.findall(text)) + 2 * len(_SIGN_IN_WORD.findall(text))
    return suspect > 0.2 * len(text) or signs > 0.3 * len(text)
