"""Growth, margins and ratios, computed by polars from the formulas in data/metrics.toml. Each keeps its inputs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from jarvis_assets.financials.fiscal import months_before, near
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Figure, Ratio, Unit

PRIOR = "prior_"
GROWTH = "_growth"
PLACES = Decimal("0.0001")
_NAME = re.compile(r"[a-z_]+")

Period = tuple[str, date | None, date]
Inputs = dict[str, Figure]


def derive_ratios(figures: Iterable[Figure]) -> list[Ratio]:
    """A ratio is left out where an input is missing, currencies differ or the divisor is not positive."""
    periods = _periods(figures)
    wanted = [
        (name, formula, unit, period, {term: inputs[term] for term in _NAME.findall(formula)})
        for period, inputs in periods.items()
        for name, formula, unit in _formulas(period, inputs)
    ]
    wanted = [each for each in wanted if len({figure.currency for figure in each[4].values()} - {None}) <= 1]
    values = _evaluated({formula for _, formula, *_ in wanted}, periods) if wanted else {}
    row_of = {period: row for row, period in enumerate(periods)}
    return [
        _ratio(name, formula, unit, period, inputs, value)
        for name, formula, unit, period, inputs in wanted
        if (value := values[formula][row_of[period]]) is not None
    ]


def _periods(figures: Iterable[Figure]) -> dict[Period, Inputs]:
    """What a formula may name in each period: its own figures, its closing balances, and both a year before."""
    own: dict[Period, Inputs] = defaultdict(dict)
    for figure in figures:
        own[figure.company, figure.period_start, figure.period_end][figure.metric] = figure
    by_length: dict[tuple[str, int | None], dict[date, Inputs]] = defaultdict(dict)
    for (company, _, end), inputs in own.items():
        by_length[company, next(iter(inputs.values())).months][end] = inputs

    def at(company: str, months: int | None, end: date) -> Inputs:
        found = [
            inputs for length in {None, months} for day, inputs in by_length[company, length].items() if near(day, end)
        ]
        return {metric: figure for inputs in found for metric, figure in inputs.items()}

    periods = {}
    for period, inputs in own.items():
        company, months, end = period[0], next(iter(inputs.values())).months, period[2]
        before = at(company, months, months_before(end, 12))
        periods[period] = at(company, months, end) | {PRIOR + metric: figure for metric, figure in before.items()}
    return periods


def _formulas(period: Period, inputs: Inputs) -> Iterator[tuple[str, str, Unit]]:
    metrics, ratios = catalogue().metrics, catalogue().ratios
    defined = [(name, ratio.formula, ratio.unit, ratio.annual) for name, ratio in ratios.items() if name not in inputs]
    amounts = [name for name in inputs if name in metrics and metrics[name].unit in (Unit.MONEY, Unit.PER_SHARE)]
    amounts = [name for name in amounts if not _straddles_a_split(inputs[name], inputs.get(PRIOR + name))]
    defined += [(name + GROWTH, f"({name} - {PRIOR}{name}) / {PRIOR}{name}", Unit.PERCENT, False) for name in amounts]
    for name, formula, unit, annual in defined:
        if not name.endswith(GROWTH):
            # Gross profit, say, is written out where the filing prints none.
            formula = _NAME.sub(
                lambda term: f"({ratios[term[0]].formula})" if term[0] in ratios and term[0] not in inputs else term[0],
                formula,
            )
        used = [inputs.get(term) for term in _NAME.findall(formula)]
        lengths = {figure.months for figure in used if figure} - {None}
        if all(used) and bool(lengths) == (period[1] is not None) and (not annual or lengths == {12}):
            yield name, formula, unit


def _straddles_a_split(now: Figure, before: Figure | None) -> bool:
    """A later filing restated this per-share figure, and does not reach back to the year before."""
    if before is None or now.unit is not Unit.PER_SHARE:
        return False
    return now.restated and not before.restated and (now.file, now.filed) != (before.file, before.filed)


def _evaluated(formulas: set[str], periods: dict[Period, Inputs]) -> dict[str, list[Decimal | None]]:
    import polars as pl

    names = {name for formula in formulas for name in _NAME.findall(formula)}
    columns = {name: [inputs[name].value if name in inputs else None for inputs in periods.values()] for name in names}
    frame = pl.DataFrame(columns, schema=dict.fromkeys(names, pl.Decimal(38, 10)))
    expressions = {}
    for formula in formulas:
        dividend, _, divisor = formula.partition(" / ")
        expression = pl.sql_expr(dividend)
        if divisor:
            expression /= pl.when(pl.sql_expr(divisor) > 0).then(pl.sql_expr(divisor))
        expressions[formula] = expression
    return frame.select(**expressions).to_dict(as_series=False)


def _ratio(name: str, formula: str, unit: Unit, period: Period, inputs: Inputs, value: Decimal) -> Ratio:
    if unit is Unit.MONEY:
        value = value.quantize(
            min((figure.value for figure in inputs.values()), key=lambda amount: int(amount.as_tuple().exponent))
        )
    else:
        value = (value * 100 if unit is Unit.PERCENT else value).quantize(PLACES, ROUND_HALF_UP)
    return Ratio(
        company=period[0],
        period_start=period[1],
        period_end=period[2],
        name=name,
        value=value,
        unit=unit,
        currency=next(iter(inputs.values())).currency if unit is Unit.MONEY else None,
        formula=formula,
        inputs=tuple(figure.as_input(term) for term, figure in inputs.items()),
    )
