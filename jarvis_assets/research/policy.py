"""The numbers, patterns and words of the research method, from its data files."""

import re
from collections.abc import Iterable
from functools import cache

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.ids import content_id, digest_of
from jarvis_assets.core.records import Severity
from jarvis_assets.core.wording import Phrasebook
from jarvis_assets.research.templates import DATA

PHRASES = {language: Phrasebook(DATA / "wording" / f"{language}.toml") for language in ("en", "zh")}


class Collection(DataFile):
    enough_origins: int
    most_pages: int
    most_peers: int
    reprint_overlap: float
    stale_after_days: int


class Confidence(DataFile):
    bar: float
    direct: float
    supporting: float
    each_further_passage: float
    most_further_passages: int
    conflict: float
    kept: dict[Severity, float]
    most: float
    most_refuted: float
    most_untestable: float
    weak_tier: int


class Loop(DataFile):
    rounds: int
    settled: float
    stale_change: float
    insights_searched: int
    most_model_insights: int


class Quality(DataFile):
    total: int
    each: int


class Tables(DataFile):
    metrics: tuple[str, ...]
    ratios: tuple[str, ...]
    charted: tuple[str, ...]


class Tier(DataFile):
    weight: float
    half_life_days: int
    floor: float


class Policy(DataFile):
    history_years: int
    collection: Collection
    confidence: Confidence
    loop: Loop
    quality: Quality
    report: Tables
    tiers: dict[int, Tier]
    patterns: dict[str, str]


policy = shipped(DATA / "policy.toml", Policy)


def matches(pattern: str, text: str) -> bool:
    return re.search(policy().patterns[pattern], text, re.IGNORECASE) is not None


@cache
def data_digest() -> str:
    return content_id(*(digest_of(path.read_bytes()) for path in sorted(DATA.parent.rglob("*.toml"))))


class Words:
    """Text for readers: `words("outcome.upheld")`, `words("summary.counts", upheld=3)`."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        return PHRASES[self.language](key, **values)

    def optional(self, key: str) -> str | None:
        phrases = PHRASES[self.language]
        return phrases.text(key)[self.language] if key in phrases else None

    def listed(self, items: Iterable[str]) -> str:
        return self("marks.list").join(items)

    def sentences(self, *parts: str) -> str:
        return self("marks.sentences").join(filter(None, parts))
