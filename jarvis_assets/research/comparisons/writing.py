"""The words and cues of the comparisons, and a draft that writes with them."""

import re

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.wording import Phrasebook, Text
from jarvis_assets.research.analyst.draft import Draft
from jarvis_assets.research.templates import DATA
from jarvis_assets.retrieval.terms import query_terms

PHRASES = Phrasebook(DATA / "rules" / "comparisons.toml")


class Side(DataFile):
    topics: tuple[str, ...]
    name: Text


class Theme(DataFile):
    metric: str
    sides: tuple[Side, ...]


class Driver(DataFile):
    name: Text
    pattern: re.Pattern[str]


class Comparing(DataFile):
    themes: tuple[Theme, ...]
    patterns: dict[str, re.Pattern[str]]
    drivers: dict[str, Driver]


comparing = shipped(DATA / "rules" / "comparing.toml", Comparing)


class Comparison(Draft):
    def word(self, key: str, **values: object) -> str:
        own = f"say.{key}"
        return PHRASES(own, self.language, **values) if own in PHRASES else super().word(key, **values)


def words_of(text: str) -> set[str]:
    return {term for term in query_terms(text) if " " not in term.strip()}
