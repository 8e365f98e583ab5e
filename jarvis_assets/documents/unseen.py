"""Text that a file holds but does not show, which is left out and listed; and struck-out text, which is read."""

import re

from jarvis_assets.documents.blocks import Unread
from jarvis_assets.documents.structure.outline_words import outline_words
from jarvis_assets.documents.wording import gap_reason

_WORD = re.compile(r"[A-Za-z]+|\d[\d.,]*|[^\W_]")
_SHORTEST_CLAUSE = 4
"""In Chinese characters, words and numbers: 仅限国企."""
STRUCK_SIGN = "\ufdd0"
_STRUCK_CHARACTER = re.compile(f"{STRUCK_SIGN}.")
_DIGIT = f"{STRUCK_SIGN}?[\\d一二三四五六七八九十]"
_NUMBER = re.compile(f"{_DIGIT}(?:(?:{STRUCK_SIGN}?\\.)?{_DIGIT})*")
_REPLACED_QUANTITY = re.compile(
    f"(?:{STRUCK_SIGN}[\\d.,]){{1,20}}(?:{STRUCK_SIGN}[%％‰万亿元年个月工作日天分]){{1,4}}(?=\\d)"
)


def hidden_gaps(text: str, page: int | None = None, aside: str = "", *, placeless: bool = False) -> list[Unread]:
    """For what one paragraph, page or sheet hides. It is material if it is long enough to be a clause."""
    if not (words := len(_WORD.findall(outline_words().hidden_by_software.sub("", text)))):
        return []
    material = words >= _SHORTEST_CLAUSE
    return [Unread(gap_reason("hidden_text" if material else "hidden_signs"), material, page, aside, placeless)]


def is_taken_on_trust(reason: str) -> bool:
    """Whether a harmless gap does show writing, which only the text around it says to be no clause."""
    return reason in (gap_reason("screenshot"), gap_reason("formula"))


def as_struck(text: str) -> str:
    """With a sign before each character, which stays with it however a reader cuts, joins or trims the text."""
    return re.sub(r"(?=\S)", STRUCK_SIGN, text.replace(STRUCK_SIGN, ""))


def without_signs(text: str) -> tuple[str, tuple[int, ...]]:
    """The text, and where its struck characters stand. A corrected number is left out: 20 then 30 is not 2030."""
    text = _REPLACED_QUANTITY.sub("", text)
    text = _NUMBER.sub(lambda number: _STRUCK_CHARACTER.sub("", number[0]).strip(".") or number[0], text).strip()
    signs = (sign.start() for sign in re.finditer(STRUCK_SIGN, text))
    return text.replace(STRUCK_SIGN, ""), tuple(at - earlier for earlier, at in enumerate(signs))
