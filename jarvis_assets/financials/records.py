"""What is read from filings. This module stays light, since the warehouse imports its row types."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any

from jarvis_assets.core.records import Record
from jarvis_assets.documents.document import Page
from jarvis_assets.documents.tables.headed import Scope


class Unit(StrEnum):
    MONEY = "money"
    PER_SHARE = "per_share"
    SHARES = "shares"
    PERCENT = "percent"
    """12.5 stands for 12.5%."""
    TIMES = "times"
    DAYS = "days"


class Dated(Record):
    """Something of one company, for a period or, with no start, at a day's end."""

    company: str
    period_start: date | None
    period_end: date

    @property
    def months(self) -> int | None:
        """12 for a fiscal year, be it of 52 or 53 weeks; None for a balance."""
        return round((self.period_end - self.period_start).days / 30.4) if self.period_start else None


class Printed(Dated):
    """Where it stands in a file."""

    file: str
    page: int | None = None
    """None in company facts, which have no pages."""
    line: str = ""
    """The row as printed: exactly `page.text[start:end]`. In company facts, the tag and the filing."""
    start: int = 0
    end: int = 0
    from_ocr: bool = False


class EarlierValue(Record):
    """What was reported for the same metric and period before it was restated."""

    value: Decimal
    step: Decimal
    file: str
    page: int | None = None
    line: str = ""
    start: int = 0
    end: int = 0
    filed: date | None = None


class RatioInput(Record):
    name: str
    """As the formula spells it, such as revenue or prior_revenue."""
    metric: str
    period_start: date | None
    period_end: date
    value: Decimal
    file: str
    page: int | None


class Figure(Printed):
    metric: str
    value: Decimal
    """In whole units of the currency. Costs and outlays are positive, losses negative."""
    unit: Unit = Unit.MONEY
    currency: str | None = None
    step: Decimal = Decimal(1)
    """What the last printed digit is worth: 1000000 in a table of whole millions."""
    scope: Scope = Scope.CONSOLIDATED
    filed: date | None = None
    restated: bool = False
    earlier: tuple[EarlierValue, ...] = ()
    """Oldest first."""
    checks: tuple[str, ...] = ()
    """The identities, growth rates and other tables that confirm it."""
    derived_from: tuple[RatioInput, ...] = ()
    """Of a quarter that is not printed: the longer period, then the one taken from it. `line` is the first's."""

    def as_earlier(self) -> EarlierValue:
        return EarlierValue(**{name: getattr(self, name) for name in EarlierValue.model_fields})

    def as_input(self, name: str) -> RatioInput:
        return RatioInput(name=name, **self.model_dump(include=set(RatioInput.model_fields)))


class Segment(Printed):
    """Revenue of one line of business, product, region or channel."""

    axis: str
    """industry, product, region, channel or business. The segments of one `breakdown` never overlap."""
    breakdown: int
    """Numbers the tables of one file, from 1."""
    name: str
    revenue: Decimal
    currency: str | None = None
    cost: Decimal | None = None
    operating_profit: Decimal | None = None
    gross_margin_pct: Decimal | None = None
    growth_pct: Decimal | None = None
    """As printed. Shanghai's template gives this in place of the year before."""
    margin_change_points: Decimal | None = None
    margin_page: int | None = None
    """With `margin_start` and `margin_end`, the row that gives the cost or the operating profit."""
    margin_start: int = 0
    margin_end: int = 0


class OneOff(Printed):
    """A non-recurring item before tax, as its effect on profit: a gain is positive."""

    name: str
    value: Decimal
    currency: str | None = None


class StatementLine(Printed):
    """A row of a statement as it is printed, with its own caption and sign."""

    statement: str
    """income or balance."""
    name: str
    metric: str | None
    value: Decimal


class Measure(Printed):
    """A quantity of the business that is in no statement, such as tonnes sold, a backlog or a number of users."""

    kind: str
    """volume, production, stock, capacity, price, orders, backlog, users, outlets or staff."""
    name: str
    """As printed, with the product if the table names one."""
    value: Decimal
    """With any 万 or million multiplied out."""
    unit: str
    """As printed, less its scale: 吨, tonnes, %. The currency's code for money, and empty for a plain count."""
    step: Decimal = Decimal(1)
    currency: str | None = None
    growth_pct: Decimal | None = None
    """On the year before, as printed."""


class Guidance(Printed):
    """What management says it expects or aims at for a period that has not ended. Never an actual."""

    metric: str | None
    """None if `name` is none of the catalogue's, as with an adjusted measure."""
    name: str
    low: Decimal | None
    high: Decimal | None
    """Equal to `low` for a single number. "At least" has no `high`, and "at most" no `low`."""
    unit: Unit
    growth: bool = False
    """The numbers are percentages of change on the year before."""
    currency: str | None = None


class Doubt(Record):
    """Why something that a reader might expect is not given."""

    file: str
    reason: str
    metric: str | None = None
    period_end: date | None = None
    page: int | None = None


class Ratio(Dated):
    """Computed, never read: a margin, a growth rate (`<metric>_growth`) or a difference such as free cash flow."""

    name: str
    value: Decimal
    unit: Unit
    currency: str | None = None
    formula: str
    inputs: tuple[RatioInput, ...]


class Filing(Record):
    file: str
    digest: str
    company: str
    """The file's stem if it names no company."""
    aliases: tuple[str, ...] = ()
    """Short names and stock codes."""
    language: str = "en"
    currency: str | None = None
    """The one it reports in."""
    period_end: date | None = None
    months: int | None = None
    """Of the fiscal year so far: 12 in an annual report, 6 in a half-year's. None if the file does not say."""
    fiscal_year: int | None = None
    """The company's own name for the year of an annual report."""
    filed: date | None = None
    """The day it was signed or filed, if it says."""

    def at(self, page: Page, start: int, end: int) -> dict[str, Any]:
        """The fields of `Printed` for a span of one of its pages."""
        place = {"page": page.number, "start": start, "end": end, "from_ocr": page.from_ocr}
        return {"company": self.company, "file": self.file, "line": page.text[start:end], **place}


class Financials(Record):
    filings: tuple[Filing, ...] = ()
    figures: tuple[Figure, ...] = ()
    """Consolidated. One for each company, metric and period."""
    parent_figures: tuple[Figure, ...] = ()
    segments: tuple[Segment, ...] = ()
    one_offs: tuple[OneOff, ...] = ()
    lines: tuple[StatementLine, ...] = ()
    measures: tuple[Measure, ...] = ()
    guidance: tuple[Guidance, ...] = ()
    doubts: tuple[Doubt, ...] = ()
