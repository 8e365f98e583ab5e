"""Accounting identities, which confirm figures or cast doubt on them."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.financials.metrics import Identity, catalogue
from jarvis_assets.financials.records import Doubt, Figure
from jarvis_assets.financials.wording import worded


def agree(figure: Figure, other: Figure) -> bool:
    """Equal within the rounding of the coarser."""
    difference, step = abs(figure.value - other.value), max(figure.step, other.step)
    return difference < step or (difference == step and abs(figure.value) > 1000 * step)


def spelled(identity: Identity) -> str:
    return f"{identity.total} = {' - '.join([' + '.join(identity.parts), *identity.less])}"


def checked(figures: Iterable[Figure]) -> tuple[list[Figure], list[Doubt]]:
    """Each figure with the identities that confirm it, less those that a broken identity leaves unconfirmed."""
    periods: dict[tuple[Scope, date | None, date], dict[str, Figure]] = defaultdict(dict)
    for figure in figures:
        periods[figure.scope, figure.period_start, figure.period_end][figure.metric] = figure
    kept: list[Figure] = []
    doubts: list[Doubt] = []
    for period in periods.values():
        confirmations, suspects = _tested(period)
        for metric, figure in period.items():
            checks = (*figure.checks, *confirmations[metric])
            if metric in suspects and not checks:
                reason = worded("identity_fails", identity=suspects[metric], value=f"{figure.value:,f}")
                doubts.append(doubt_about(figure, reason))
            else:
                kept.append(figure.model_copy(update={"checks": checks}) if confirmations[metric] else figure)
    return kept, doubts


def doubt_about(figure: Figure, reason: str) -> Doubt:
    return Doubt(file=figure.file, metric=figure.metric, period_end=figure.period_end, page=figure.page, reason=reason)


def _tested(period: dict[str, Figure]) -> tuple[dict[str, list[str]], dict[str, str]]:
    confirmations: dict[str, list[str]] = defaultdict(list)
    suspects: dict[str, str] = {}
    for identity in catalogue().identities:
        names = (identity.total, *identity.parts, *identity.less)
        if not all(name in period for name in names):
            continue
        expected = sum(period[name].value for name in identity.parts) - sum(
            period[name].value for name in identity.less
        )
        if abs(period[identity.total].value - expected) <= sum((period[name].step for name in names), Decimal(0)) / 2:
            for name in names:
                confirmations[name].append(spelled(identity))
        # Filers add terms to most identities, so a miss says little, unless OCR may have misread a digit.
        elif identity.binding or any(period[name].from_ocr for name in names):
            suspects |= dict.fromkeys(names, spelled(identity))
    return confirmations, suspects
