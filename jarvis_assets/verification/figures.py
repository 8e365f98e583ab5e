"""A company's main figures and ratios as values, with what was reported before a restatement."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import product

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.quantities import PERCENT, plain_number
from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import EarlierValue, Figure, Financials, Unit
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.periods import Span, When, period_label
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.tokens import shipped_words
from jarvis_assets.verification.values import (
    TIMES,
    Operation,
    Value,
    add,
    constant,
    divide,
    in_percent,
    multiply,
    subtract,
)

_OPERATIONS: dict[type, Operation] = {ast.Add: add, ast.Sub: subtract, ast.Mult: multiply, ast.Div: divide}
_UNITS = {Unit.PERCENT: PERCENT, Unit.TIMES: TIMES, Unit.DAYS: "day"}


def combine(operation: Operation, lefts: Sequence[Value], rights: Sequence[Value]) -> list[Value]:
    return [value for left, right in product(lefts, rights) if (value := operation(left, right))]


class FigureBook:
    def __init__(self, financials: Financials) -> None:
        figures = (*financials.figures, *financials.parent_figures)
        self._figures = grouped(figures, lambda figure: (figure.company, figure.metric, figure.scope == Scope.PARENT))

    def spans(self, company: Company, metric: str) -> list[Span]:
        figures = self._figures.get((company.name, metric, False), [])
        return [company.span(figure.period_end, figure.months or 0) for figure in figures]

    def values(self, company: Company, metric: str, when: When, language: str, *, parent: bool = False) -> list[Value]:
        """As printed or, failing that, by the metric's formula."""
        printed = self._printed(company, metric, when, language, parent=parent)
        if printed or metric not in catalogue().ratios:
            return printed or self._derived(company, metric, when, language, parent=parent)

        def inputs(name: str, period: When) -> list[Value]:
            either = (name, "net_profit") if name == "net_income" and metric == "net_margin" else (name,)
            return [value for each in either for value in self.values(company, each, period, language, parent=parent)]

        return by_formula(metric, when, inputs)

    def _derived(self, company: Company, metric: str, when: When, language: str, *, parent: bool) -> list[Value]:
        """Part of a year that is not printed: the year so far less what came before, or the sum of its quarters."""
        if when.months not in (3, 6, 9) or not when.elapsed or when.month or not _adds_up(metric):
            return []

        def printed(months: int, elapsed: int) -> list[Value]:
            return self._printed(
                company, metric, When(when.year, months=months, elapsed=elapsed), language, parent=parent
            )

        before = when.elapsed - when.months
        found = combine(subtract, printed(when.elapsed, when.elapsed), printed(before, before)) if before > 0 else []
        quarters = [printed(3, end) for end in range(before + 3, when.elapsed + 1, 3)]
        found = found or reduce(lambda left, right: combine(add, left, right), quarters)
        span = company.span_of(when)
        return [replace(value, span=span, series=(metric, when.months), is_derived=True) for value in found]

    def _printed(self, company: Company, metric: str, when: When, language: str, *, parent: bool) -> list[Value]:
        return [
            value
            for figure in self._figures.get((company.name, metric, parent), [])
            if when.covers(span := company.span(figure.period_end, figure.months or 0))
            for value in _versions(figure, span, catalogue().named(metric).title(language))
        ]


def _adds_up(metric: str) -> bool:
    named = catalogue().metrics.get(metric)
    return named is not None and named.unit == Unit.MONEY and not named.instant


def by_formula(metric: str, when: When, inputs: Callable[[str, When], list[Value]]) -> list[Value]:
    """A ratio of the catalogue, from each reading of its inputs."""
    ratio = catalogue().ratios[metric]

    def evaluate(node: ast.expr) -> list[Value]:
        if isinstance(node, ast.BinOp):
            results = combine(_OPERATIONS[type(node.op)], evaluate(node.left), evaluate(node.right))
            return [value for value in results if is_one_period(value)]
        if isinstance(node, ast.Name):
            name = node.id.removeprefix("prior_")
            return inputs(name, when if name == node.id else When(years_back=1).seen_from(when))
        return [constant(Decimal(ast.unparse(node)))]

    firm = metric not in shipped_words().subjects["variously_defined"].split("|")
    results = evaluate(ast.parse(ratio.formula, mode="eval").body)
    results = [in_percent(value) if ratio.unit == Unit.PERCENT else value for value in results]
    return [replace(value, unit=_UNITS.get(ratio.unit, value.unit), firm=value.firm and firm) for value in results]


def is_one_period(value: Value) -> bool:
    """False where a quarter's figure met a half-year's that ends on the same day."""
    return (
        value.is_derived
        or len({proof.period for _, proof in value.inputs if proof.period and not proof.period[:4].isdigit()}) < 2
    )


def _versions(figure: Figure, span: Span, name: str) -> Iterator[Value]:
    unit = _UNITS.get(figure.unit, figure.currency)
    versions: tuple[Figure | EarlierValue, ...] = (figure, *figure.earlier)
    for version in versions:
        proof = Proof(
            file=version.file,
            page=version.page,
            quote=version.line,
            value=plain_number(version.value),
            unit=unit,
            period=period_label(span),
            from_ocr=figure.from_ocr,
        )
        yield Value(
            version.value,
            unit,
            inputs=((name, proof),),
            error=version.step / 2,
            span=span,
            series=(figure.metric, span.months),
            # OCR can misread a digit, unless an identity confirms the figure.
            firm=bool(figure.checks) or not figure.from_ocr,
            superseded=version is not figure,
        )
