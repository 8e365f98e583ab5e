"""What a sentence is made of: periods, numbers, metrics, companies, cues and the words that are none of these."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.quantities import Quantity
from jarvis_assets.core.text import fold_width
from jarvis_assets.retrieval.terms import HAN, stem
from jarvis_assets.verification.periods import When

UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:&[a-z]+)?|[,:;()。、!?%&~≈—–•]|\.(?= [a-z]|$)|(?<= )-(?= )")


class Kind(StrEnum):
    WORD = "word"
    METRIC = "metric"
    COMPANY = "company"
    PERIOD = "period"
    NUMBER = "number"
    UP = "up"
    DOWN = "down"
    BETTER = "better"
    WORSE = "worse"
    CHANGE = "change"
    DOUBLED = "doubled"
    TRIPLED = "tripled"
    QUADRUPLED = "quadrupled"
    HALVED = "halved"
    FLAT = "flat"
    TURNED_POSITIVE = "turned_positive"
    TURNED_NEGATIVE = "turned_negative"
    TURNED = "turned"
    YEARLY = "yearly"
    COMPOUND = "compound"
    TO = "to"
    FROM = "from"
    VERSUS = "versus"
    SHARE = "share"
    SUM = "sum"
    RESPECTIVELY = "respectively"
    PARENT = "parent"
    ABOUT = "about"
    OVER = "over"
    UNDER = "under"
    NEARLY = "nearly"
    AND = "and"
    PAUSE = "pause"
    STOP = "stop"
    CAUSE = "cause"
    GLUE = "glue"


NAMING = frozenset({Kind.WORD, Kind.METRIC})
SEPARATORS = frozenset({Kind.PAUSE, Kind.AND, Kind.STOP, Kind.CAUSE})
HEDGES = frozenset({Kind.ABOUT, Kind.OVER, Kind.UNDER, Kind.NEARLY})
MOVES = {
    **dict.fromkeys((Kind.DOUBLED, Kind.TRIPLED, Kind.QUADRUPLED, Kind.TURNED_POSITIVE), 1),
    **dict.fromkeys((Kind.HALVED, Kind.TURNED_NEGATIVE), -1),
    Kind.FLAT: 0,
    Kind.TURNED: 0,
}
"""Directions that also say how far."""
SIGNS = {Kind.UP: 1, Kind.BETTER: 1, Kind.DOWN: -1, Kind.WORSE: -1, Kind.CHANGE: 0, **MOVES}


@dataclass(frozen=True)
class Token:
    kind: Kind
    start: int
    end: int
    text: str
    meanings: tuple[str, ...] = ()
    """The metrics that it may name, or its company."""
    when: When | None = None
    quantity: Quantity | None = None
    hedge: Kind | None = None
    upper: Quantity | None = None
    """The other end of a range."""
    is_term: bool = False
    """It stands for a phrase of the vocabulary, whose place in the sentence it has."""

    @property
    def is_bare_dollar(self) -> bool:
        return self.text.lstrip("+-(").startswith("$")


class Words(DataFile):
    cues: dict[Kind, str]
    subjects: dict[str, str]
    contrasts: dict[str, str]
    terms: dict[str, str]
    dealings: dict[str, str]
    outlook: dict[str, str]


shipped_words = shipped(Path(__file__).parent / "data" / "words.toml", Words)


def folded(text: str) -> str:
    """Lower-case, half-width and simplified, at the same length, so that spans fit the original."""
    narrow = fold_width(text).replace("\n", " ")
    candidates = (simplified(narrow.lower()), narrow.lower(), narrow)
    return next(candidate for candidate in candidates if len(candidate) == len(text))


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(unit) for unit in UNIT.findall(folded(text)))
