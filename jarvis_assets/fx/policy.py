"""The numbers and word lists that decide what is believed, ranked and flagged."""

import re
from collections.abc import Iterable
from functools import cache

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.ids import digest_of
from jarvis_assets.core.text import fold_width
from jarvis_assets.fx.wording import DATA


class Plausibility(DataFile):
    quarantine_pct: float
    never_released_ratio: float
    days_to_release: int
    note_pct: tuple[float, float]
    warn_pct: tuple[float, float]


class Alerts(DataFile):
    rearm_pct: str
    oldest_quote_days: int
    oldest_news_hours: int
    news_at_once: int


class Bills(DataFile):
    transfer_days: int
    remind_days: int


class Routing(DataFile):
    weights: dict[str, float]
    half_life_hours: dict[str, float]
    tokens: dict[str, int]
    chunks: dict[str, int]
    valid_policy_confidence: float
    valid_policy_score: float
    major_tier: int
    upheld_bar: float


class Policy(DataFile):
    plausibility: Plausibility
    alerts: Alerts
    bills: Bills
    routing: Routing
    fresh_hours: dict[str, int]
    major_sites: tuple[str, ...]
    quality_by_tier: tuple[float, ...]


class Lexicon(DataFile):
    """Regular expressions, matched without regard to case."""

    advice: tuple[str, ...]
    rises: tuple[str, ...]
    falls: tuple[str, ...]
    hedges: tuple[str, ...]
    tight: tuple[str, ...]
    easy: tuple[str, ...]
    negations: tuple[str, ...]
    dissent: tuple[str, ...]
    statement_titles: tuple[str, ...]
    worry: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]
    risk_themes: dict[str, tuple[str, ...]]
    banks: dict[str, tuple[str, ...]]


policy = shipped(DATA / "policy.toml", Policy)
lexicon = shipped(DATA / "lexicon.toml", Lexicon)


@cache
def any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)", re.IGNORECASE | re.ASCII)


def any_term(terms: Iterable[str]) -> re.Pattern[str]:
    """Plain words, not patterns. A Latin term matches whole words only, so that AUD is not found in "fraud"."""
    ordered = sorted(terms, key=len, reverse=True)
    return any_of(
        tuple(rf"(?<![a-z]){re.escape(term)}s?(?![a-z])" if term.isascii() else re.escape(term) for term in ordered)
    )


def advice_in(text: str) -> str | None:
    """Advice or a forecast, which no brief or alert may hold."""
    found = any_of(lexicon().advice).search(fold_width(text))
    return found[0] if found else None


@cache
def data_digest() -> str:
    return digest_of(b"".join((DATA / name).read_bytes() for name in ("policy.toml", "lexicon.toml")))
