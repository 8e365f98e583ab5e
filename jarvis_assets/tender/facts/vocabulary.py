"""The words of data/fact_words.toml, and how they are looked for."""

import re
from functools import cache
from pathlib import Path

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.tender.profile_records import Method, ProjectType
from jarvis_assets.tender.review_records import Section


class Label(DataFile):
    words: str
    fillers: str = ""
    unless: str = ""


class MethodWords(DataFile):
    names: str
    titles: str = ""
    terms: str = ""


class TypeWords(DataFile):
    names: str
    heads: str
    sectors: str
    periods: str
    terms: str


class Vocabulary(DataFile):
    fillers: str
    weights: dict[Section, int]
    labels: dict[str, Label]
    events: dict[str, str]
    methods: dict[Method, MethodWords]
    types: dict[ProjectType, TypeWords]
    regime: dict[str, str]


vocabulary = shipped(Path(__file__).parents[1] / "data" / "fact_words.toml", Vocabulary)


def mentions(words: str, text: str) -> bool:
    """Whether the text has any of the space-separated words. `a+b` stands for both a and b."""
    return any(all(part in text for part in word.split("+")) for word in words.split())


@cache
def any_of(words: str) -> str:
    """A pattern for one of the words, the longest first. Of `a+b` it matches a."""
    firsts = dict.fromkeys(word.partition("+")[0] for word in words.split())
    return f"(?:{'|'.join(map(re.escape, sorted(firsts, key=len, reverse=True)))})"
