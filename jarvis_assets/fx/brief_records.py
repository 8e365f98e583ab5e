"""The rows of one brief: one preset on one day."""

import math
from datetime import date
from decimal import Decimal

from pydantic import AwareDatetime

from jarvis_assets.core.records import Claim, EvidenceChunk, Record, Row, Source

CATEGORIES = (
    "fx_price", "news_event", "macro", "policy_signal", "market_driver", "commodity_trade", "risk", "data_gap",
)  # fmt: skip


class BriefSource(Source):
    role: str
    """ "preset", "series", "statement", "story" or "unreachable"."""
    name_zh: str
    bank: str | None = None
    outlets: int = 1


class BriefChunk(EvidenceChunk):
    category: str
    tier: int
    published_at: AwareDatetime


class Change(Record):
    days: int
    base_on: date
    base_value: Decimal
    percent: float | None
    """None where the base is not above zero, as an interest rate may not be."""


class Point(Record):
    day: date
    value: Decimal


class Relation(Record):
    """Between a series' changes and the rate's, over the year up to the series' last value."""

    step: str
    """ "week" or "month"."""
    count: int
    correlation: float

    @property
    def shown(self) -> str:
        return f"{round(self.correlation, 2) + 0.0:+.2f}"

    @property
    def is_clear(self) -> bool:
        """Chance alone gives one as strong less than once in twenty times, by Fisher's transformation."""
        return abs(self.correlation) >= math.tanh(1.96 / math.sqrt(self.count - 3))


class Reading(Row):
    """One series as it stood at the brief's time."""

    role: str
    """ "rate" for the brief's own; "other_rate" for another source or kind; "leg"; "driver"; "quarantined"."""
    series: str
    source: str
    kind: str
    value: Decimal
    observed_on: date
    observed_at: AwareDatetime
    published_at: AwareDatetime
    formula: str = ""
    overdue: bool = False
    holidays: tuple[date, ...] = ()
    changes: tuple[Change, ...] = ()
    volatility_20d_pct: float | None = None
    prior_volatility_20d_pct: float | None = None
    median_volatility_pct: float | None = None
    year: tuple[Point, ...] = ()
    """The twelve months up to it, for the brief's own rate."""
    chunk_id: str = ""
    relation: Relation | None = None

    def change(self, days: int) -> Change | None:
        return next((change for change in self.changes if change.days == days), None)

    def change_pct(self, days: int) -> float | None:
        change = self.change(days)
        return change.percent if change else None


class Finding(Claim):
    specialist: str
    subject: str
    """What it is about, in a form that is the same from one day's brief to the next."""
    category: str
    statement_zh: str
    label: str = ""
    label_zh: str = ""
    """A few words that name it in a sentence on disagreement, or in the line on what is missing."""
    direction: int = 0
    """1 if it goes with a rise in what the preset follows, -1 if with a fall."""
    entities: tuple[str, ...] = ()
    importance: float = 0
    confidence: float = 0
    source_ids: tuple[str, ...] = ()
    published_at: AwareDatetime | None = None
    model: str | None = None
    """The model that summarised the story, or that found it beside the point."""
    off_topic: bool = False
    relation: Relation | None = None

    @property
    def is_driver(self) -> bool:
        return self.relation is not None and self.relation.is_clear


class PackChoice(Row):
    """Why a chunk is in a section's context pack, or is not."""

    section: str
    chunk_id: str
    subject: str
    """The chunk's source and place, which two briefs can be compared by."""
    category: str
    importance: float
    confidence: float
    recency: float
    source_quality: float
    user_relevance: float
    conflict_value: float
    score: float
    chosen: bool
    reason: str
    tokens: int
    start: int
    end: int
    """The span that went in; less than the whole if the chunk was split."""


class ConflictCount(Row):
    raw: int
    """Pairs of opposing findings."""
    distinct: int
    """Pairs of sources among those."""
    reportable: int
    """Of those, the pairs that the brief shows both sides of."""


class BriefDelivery(Row):
    """Counts only: who was sent what stays in the profile store."""

    queued: int
    sent: int = 0
    held: int = 0
    failed: int = 0
