"""A company's own calendar: years that end in any month, or on a weekday near its end."""

import calendar
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

SLACK_DAYS = 7
"""A year of 52 or 53 weeks ends within a week of the last one's anniversary."""


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def is_month_end(day: date) -> bool:
    return day == month_end(day.year, day.month)


def months_before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    last = month_end(year, month + 1)
    return last if is_month_end(day) else last.replace(day=min(day.day, last.day))


def near(day: date, other: date) -> bool:
    return abs((day - other).days) <= SLACK_DAYS


@dataclass(frozen=True)
class FiscalCalendar:
    period_end: date
    months: int | None
    """Of the fiscal year that have passed at `period_end`."""
    year_name: int
    """What the company calls the latest year that has ended. A retailer's 2022 may end in January 2023."""
    mentions: Counter[date] = field(default_factory=Counter)
    """How often the filing prints each day."""

    @cached_property
    def counts_weeks(self) -> bool:
        """Years of 52 or 53 weeks: the filing prints another day for last year's end than this one's anniversary."""
        return not is_month_end(self.period_end) or not is_month_end(self._printed(months_before(self.period_end, 12)))

    @property
    def last_year_end(self) -> date:
        return self.earlier(self.period_end, (self.months or 12) % 12)

    def year_end(self, name: int) -> date:
        return self.earlier(self.last_year_end, 12 * (self.year_name - name))

    def earlier(self, day: date, months: int) -> date:
        if not months or not self.counts_weeks:
            return months_before(day, months)
        return self._printed(day - timedelta(weeks=round(months * 13 / 3)))

    def start(self, end: date, months: int) -> date:
        return self.earlier(end, months) + timedelta(days=1)

    def _printed(self, day: date) -> date:
        """The day within a week of this one that the filing prints most. Period ends share a weekday."""
        around = [day + timedelta(days=shift) for shift in sorted(range(-SLACK_DAYS, SLACK_DAYS + 1), key=abs)]
        plausible = [other for other in around if other == day or other.weekday() == self.period_end.weekday()]
        return max(plausible, key=lambda other: self.mentions[other])
