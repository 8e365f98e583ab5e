"""Of the rows that a metric might be, the one that makes the statement add up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from jarvis_assets.documents.blocks import Row
from jarvis_assets.financials.captions import cleaned
from jarvis_assets.financials.dated import DatedTable

INFERRED = 50
"""The rank of a row that is known by its place rather than its caption."""
UNPROVEN = 200
"""The rank of a row that is taken only if a sum proves it."""
MINORITY = re.compile(r"noncontrolling|minorit(?:yinterest|ies|yshare)|少数股东|非控股|非控制")
TOTAL = re.compile(r"(?:total|合计|总计|总额)?")
_DISCONTINUED = re.compile(r"(?i)discontinu|终止经营")
_AFTER_EXPENSES = re.compile(r"total(?:operating)?expense$|incomebefore(?:income)?tax$")
_SALES = re.compile(r"(?!.*(?:other|interest|financ|cost|gain)).*(?:revenue|sales|turnover|rentalincome).*")
_FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
_MOST_TRIED = 4


@dataclass(frozen=True)
class NamedRow:
    metric: str
    rank: int
    row: Row
    caption: str
    start: int
    """Where the caption starts on the page, which is on an earlier line if it wraps."""


Candidates = dict[str, list[NamedRow]]


def chosen(found: Sequence[NamedRow], table: DatedTable) -> dict[str, NamedRow]:
    candidates: Candidates = defaultdict(list)
    for named in sorted(found, key=lambda named: named.rank):
        if named.metric == "net_profit" and _precedes_expenses(named.row, table):
            continue
        candidates[named.metric].append(named)
    best = {metric: rows[0] for metric, rows in candidates.items() if rows[0].rank < UNPROVEN}
    if table.layout:
        best |= _after_tax(best, table) | _top_line(best, table)
        best |= _shares_of_profit(best, candidates, table) | _cash_flows(candidates, table)
    return best


def has_discontinued(table: DatedTable) -> bool:
    return any(
        _DISCONTINUED.search(" ".join([*(line.text for line in row.above[-2:]), row.caption]))
        and not re.search("(?i)continuing and|持续.{0,6}终止", row.caption)
        and any(cell.value for cell in table.cells(row).values())
        for row in table.rows
    )


def _precedes_expenses(row: Row, table: DatedTable) -> bool:
    """A fund's or a bank's "net income" may be its income before expenses."""
    return (
        cleaned(row.caption) == "netincome"
        and any(_AFTER_EXPENSES.match(cleaned(later.caption)) for later in _after(row, table)[:20])
        and table.rows[0] is not row
    )


def _top_line(best: dict[str, NamedRow], table: DatedTable) -> dict[str, NamedRow]:
    """Whatever it is called, revenue less its cost is the gross profit. Or it is a lone first row of sales."""
    if "revenue" in best or not (table.title and table.title.statement == "income") or len(table.rows) < 3:
        return {}
    if best.keys() >= {"gross_profit", "cost_of_revenue"}:
        gross, cost = best["gross_profit"].row, best["cost_of_revenue"].row
        rows = (
            row
            for row in table.rows[:8]
            for sign in (1, -1)
            if row is not gross and _adds_up(table, gross, [row, cost], [1, sign])
        )
        return next(({"revenue": inferred("revenue", row)} for row in rows), {})
    first, second = (cleaned(row.caption) for row in table.rows[:2])
    lone = _SALES.fullmatch(first) and re.search("cost|expense", second)
    return {"revenue": inferred("revenue", table.rows[0])} if lone else {}


def _after_tax(best: dict[str, NamedRow], table: DatedTable) -> dict[str, NamedRow]:
    """Whatever it is called, profit before tax less the tax is the profit, unless an operation was discontinued."""
    if "pretax_profit" not in best or best.keys() & {"net_profit", "net_income"} or has_discontinued(table):
        return {}
    before = best["pretax_profit"].row
    below = _after(before, table)[:5]
    for tax, row in pairwise(below):
        if re.search("(?i)tax|税", tax.caption) and any(
            _adds_up(table, row, [before, tax], [1, sign]) for sign in (1, -1)
        ):
            return {"net_profit": inferred("net_profit", row)}
    return {}


def _shares_of_profit(best: dict[str, NamedRow], candidates: Candidates, table: DatedTable) -> dict[str, NamedRow]:
    """The parent's share and the minorities' make the whole. Their shares of comprehensive income do not."""
    if "net_profit" not in best:
        return {}
    whole = best["net_profit"].row
    below = _after(whole, table)
    named = {each.row: each for each in candidates["net_income"]}
    minorities = [at for at, row in enumerate(below) if MINORITY.search(cleaned(_with_lead(row)))]
    pairs = [(each.row, below[at]) for each in named.values() for at in minorities]
    if "net_income" not in best:
        pairs += [(below[near], below[at]) for at in minorities for near in (at - 1, at + 1) if 0 <= near < len(below)]
    for owners, others in pairs:
        if owners is not others and any(_adds_up(table, whole, [owners, others], [1, sign]) for sign in (1, -1)):
            return {
                "net_income": named.get(owners) or inferred("net_income", owners),
                "minority_profit": inferred("minority_profit", others),
            }
    return {}


def _with_lead(row: Row) -> str:
    return f"{row.above[-1].text} {row.caption}" if row.above and row.caption[:1].islower() else row.caption


def _cash_flows(candidates: Candidates, table: DatedTable) -> dict[str, NamedRow]:
    """The three flows make the change in cash, with or without the effect of exchange rates."""
    for flows in product(*(candidates[metric][:_MOST_TRIED] for metric in _FLOWS)):
        rows = [named.row for named in flows]
        if any(_adds_up(table, total, parts) for total, parts in _changes_in_cash(rows, table)):
            return {named.metric: named for named in flows}
    return {}


def _changes_in_cash(flows: list[Row], table: DatedTable) -> Iterator[tuple[Row, list[Row]]]:
    below = min((_after(row, table) for row in flows), key=len)[:4]
    for at, total in enumerate(below):
        yield total, flows
        yield total, [*flows, *below[:at]]


def _after(row: Row, table: DatedTable) -> list[Row]:
    return table.rows[table.rows.index(row) + 1 :]


def inferred(metric: str, row: Row, rank: int = INFERRED) -> NamedRow:
    return NamedRow(metric, rank, row, row.caption, row.start)


def _adds_up(table: DatedTable, total: Row, parts: Sequence[Row], signs: Sequence[int] = ()) -> bool:
    """In every period, within rounding."""
    totals, cells = table.cells(total), [table.cells(part) for part in parts]
    terms = list(zip(signs or [1] * len(parts), cells, strict=True))
    return any(cell.value for cell in totals.values()) and all(
        abs(sum(sign * part[column].number for sign, part in terms if column in part) - cell.number)
        <= cell.step * len(parts) / 2
        for column, cell in totals.items()
    )
