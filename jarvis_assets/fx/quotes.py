"""From published values to one pair's quotes: turning and crossing them, screening them, and comparing sources."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from jarvis_assets.fx.brief_records import Reading
from jarvis_assets.fx.calendars import freshness
from jarvis_assets.fx.market_records import PublishedValue, RateQuote
from jarvis_assets.fx.policy import policy
from resources.sources.market.records import Kind, Observation

_STORED_PLACES = Decimal("1e-12")
Dated = PublishedValue | RateQuote | Reading


@dataclass(frozen=True)
class Disagreement:
    other: Dated
    difference_pct: float
    serious: bool


def quotes_of(pair: str, observations: Iterable[Observation]) -> list[RateQuote]:
    """Oldest first. Only values of one source, kind and moment are ever combined."""
    moments: dict[tuple[datetime, str, str], dict[str, Observation]] = defaultdict(dict)
    for each in observations:
        moments[each.observed_at, each.source, each.kind][each.series] = each
    quotes = []
    for (observed_at, source, kind), published in sorted(moments.items()):
        if derived := _derive(pair, kind, published):
            value, formula, legs = derived
            quotes.append(
                RateQuote(
                    source=source,
                    kind=kind,
                    pair=pair,
                    observed_on=legs[0].observed_on,
                    observed_at=observed_at,
                    published_at=max(leg.published_at for leg in legs),
                    value=value.quantize(_STORED_PLACES) if value < 10**12 else Decimal(0),
                    formula=formula,
                )
            )
    return quotes


def screen(quotes: Sequence[RateQuote], believed: RateQuote | None = None) -> list[RateQuote]:
    """Quarantines what lies too far from the last believed quote. Nothing later is looked at, so backfills agree.

    Here alone a bank's quote meets a mid rate: a spread is far below the limit, and a wrong unit far above it.
    """
    doubted: list[RateQuote] = []
    screened = []
    for quote in quotes:
        reason = _doubt(quote, believed, doubted)
        if reason:
            doubted = [*doubted[-500:], quote]
            screened.append(quote.model_copy(update={"quarantined": reason}))
        else:
            believed, doubted = quote, []
            screened.append(quote)
    return screened


def leading_quote(latest: Sequence[RateQuote], kind: str, sources: Sequence[str], now: datetime) -> RateQuote | None:
    """That of the first source which is up to date, or else the newest there is."""
    held = [quote for source in sources for quote in latest if (quote.source, quote.kind) == (source, kind)]
    on_time = (quote for quote in held if not freshness(quote.source, quote.observed_at, now).overdue)
    return next(on_time, None) or max(held, key=lambda quote: quote.observed_on, default=None)


def disagreements(rate: Dated, others: Iterable[Dated]) -> list[Disagreement]:
    """Other sources of the same kind, at most a day apart, that differ by more than fixing times explain."""
    limits, found = policy().plausibility, []
    for other in others:
        days = abs((other.observed_on - rate.observed_on).days)
        difference = float(other.value / rate.value - 1) * 100
        if other.kind == rate.kind and days <= 1 and abs(difference) > limits.note_pct[days]:
            found.append(Disagreement(other, difference, abs(difference) > limits.warn_pct[days]))
    return found


def _derive(pair: str, kind: str, published: dict[str, Observation]) -> tuple[Decimal, str, list[Observation]] | None:
    base, quote = pair.split("/")
    # A bank's selling rate, turned round, would be its buying rate.
    if pair in published or kind == Kind.BANK_SELL:
        return (published[pair].value, "", [published[pair]]) if pair in published else None
    if direct := _leg(base, quote, published):
        return direct[0], f"1{direct[1]}", [direct[2]]
    if kind != Kind.MID:
        return None
    for bridge in sorted({code for series in published for code in series.split("/")}):
        first, second = _leg(base, bridge, published), _leg(bridge, quote, published)
        if first and second:
            formula = f"1{second[1]}{first[1]}".removeprefix("1 × ")
            return first[0] * second[0], formula, [first[2], second[2]]
    return None


def _leg(base: str, quote: str, published: dict[str, Observation]) -> tuple[Decimal, str, Observation] | None:
    if found := published.get(f"{base}/{quote}"):
        return max(found.value, Decimal(0)), f" × {found.series} {found.value.normalize():f}", found
    if found := published.get(f"{quote}/{base}"):
        value = 1 / found.value if found.value > 0 else Decimal(0)
        return value, f" ÷ {found.series} {found.value.normalize():f}", found
    return None


def _doubt(quote: RateQuote, believed: RateQuote | None, doubted: Sequence[RateQuote]) -> str | None:
    if quote.value <= 0:
        return "it is not a positive number"
    if believed is None:
        return None
    limits = policy().plausibility
    limit = math.log1p(limits.quarantine_pct / 100)
    distance = _distance(quote, believed)
    if distance <= limit * math.sqrt(max((quote.observed_on - believed.observed_on).days / 7, 1)):
        return None
    if distance <= math.log(limits.never_released_ratio):
        agreeing = [quote, *(each for each in doubted if each.value > 0 and _distance(quote, each) <= limit)]
        days = {each.observed_on for each in agreeing if each.observed_on.weekday() < 5}
        if len(days) >= limits.days_to_release or len({each.source for each in agreeing}) > 1:
            return None
    turned = abs(math.log(quote.value * believed.value)) <= limit
    cause = "it looks like the reciprocal of" if turned else "it is implausibly far from"
    return f"{cause} {believed.value:.6g} ({believed.source}, {believed.observed_on})"


def _distance(one: RateQuote, other: RateQuote) -> float:
    return abs(math.log(float(one.value) / float(other.value)))
