"""The concepts that a question can touch, the example questions, and the spelling that both teach."""

import re
from functools import cache

from jarvis_assets.bot.wording import DATA, folded, words
from jarvis_assets.core.datafiles import DataFile, load_shipped, shipped
from jarvis_assets.core.spelling import Speller, words_in
from jarvis_assets.core.spoken_numbers import in_digits
from jarvis_assets.fx.policy import any_of

_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)|(?<![\d.])\d{1,3}(?: \d00)(?![\d.])")
_DECIMAL_MARK = re.compile(r"(?<![\d.,]\d)(?<=\d)[,。](?=\d{1,4}(?![\d.]| ?[月号日天周个年万千kw]))")


class Vocabulary(DataFile):
    often_mistyped: str
    also_known: str
    of_money: frozenset[str]
    fillers: str
    short_forms: dict[str, str]
    concepts: dict[str, tuple[str, ...]]
    """Evidence of an intent."""
    details: dict[str, tuple[str, ...]]
    """Shape an answer, and are no evidence."""
    subjects: dict[str, tuple[str, ...]]


class _Examples(DataFile):
    intents: dict[str, str]


vocabulary = shipped(DATA / "vocabulary.toml", Vocabulary)


@cache
def examples() -> list[tuple[str, str]]:
    """Each an intent and a question."""
    listed = load_shipped(DATA / "examples.toml", _Examples).intents
    return [(intent, line.strip()) for intent, lines in listed.items() for line in re.split(r"\n| \| ", lines.strip())]


@cache
def concept(name: str) -> re.Pattern[str]:
    return any_of((vocabulary().concepts | vocabulary().details)[name])


def plainly(typed: str) -> str:
    """Folded, with its spelling mended and its numbers in digits."""
    text = re.sub(r"([a-z])\1{2,}", r"\1\1", folded(typed).replace("’", "'"))
    text = _THOUSANDS.sub(lambda number: re.sub("[, ]", "", number[0]), text)
    return in_digits(_speller().mended(_DECIMAL_MARK.sub(".", text)))


@cache
def _speller() -> Speller:
    known = vocabulary()
    groups = (known.concepts, known.details, words().currencies, words().banks, words().indicators)
    patterns = [pattern for group in groups for each in group.values() for pattern in each]
    english = words_in([*patterns, known.also_known, *(text.lower() for _, text in examples())])
    return Speller(english, known.often_mistyped.split(), known.short_forms)
