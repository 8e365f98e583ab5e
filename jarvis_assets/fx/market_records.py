"""What the watch keeps. These tables belong to no case, and are added to by natural key."""

from datetime import date
from decimal import Decimal

from pydantic import AwareDatetime

from jarvis_assets.core.records import Record


class PublishedValue(Record):
    """A value as its publisher gave it; see `resources.sources.market.records.Observation`."""

    source: str
    kind: str
    series: str
    observed_on: date
    observed_at: AwareDatetime
    published_at: AwareDatetime
    value: Decimal


class _PairValue(Record):
    source: str
    kind: str
    pair: str
    """ "AUD/CNY" is CNY per 1 AUD."""
    observed_on: date
    observed_at: AwareDatetime
    published_at: AwareDatetime
    value: Decimal


class RateQuote(_PairValue):
    """A rate turned the way that a preset reads it, and screened."""

    formula: str = ""
    """How it follows from what was published, if it was not published as it is."""
    quarantined: str | None = None
    """Why it is not believed. Such a quote reaches no alert and no brief."""


class LoadedPair(Record):
    pair: str
    history_digest: str
    """Of the embedded ECB history from which its quotes were last derived."""


class Move(_PairValue):
    """A row of marts.fx_rate_moves."""

    base_1d_on: date | None
    base_1d: Decimal | None
    change_1d_pct: float | None
    base_7d_on: date | None
    base_7d: Decimal | None
    change_7d_pct: float | None
    base_30d_on: date | None
    base_30d: Decimal | None
    change_30d_pct: float | None
    volatility_20d_pct: float | None
    prior_volatility_20d_pct: float | None


class Article(Record):
    """A feed's item or a central bank's statement."""

    item_id: str
    title: str
    text: str
    url: str
    publisher: str
    site: str
    published_at: AwareDatetime | None
    """None if the feed gave no date. Such an item is kept, and reaches no alert and no brief."""
    bank: str | None = None
    page_read: bool = False


class SourcePoll(Record):
    """How the latest attempt on a source went."""

    name: str
    attempted_at: AwareDatetime
    error: str | None = None
    fault: str | None = None
    """For a bank's board that gave no rates: "unreachable", "challenge" or "changed"."""


class MarketEvent(Record):
    """An unusual move or important news. Targets are personal, so their crossings are not kept here."""

    event_id: str
    preset: str
    kind: str
    """ "move" or "news"."""
    topic: str
    occurred_at: AwareDatetime
    source: str
    pair: str | None = None
    observed_on: date | None = None
    value: Decimal | None = None
    change_pct: float | None = None
    usual_change_pct: float | None = None
    title: str = ""
    url: str = ""
    decision: str = ""
    """A central bank's own sentence on its rate."""
    item_ids: tuple[str, ...] = ()


class AlertDelivery(Record):
    """Counts only: who was told what stays in the profile store."""

    polled_at: AwareDatetime
    queued: int
    sent: int = 0
    held: int = 0
    failed: int = 0
