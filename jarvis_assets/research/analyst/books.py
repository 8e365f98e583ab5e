"""A company's figures as an analyst reads them: the latest year against the one before."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from jarvis_assets.core.grouping import grouped
from jarvis_assets.financials.fiscal import months_before, near
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Dated, Figure, Filing, OneOff, Segment
from jarvis_assets.research.analyst.prose import normal
from jarvis_assets.research.analyst.remarks import Remarks
from jarvis_assets.research.analyst.rulebook import cue
from jarvis_assets.research.filings import Filings
from jarvis_assets.research.workings import Worked, given

_ANCHORS = ("revenue", "net_income", "operating_cash_flow")
_AXIS_ORDER = ("industry", "business", "product", "region", "channel")


def percent(part: Decimal, whole: Decimal) -> Decimal:
    return part / whole * 100


@dataclass(frozen=True)
class Pair:
    now: Figure
    before: Figure

    @property
    def metric(self) -> str:
        return self.now.metric

    @property
    def change(self) -> Decimal:
        return self.now.value - self.before.value

    @property
    def worked_change(self) -> Worked:
        return given(self.now.value) - self.before.value

    @property
    def rose(self) -> bool:
        return self.change > 0

    @property
    def growth(self) -> Decimal | None:
        """None across zero, where a rate means nothing."""
        return percent(self.change, self.before.value) if self.before.value > 0 and self.now.value >= 0 else None


@dataclass(frozen=True)
class SegmentPair:
    now: Segment
    before: Segment | None

    @property
    def key(self) -> str:
        """Its name as a sentence would have it."""
        name = normal(self.now.name)
        return cue("name_trimmings").sub("", name).strip() or name

    @property
    def is_business(self) -> bool:
        return not cue("not_a_business").search(normal(self.now.name))

    @property
    def worked_earlier(self) -> Worked | None:
        """Shanghai's template prints only the growth rate, from which the year before follows."""
        if self.before:
            return given(self.before.revenue)
        growth = self.now.growth_pct
        return given(self.now.revenue) / (given(growth) / 100 + 1) if growth is not None and growth > -100 else None

    @property
    def earlier_revenue(self) -> Decimal | None:
        return self.worked_earlier.value if self.worked_earlier else None

    @property
    def worked_change(self) -> Worked:
        return given(self.now.revenue) - (self.worked_earlier or self.now.revenue)

    @property
    def change(self) -> Decimal:
        return self.worked_change.value


