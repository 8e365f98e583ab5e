"""The scale and the unit of a table's cell, which its row or its column may set apart from the table's."""

import re
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT
from jarvis_assets.documents.blocks import Amount
from jarvis_assets.documents.tables.amounts import POWERS
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.documents.tables.headings import currency_of, power_of
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.periods import Span
from jarvis_assets.verification.rows import NamedRow, caption_of
from jarvis_assets.verification.series import Entry

_UNSCALED = re.compile(r"(?i)per (?:\w+ ){0,2}(?:share|unit)|price|每股|人数|数量|number of|%|\brat(?:e|io)\b|率|比例")
_SHARES = re.compile(r"(?i)(?<!of )(?<!of own )\b(?:shares|units|employees)\W*(?:outstanding|$)")
_PER_SHARE = re.compile(r"(?i)(?<!except )(?<!except for )(?<!and )\bper (?:\w+ ){0,2}share|每股")
_RATE = re.compile(r"(?i)%|率|比例|\b(?:margin|ratio|rate|yield|return on)\b")
_CENTS = re.compile(r"(?i)\bcents\b|\bpence\b|\((?:p|c|cps)\)|仙")
_COUNTED = re.compile(r"(?:\(|单位:)(百万|[千万亿])?(?![美港]?元|[百千万亿])[\u4e00-\u9fff]{1,4}(?:\)|$| )")
_LARGEST_RATE = 1000


def entry_of(
    company: Company, table: HeadedTable, named: NamedRow, cell: Amount, span: Span, column: str = ""
) -> Entry:
    name = f"{named.name} {column}"
    is_small = abs(cell.number) < _LARGEST_RATE and (cell.step < 1 or "%" in name)
    if cell.percent or (is_small and _RATE.search(name)) or "(%)" in name:
        return Entry(cell.number, PERCENT, cell.step, span, printed=cell.number)
    power, currency = power_of(name), currency_of(name, company.dollar)
    is_per_share = bool(_PER_SHARE.search(f"{named.section} {name}")) and is_small
    counted = _COUNTED.search(name) or (None if table.power else _COUNTED.search(caption_of(table)[-200:]))
    is_count = "元" not in name and bool(counted or (_UNSCALED.search(name) and not is_per_share))
    if _CENTS.search(f"{named.section} {name}" if is_per_share else name):
        power = -2
    elif power is None and (counted or is_count or is_per_share):
        power = POWERS.get(counted[1], 0) if counted else 0
    scale = Decimal(1).scaleb(power if power is not None else table.power or 0)
    currency = currency or currency_of(named.row.text, company.dollar) or (None if is_count else table.currency)
    is_money = (currency or (not is_count and (table.power is not None or is_per_share))) and not _SHARES.search(name)
    unit = (currency or company.currency) if is_money else None
    unknown = power is None and table.power is None
    return Entry(cell.number * scale, unit, cell.step * scale, span, printed=cell.number, unit_unknown=unknown)
