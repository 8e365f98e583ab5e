"""Single quarters that no filing prints, as the difference between two periods that share a first or last day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import permutations

from jarvis_assets.financials.fiscal import near
from jarvis_assets.financials.records import Figure, Unit

_DAY = timedelta(days=1)


def derived_quarters(figures: Iterable[Figure]) -> list[Figure]:
    """Amounts of money only: a year's earnings per share are not the sum of its quarters'."""
    series: dict[tuple[str, str], list[Figure]] = defaultdict(list)
    for figure in figures:
        if figure.unit is Unit.MONEY and figure.period_start:
            series[figure.company, figure.metric].append(figure)
    quarters = []
    for periods in series.values():
        ends = [figure.period_end for figure in periods if figure.months == 3]
        for longer, shorter in permutations(periods, 2):
            if (left := _left_over(longer, shorter)) and not any(near(left[1], end) for end in ends):
                ends.append(left[1])
                quarters.append(_difference(longer, shorter, *left))
    return quarters


def _left_over(longer: Figure, shorter: Figure) -> tuple[date, date] | None:
    """A restated period less one that was not would put the whole restatement into the quarter."""
    alike = longer.currency == shorter.currency and (longer.restated == shorter.restated or longer.file == shorter.file)
    if (
        not (alike and longer.period_start and shorter.period_start)
        or (longer.months or 0) - (shorter.months or 0) != 3
    ):
        return None
    if near(longer.period_start, shorter.period_start):
        return shorter.period_end + _DAY, longer.period_end
    return (longer.period_start, shorter.period_start - _DAY) if near(longer.period_end, shorter.period_end) else None


def _difference(longer: Figure, shorter: Figure, start: date, end: date) -> Figure:
    return longer.model_copy(
        update={
            "period_start": start,
            "period_end": end,
            "value": longer.value - shorter.value,
            "step": max(longer.step, shorter.step),
            "from_ocr": longer.from_ocr or shorter.from_ocr,
            "earlier": (),
            "checks": (),
            "derived_from": tuple(each.as_input(f"{each.months}m") for each in (longer, shorter)),
        }
    )
