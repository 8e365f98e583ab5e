"""Earnings per share: which rows they are, and whether they are printed in cents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.financials.captions import cleaned, full_caption
from jarvis_assets.financials.choosing import TOTAL, NamedRow, has_discontinued
from jarvis_assets.financials.dated import DatedTable

_PER_SHARE = re.compile(
    r"per(?:common|ordinary|equity|basic|diluted|class[a-c]|and|weighted|average|stapled|voting|\d+p)*(?:share|unit|security)"
    r"|每股|^(?:basic|diluted|gaap|statutory|and|total)*eps"
)
_EARNINGS = re.compile(r"income|eps|return|收益|利润")
_SHARE_COUNT = re.compile(
    r"^(?:basic|diluted|and)*(?:weighted|average|shares|numberof|commonshares)|sharesused|股数|股份数"
)
_OTHER_PER_SHARE = re.compile(
    r"dividend|distribution|bookvalue|netasset|adjusted|underlying|headline|normali[sz]ed|nongaap|proforma|^(?:basic|diluted)?core|epra"
    r"|(?:before|excluding|pre)(?:exceptional|amorti|nonrecurring|special|significant|goodwill)|comprehensiveincomeper(?<!andcomprehensiveincomeper)"
    r"|ad[sr]$|perads|perprefer|扣除|扣非|股息|股利(?!润)|净资产|收益率|现金流|最新股本|经调整"
)
_DISCONTINUED = re.compile(r"discontinu|终止经营|beforecumulative")
_CONTINUING = re.compile(r"continuing|持续经营")
_WHOLE = re.compile(
    r"continuing(?:operations)?and.{0,12}discontinued|持续.{0,6}终止|(?:total|all)(?:operations|group)|includingdiscontinued"
)
_BASIC = re.compile(r"basic|undiluted|beforedilution|基本")
_DILUTED = re.compile(r"(?<!un)(?<!before)dilut|稀释|摊薄")
_CENTS = re.compile(
    r"仙|[(币]分\)?|\d分|[¢₵]|(?i:\b(?:(?:euro)?cents?|pence|cps|sen|öre|øre)\b)|\d\)?[pc]\b|\([pc]\)|(?:^| )[pc] [pc]$"
)
_WHOLE_UNITS = re.compile(r"(?i)[$£€] ?\(?\d|\((?:in )?(?:\w{0,3}[$£€]|dollars|euros?|eur|usd|港?元)(?: per share)?\)")
_AVERAGE_SHARES = re.compile(r"(?i)(?:weighted|average).{0,40}(?:shares|number)|加权平均.{0,6}股?数")
PARTIAL = 10
"""The rank of earnings from continuing operations, where there are no others."""
UNSPECIFIED = 20


@dataclass(frozen=True)
class _Context:
    """What the sub-headings and captions so far say of the rows that follow."""

    earnings: bool = False
    kinds: tuple[str, ...] = ()
    part: str = ""
    """continuing, discontinued or, for the whole, empty."""

    def under(self, heading: str) -> "_Context":
        if not (self.earnings or _may_be_per_share(heading)):
            return self
        text = cleaned(heading)
        if _SHARE_COUNT.search(text):
            return _Context()
        if _PER_SHARE.search(text) and "except" not in text.replace("exceptional", ""):
            return _Context(not _OTHER_PER_SHARE.search(text), _kinds(heading), _part(text) or "")
        if _OTHER_PER_SHARE.search(text):
            return _Context()
        part = _part(text)
        return _Context(self.earnings, _kinds(heading) or self.kinds, self.part if part is None else part)


def per_share_rows(table: DatedTable) -> Iterator[NamedRow]:
    """Rows called only "Diluted" or "Net income" take their meaning from the sub-headings above."""
    context = _Context()
    for row in table.rows:
        text, start = _caption(row)
        for line in row.above[-8:]:
            of_caption = line.page is row.page and line.start >= start and not _PER_SHARE.search(cleaned(line.text))
            context = context if of_caption else context.under(line.caption or line.text)
        if not (context.earnings or _may_be_per_share(text)):
            continue
        caption = cleaned(text)
        wrapped = cleaned("".join(line.text for line in row.above[-2:])) if HAN.search(text) or not text else ""
        if _SHARE_COUNT.search(caption) or re.search("扣除|扣非", wrapped):
            context = _Context()
        stated = bool(_PER_SHARE.search(caption) and _EARNINGS.search(caption)) and not _SHARE_COUNT.search(caption)
        is_earnings = (stated or context.earnings) and not _OTHER_PER_SHARE.search(caption + wrapped * stated)
        if not (is_earnings and _is_per_share_sized(row, table)):
            continue
        own = _part(caption)
        summed = bool(TOTAL.fullmatch(caption)) or caption.startswith("total")
        part = own if own is not None else "" if summed or (stated and not context.earnings) else context.part
        if stated or _kinds(text) or _EARNINGS.search(caption) or summed or own is not None:
            kinds = _kinds(text) or (context.kinds if context.earnings else ())
            if not part or (part == "continuing" and not has_discontinued(table)):
                for metric in kinds or ["eps_basic"] * bool(table.title):
                    yield NamedRow(metric, PARTIAL * bool(part) + UNSPECIFIED * (not kinds), row, text, start)
            if stated:
                context = replace(context, earnings=True, kinds=kinds, part=context.part if context.earnings else "")


def _may_be_per_share(text: str) -> bool:
    """Spares most lines the cleaning."""
    return any(map("".join(text.lower().split()).__contains__, ("share", "unit", "security", "eps", "每")))


def _caption(row: Row) -> tuple[str, int]:
    """A narrow Chinese cell may leave nothing of its caption, or only the unit, on the line of the numbers."""
    lines = [line for line in row.above[-3:] if line.page is row.page and len(line.text) < 20]
    if lines and HAN.search(lines[0].text) and len(HAN.findall(row.caption)) < 2:
        return "".join([*(line.text for line in lines), row.caption]), lines[0].start
    return (row.caption, row.start) if HAN.search(row.caption) else full_caption(row)


def _kinds(text: str) -> tuple[str, ...]:
    squeezed = text.lower().replace(" ", "")
    return tuple(metric for metric, word in (("eps_basic", _BASIC), ("eps_diluted", _DILUTED)) if word.search(squeezed))


def _part(text: str) -> str | None:
    if _WHOLE.search(text):
        return ""
    return "discontinued" if _DISCONTINUED.search(text) else "continuing" if _CONTINUING.search(text) else None


def _is_per_share_sized(row: Row, table: DatedTable) -> bool:
    cells = [cell for cell in table.cells(row).values() or row.amounts if cell.value]
    fractional = any(cell.step < 1 for cell in cells)
    whole_cents = not fractional and bool(cells and in_cents(row, table))
    return (fractional or whole_cents) and all(cell.step < 1 or abs(cell.number) < 10_000 for cell in cells)


def in_cents(row: Row, table: HeadedTable) -> bool | None:
    """None if nothing says. By the nearest word on the unit, in the row, just above it or in the heading."""
    at = table.rows.index(row)
    block = [line for each in table.rows[max(0, at - 6) : at + 1] for line in (*each.above[-8:], each)]
    for line in reversed(block):
        if _CENTS.search(re.sub("(?i)per cent", "", line.text)):
            return True
        if _WHOLE_UNITS.search(line.text):
            return False
    return any(_CENTS.search(line.text) and re.search("(?i)per share", line.text) for line in table.head) or None


def share_counts(tables: Sequence[HeadedTable]) -> list[list[Decimal]]:
    """The rows that may be an average number of shares, in whatever unit."""
    return [
        [cell.number for cell in row.amounts if cell.number > 0]
        for table in tables
        for at, row in enumerate(table.rows)
        if any(
            _AVERAGE_SHARES.search(line.text)
            for each in table.rows[max(0, at - 1) : at + 1]
            for line in (*each.above[-2:], each)
        )
    ]
