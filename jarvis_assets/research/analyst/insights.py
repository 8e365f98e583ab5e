"""Runs the analyst's rules over one company's filings, most important first."""

from collections.abc import Callable, Iterator
from itertools import islice

from jarvis_assets.research.analyst import banks, cash, disclosures, growth, profit
from jarvis_assets.research.analyst.books import Books
from jarvis_assets.research.analyst.rulebook import bar
from jarvis_assets.research.filings import Filings
from jarvis_assets.research.records import Insight

Rule = Callable[[Books], Iterator[Insight]]

RULES: tuple[Rule, ...] = (
    growth.revenue,
    profit.net_income,
    disclosures.warnings,
    growth.revenue_drivers,
    banks.interest_income,
    banks.provisions,
    profit.profit_bridge,
    cash.cash_against_profit,
    profit.margins,
    profit.segment_profit,
    profit.one_offs,
    profit.outside_operations,
    profit.tax,
    banks.asset_quality,
    banks.fee_income,
    banks.funding_and_capital,
    cash.runway,
    cash.working_capital,
    cash.use_of_cash,
    cash.dividend_cover,
    cash.source_of_cash,
    cash.leverage,
    cash.goodwill,
    cash.concentration,
    disclosures.outlook,
)


def analyse(filings: Filings) -> list[Insight]:
    books = Books.of(filings)
    if books is None:
        return []
    insights = [insight for rule in RULES for insight in rule(books) if insight.citations]
    insights += islice(_new(profit.expenses(books), insights), bar("most_expenses"))
    insights += islice(_new(disclosures.traps(books), insights), bar("most_traps"))
    lacking = bar("explanations") - sum(insight.explains_cause for insight in insights)
    return insights + list(islice(_new(disclosures.further_reasons(books), insights), max(lacking, 0)))


def _new(candidates: Iterator[Insight], made: list[Insight]) -> Iterator[Insight]:
    """Those that quote a passage not yet quoted, on a metric and a trap not yet covered."""
    cited = {(citation.chunk_id, citation.end) for insight in made for citation in insight.citations}
    covered = {key for insight in made for key in (*insight.metrics, insight.trap)} - {None}
    for candidate in candidates:
        quote = (candidate.citations[-1].chunk_id, candidate.citations[-1].end)
        if quote not in cited and not covered & {*candidate.metrics, candidate.trap}:
            cited.add(quote)
            yield candidate