@dataclass(frozen=True)
class Books:
    filings: Filings
    end: date
    months: int

    @classmethod
    def of(cls, filings: Filings) -> "Books | None":
        """At the latest fiscal year or, failing that, part of one. Later quarters are the red team's."""
        periods = {
            (figure.months == 12, figure.period_end, figure.months or 0)
            for figure in filings.figures
            if figure.metric in _ANCHORS
        }
        annual_report = any(filing.months in (12, None) for filing in filings.financials.filings)
        latest = max(periods, key=lambda period: period if annual_report else period[1:], default=None)
        if latest:
            return cls(filings, latest[1], latest[2])
        # Where no statement could be read, the words still can be.
        dated = [(filing.period_end, filing.months or 12) for filing in filings.financials.filings if filing.period_end]
        return cls(filings, *max(dated)) if dated else None

    @cached_property
    def filing(self) -> Filing:
        """The report on this period, whose discussion explains it."""
        filings = self.filings.financials.filings
        own = [filing for filing in filings if filing.period_end and near(filing.period_end, self.end)]
        return (own or filings)[-1]

    @cached_property
    def remarks(self) -> Remarks:
        current = self.filing.period_end and near(self.filing.period_end, self.end)
        years = {self.end.year, self.year_name(self.end)}
        parts = {
            pair.key for breakdown in self.breakdowns if len(breakdown) > 1 for pair in breakdown if pair.is_business
        }
        return Remarks(self.filings, self.filing.file if current else None, years, self.months, sorted(parts))

    @property
    def result(self) -> Pair | None:
        """The last line of the income statement that could be read."""
        return self.pair("net_income") or self.pair("net_profit") or self.pair("pretax_profit")

    @property
    def first_year(self) -> int:
        """The calendar year in which the period began, give or take a week."""
        return (months_before(self.end, self.months) + timedelta(days=10)).year

    @cached_property
    def size(self) -> Decimal:
        """What an amount is large or small against: the equity or, where that is thin, a part of revenue or assets."""
        shares = {"equity": 1, "total_equity": 1, "revenue": 4, "total_assets": 20}
        known = [abs(figure.value) / share for metric, share in shares.items() if (figure := self.figure(metric))]
        return max(known, default=Decimal(0))

    @cached_property
    def earning_power(self) -> Decimal:
        """What a change in profit is large or small against. A profit near nil would make everything large."""
        profits = [abs(self.result.now.value), abs(self.result.before.value)] if self.result else []
        sales = self.figure("revenue")
        return max(*profits, abs(sales.value) / 30 if sales else Decimal(0), Decimal(1))

    @property
    def is_bank(self) -> bool:
        lends = self.figure("net_interest_income") or self.figure("loans")
        return bool(lends and self.figure("deposits")) or bool(
            self.figure("net_interest_income") and self.figure("credit_impairment")
        )

    def year_name(self, end: date) -> int:
        if self.filing.fiscal_year and self.filing.period_end:
            return self.filing.fiscal_year + round((end - self.filing.period_end).days / 365)
        return end.year

    def in_period(self, item: Dated, back: int = 0) -> bool:
        return item.months in (None, self.months) and near(item.period_end, months_before(self.end, 12 * back))

    def figure(self, metric: str, back: int = 0) -> Figure | None:
        return next((figure for figure in self._series[metric] if self.in_period(figure, back)), None)

    def pair(self, metric: str) -> Pair | None:
        now, before = self.figure(metric), self.figure(metric, 1)
        if now and not before and catalogue().metrics[metric].instant:
            # An interim report compares its balances with the last year's end.
            before = next((figure for figure in self._series[metric] if figure.period_end < now.period_end), None)
        return Pair(now, before) if now and before and now.currency == before.currency else None

    def later(self, metric: str) -> Pair | None:
        """The newest period after this one that has a comparative."""
        series = self._series[metric]
        for now in (
            figure for figure in series if figure.period_end > self.end and not near(figure.period_end, self.end)
        ):
            year_before = months_before(now.period_end, 12)
            comparable = [
                other for other in series if other.months == now.months and near(other.period_end, year_before)
            ]
            if comparable:
                return Pair(now, comparable[0])
        return None

    def one_offs(self, back: int = 0) -> list[OneOff]:
        items = [item for item in self.filings.financials.one_offs if self.in_period(item, back)]
        return sorted(items, key=lambda item: -abs(item.value))

    @cached_property
    def breakdowns(self) -> list[list[SegmentPair]]:
        """The most telling first: lines of business before regions, and those with profits before those without."""
        segments = self.filings.financials.segments
        tables: dict[tuple[str, int], list[SegmentPair]] = defaultdict(list)
        for now in filter(self.in_period, segments):
            same = (
                old
                for old in segments
                if self.in_period(old, 1) and (old.file, old.breakdown, old.name) == (now.file, now.breakdown, now.name)
            )
            tables[now.file, now.breakdown].append(SegmentPair(now, next(same, None)))
        return sorted(
            tables.values(),
            key=lambda pairs: (
                all(pair.now.operating_profit is None for pair in pairs),
                _AXIS_ORDER.index(pairs[0].now.axis),
            ),
        )

    @cached_property
    def _series(self) -> dict[str, list[Figure]]:
        latest_first = sorted(self.filings.figures, key=lambda each: (each.period_end, each.months or 0), reverse=True)
        return grouped(latest_first, lambda figure: figure.metric)
