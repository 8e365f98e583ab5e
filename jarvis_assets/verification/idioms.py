"""Turns of phrase, put into the plain wording that the grammar reads."""

import re
from functools import cache
from pathlib import Path

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.text import fold_width


class Idioms(DataFile):
    amount: str
    rewordings: tuple[tuple[str, str], ...]
    translations: dict[str, str]


_idioms = shipped(Path(__file__).parent / "data" / "idioms.toml", Idioms)


@cache
def _rewordings() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(pattern.replace("<amount>", _idioms().amount), re.IGNORECASE), plain)
        for pattern, plain in _idioms().rewordings
    ]


def reworded(sentence: str) -> str | None:
    """None if the sentence has no idiom."""
    text = narrow = fold_width(sentence)
    for pattern, plain in _rewordings():
        text = pattern.sub(plain, text)
    return None if text == narrow else text


def translations(short_name: str) -> list[str]:
    """The company's usual Chinese names. Apple Hospitality is not Apple, so the whole name must agree."""
    names = {english.lower(): chinese for english, chinese in _idioms().translations.items()}
    return names[short_name.lower()].split("|") if short_name.lower() in names else []
