"""Which rows of a table are which metrics, given the rows around them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.financials.captions import LONGEST_CAPTION, cleaned, full_caption, metric_named
from jarvis_assets.financials.choosing import INFERRED, MINORITY, TOTAL, UNPROVEN, NamedRow, chosen, inferred
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.per_share import per_share_rows

_OWNERS = re.compile(
    r"(?:本公司|母公司|本行)(?:普通股)?股东|(?:the|ordinary|equity|common|company|parent|group|s)*shareholders(?!.*continu)(?:(?:of|in).*)?"
)
_ATTRIBUTION = re.compile(r"attributable(?:to|asfollows)?$|attributableto[^a-z]|应占|归属于?$")
_NOT_OF_PROFIT = re.compile(
    r"(?<!incomeand)(?<!incomeandtotal)comprehensive|全面|综合|equity|权益|每股|pershare|continu"
)
_OTHER_COMPREHENSIVE = re.compile(r"(?i)other comprehensive|items that")
_ACTIVITY = re.compile(r"(?i)\b(operat|invest|financ)(?:ing|ment|ions)\b(?: activities|:?$)")
_FLOWS = {"operat": "operating_cash_flow", "invest": "investing_cash_flow", "financ": "financing_cash_flow"}
_BANK_REVENUE = re.compile(
    r"total(?:net)?(?:operating)?income(?:netof.*)?|(?:total)?(?:net)?operatingincome(?:before.*(?:expense|impairment|credit).*)?"
)


def named_rows(table: DatedTable) -> dict[str, NamedRow]:
    """For each metric, the row that makes the statement add up, or else the first with its most preferred caption."""
    per_share = list(per_share_rows(table))
    taken = {named.row for named in per_share}
    found = [named for named in _captioned(table) if named.row not in taken]
    found = _with_attribution(_as_a_bank(found, table), table)
    kinds = {named.metric for named in found} | {table.title and table.title.statement}
    found += _activity_totals(table) if kinds & {"cash_flow", "net_change_in_cash"} else ()
    found += _uncaptioned_assets(table) if "balance" in kinds else ()
    return chosen([*per_share, *found], table)


def _captioned(table: HeadedTable) -> Iterator[NamedRow]:
    section = ""
    members: list[Row] = []
    before, comprehensive = None, False
    for row, following in zip(table.rows, [*table.rows[1:], None], strict=True):
        if row.above:
            before = members[-1] if members else None
            section, members = _last_heading(row), []
            comprehensive = comprehensive or any(
                _OTHER_COMPREHENSIVE.match(line.text) for line in row.above[-3:] if before
            )
        named = _attributed(row, section, before) or _section_total(row, section, members, following)
        named = named or _wrapped(row, following)
        if named and not (comprehensive and named.metric in ("income_tax", "pretax_profit", "revenue")):
            yield named
        members.append(row)


def _last_heading(row: Row) -> str:
    last = row.above[-1]
    wraps = len(row.above) > 1 and last.text[:1].islower()
    return f"{row.above[-2].text} {last.text}" if wraps else last.caption or last.text


def _wrapped(row: Row, following: Row | None) -> NamedRow | None:
    """The longest reading wins: 净利润 may be the last line of 扣除非经常性损益后的净利润."""
    for count in range(min(len(row.above), 5), -1, -1):
        lines = row.above[len(row.above) - count :]
        if any(line.text.endswith(":") for line in lines) or (
            count and metric_named(lines[0].text) and metric_named(row.caption)
        ):
            continue
        caption = " ".join([*(line.text for line in lines), row.caption]).strip()
        if count == 0 and row.above and _continues(row.above[-1].text, caption):
            return None
        match = metric_named(caption)
        # A sub-heading over a row of bare numbers is no caption: "Revenues" above the first of its parts.
        if match and not (count and not row.caption and not HAN.search(caption) and count == 1 and len(caption) < 25):
            start = next((line.start for line in lines if line.page is row.page), row.start)
            return NamedRow(match.metric, match.rank, row, caption, start)
    rest = following.above[0].text if following and following.above else ""
    if rest and HAN.search(row.caption + rest) and not metric_named(rest):
        # Numbers stand at mid-height, or a page ends, before the caption does.
        for lead in (row.above[-1].text if row.above else "", ""):
            caption = lead + row.caption + rest
            if (lead or row.caption) and (match := metric_named(caption)):
                return NamedRow(match.metric, match.rank, row, caption, row.start)
    return None


def _continues(before: str, caption: str) -> bool:
    if before.endswith(("的", "持续经营", "其他", "每股")) or before.startswith("扣除非经常"):
        return True
    return caption[:1].islower() and not before.endswith(":")


def _attributed(row: Row, section: str, before: Row | None) -> NamedRow | None:
    """A row such as "Owners of the Company" under "Profit attributable to:". `before` is the row above that heading."""
    heading = cleaned(section[-LONGEST_CAPTION:])
    if not _ATTRIBUTION.search(heading):
        return None
    if _NOT_OF_PROFIT.search(cleaned(before.caption) if before and heading.startswith("attrib") else heading):
        return None
    caption = cleaned(row.caption)
    owners = any(_OWNERS.fullmatch(part) for part in (caption, "".join(HAN.findall(caption))))
    metric = "minority_profit" if MINORITY.search(caption) else "net_income" if owners else None
    return NamedRow(metric, INFERRED, row, f"{section} {row.caption}", row.start) if metric else None


def _section_total(row: Row, section: str, members: list[Row], following: Row | None) -> NamedRow | None:
    """A row with no caption, or just "Total", that adds up those under a sub-heading such as "Revenues"."""
    if not 1 < len(members) < 30 or not TOTAL.fullmatch(cleaned(row.caption)):
        return None
    if following and following.caption.lower().startswith("less"):
        return None
    total = row.amounts[-1]
    if abs(sum(member.amounts[-1].number for member in members) - total.number) > total.step * len(members):
        return None
    match = metric_named(section) or metric_named(
        f"{section.rstrip(':')}总额" if HAN.search(section) else f"total {section}"
    )
    return NamedRow(match.metric, INFERRED, row, section, row.start) if match else None


def _as_a_bank(found: list[NamedRow], table: HeadedTable) -> list[NamedRow]:
    """A bank's "total operating income" is its revenue, as is the "total income" of a fund's revenues."""
    early = {named.metric for named in found if named.row in table.rows[:12]}
    if early & {"revenue", "gross_profit"}:
        return found
    if "net_interest_income" in early:
        totals = [
            row
            for row in table.rows
            if _BANK_REVENUE.fullmatch(cleaned(row.caption)) and "income" in row.caption.lower()
        ]
    else:
        headed = any(line.text.lower().startswith("revenue") for line in table.above[-4:])
        totals = [row for row in table.rows[:12] if headed and cleaned(row.caption) == "totalincome"]
    others = [named for named in found if named.row not in totals]
    return others + [inferred("revenue", row) for row in totals[:1]]


def _activity_totals(table: HeadedTable) -> Iterator[NamedRow]:
    """Rows without a caption under "Operating activities" and its like. The one that ends the section is its total."""
    metric = None
    for row, following in zip(table.rows, [*table.rows[1:], None], strict=True):
        metric = _activity(row) or metric
        if metric and TOTAL.fullmatch(cleaned(row.caption)):
            closes = following and _activity(following) not in (None, metric)
            yield inferred(metric, row, INFERRED if closes else UNPROVEN)


def _activity(row: Row) -> str | None:
    headings = (_ACTIVITY.search(line.text) for line in reversed(row.above[-4:]) if len(line.text) < 70)
    return next((_FLOWS[heading[1].lower()] for heading in headings if heading), None)


def _uncaptioned_assets(table: DatedTable) -> Iterator[NamedRow]:
    """The total that comes before any liability, and that a later row balances."""
    for index, row in enumerate(table.rows):
        if re.search("(?i)liabilit|creditors|payable|负债", " ".join(line.text for line in (*row.above[-2:], row))):
            return
        if index > 1 and TOTAL.fullmatch(cleaned(row.caption)) and (amounts := _amounts(table, row)):
            if any(amounts[0] < each for earlier in table.rows[:index] for each in _amounts(table, earlier)[:1]):
                continue
            for later in table.rows[index + 2 :]:
                if _amounts(table, later) == amounts:
                    yield inferred("total_assets", row)
                    yield inferred("liabilities_and_equity", later)
                    return


def _amounts(table: DatedTable, row: Row) -> list[Decimal]:
    return [cell.number for cell in table.cells(row).values()]


def _with_attribution(found: list[NamedRow], table: HeadedTable) -> list[NamedRow]:
    """Plain "net income" and "shareholders' equity" are the parent's or everyone's, as the minority's row shows."""
    minority = [
        index
        for index, row in enumerate(table.rows)
        if MINORITY.search(caption := cleaned(full_caption(row)[0]))
        and not re.search("including|before|liabilities|^comprehensive|综合收益|全面", caption)
        and any(cell.value for cell in row.amounts)
    ]
    metrics = {named.metric for named in found}
    result = []
    for named in found:
        index, caption = table.rows.index(named.row), cleaned(named.caption)
        if named.metric == "net_profit" and "net_income" not in metrics and minority and index == minority[0] + 1:
            named = replace(named, metric="net_income")
        elif (
            named.metric == "total_equity" and "shareholders" in caption and minority and 0 < minority[-1] - index <= 2
        ):
            named = replace(named, metric="equity")
        elif named.metric == "net_income_common" and minority and "net_income" not in metrics:
            result.append(replace(named, metric="net_income", rank=99))
        result.append(named)
    return result
