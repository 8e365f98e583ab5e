"""Text as people type it."""

import re
import unicodedata
from collections.abc import Iterable

HAN = re.compile("[\u3400-\u9fff]")
IDEOGRAPH = r"[^\W\x00-\u0fff]"
"""For a larger pattern, where Chinese need only be told from alphabets. The range of HAN is slow to compile."""
_NARROW = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | {"\u3000": " ", "\xa0": " "}
_WIDE = re.compile("[\uff01-\uff5e\u3000\xa0]")


def fold_width(text: str) -> str:
    """Full-width letters, digits and punctuation as ASCII. The length is kept, so spans fit the original."""
    # Few characters change, and `translate` would look each one up.
    for wide in set(_WIDE.findall(text)):
        text = text.replace(wide, _NARROW[wide])
    return text


def plain(text: str) -> str:
    """Letters and digits only, for telling whether two passages say the same thing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).lower()


def blanked(text: str, spans: Iterable[tuple[int, int]], blank: str = "\0") -> str:
    """With what one reader has taken hidden from the next. The length is kept."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank * (end - start)
    return "".join(characters)
