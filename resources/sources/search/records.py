"""What is asked of outside sources, and what they point to. Light: no client is imported."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime


@dataclass(frozen=True)
class Query:
    text: str
    as_of: date
    language: str
    ticker: str = ""
    news: bool = False
    """Only the last week's news is wanted."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    """What "3 hours ago" counts back from."""


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    """Empty for a vendor's record that has no page of its own."""
    found_by: str
    published: date | None = None
    publisher: str = ""
    text: str = ""
    whole: bool = False
    """The text is all there is, so the page need not be fetched."""
    kind: str = "page"
    """Or, from a registry: "report", "announcement" or "facts"; from a vendor: "data"."""
    moment: datetime | None = None
    """Set if the time of day is known too."""


@dataclass(frozen=True)
class Listing:
    market: str
    code: str
    name: str
    key: str
    """The registry's own id."""
