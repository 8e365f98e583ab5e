"""What each table is, whose it is, and how far it is trusted."""

import re
from dataclasses import dataclass, field, replace
from enum import IntEnum

from jarvis_assets.documents.blocks import Amount
from jarvis_assets.documents.document import Page
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.documents.tables.headed import Scope, Statement, Title
from jarvis_assets.documents.tables.headings import title_of
from jarvis_assets.financials.captions import cleaned
from jarvis_assets.financials.choosing import MINORITY, NamedRow
from jarvis_assets.financials.columns import Column
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.naming import named_rows
from jarvis_assets.financials.records import Figure

# An untitled table is a statement if it has one metric of each group.
_SIGNATURES: dict[Statement, tuple[set[str], ...]] = {
    "income": (
        {"net_profit", "net_income"},
        {"pretax_profit", "operating_profit", "income_tax"},
        {"eps_basic", "eps_diluted", "income_tax"},
    ),
    "balance": (
        {"total_assets"},
        {"liabilities_and_equity", "total_liabilities"},
        {"cash", "current_assets", "loans", "minority_interests"},
    ),
    "cash_flow": ({"operating_cash_flow"}, {"financing_cash_flow"}, {"investing_cash_flow", "net_change_in_cash"}),
}
_SUMMARY = re.compile(
    r"主要会计数据|主要财务(?:数据|指标)|财务(?:摘要|概要)|关键指标|(?i:selected (?:consolidated )?financial data"
    r"|financial highlights)"
)
_SOMEONE_ELSE = re.compile(
    r"(?i:parent (?:company|only|entity)|guarantor|deed of cross|closed group|pro forma|summari[sz]ed|investees?\b"
    r"|as a percentage of|non-gaap|\bVIEs?\b|\bsubsidiary\b)|子公司|联营|合营"
)
_PLANNED = re.compile(
    r"(?i)(?!.*(?:实际|actual|\|)).{0,30}(?:(?:预算|预测)(?:利润)?表?|\b(?:budget|forecast)(?: 20\d\d)?)"
)
_IN_THE_NOTES = re.compile(r"(?im)^notes to (?:and forming part of )?(?:the )?[a-z ]{0,30}(?:statements|accounts)")
_REFERS_TO_NOTES = re.compile(r"(?i)accompanying\s+notes|integral\s+part|see\s+notes|notes[^.]{0,40}form\s+part")
_SHARED = re.compile(r"(?is)attributable to.{0,200}(?:non.?controlling|minorit)")
NEIGHBOURING_PAGES = 6
ASSUMED = 100
"""The rank of the whole as the parent's share, where no minority is in sight."""


class Standing(IntEnum):
    """How far a table is trusted, best first."""

    CONSOLIDATED = 0
    TITLED = 1
    RECOGNIZED = 2
    SUMMARY = 3
    OTHER = 4


@dataclass
class Reading:
    table: DatedTable
    standing: Standing
    statement: Statement | None
    rows: dict[str, NamedRow]
    figures: list[Figure] = field(default_factory=list)
    primary: bool = False
    """It refers to notes and stands with statements of other kinds, as no summary or subsidiary's statement does."""

    @property
    def page(self) -> int:
        return self.table.rows[0].page.number

    @property
    def of_parent(self) -> bool:
        return bool(self.table.title and self.table.title.scope is Scope.PARENT)

    def cells(self, metric: str) -> dict[Column, Amount]:
        return self.table.cells(self.rows[metric].row)


def readings_of(tables: list[DatedTable]) -> list[Reading]:
    dated = (one for one in tables if one.layout or one.title or (len(one.rows) > 8 and one.heading.names_periods))
    readings = list(filter(None, map(classify, dated)))
    statements = [reading for reading in readings if reading.standing <= Standing.RECOGNIZED]
    for reading in statements:
        beside = [other for other in statements if abs(other.page - reading.page) <= NEIGHBOURING_PAGES]
        page = reading.table.rows[0].page
        cites_notes = "note" in reading.table.heading.kinds or _REFERS_TO_NOTES.search(reading.table.rows[-1].page.text)
        reading.primary = bool(cites_notes) and not _is_note(page) and len({other.statement for other in beside}) > 1
        _assume_no_minority(reading, beside)
    return readings


def classify(table: DatedTable) -> Reading | None:
    """What kind of table it is, or None if it names no metric or holds only plans."""
    rows = named_rows(table)
    if not rows or any(_PLANNED.fullmatch(line.text) for line in table.above[-6:]):
        return None
    foreign = _SOMEONE_ELSE.search(
        " ".join(line.text for line in table.above[-7:] if len(line.text) < 170 and not line.text[-1].isdigit())
    )
    fitting = [name for name, groups in _SIGNATURES.items() if all(group & rows.keys() for group in groups)]
    page = table.rows[0].page
    untitled = len(fitting) == 1 and not (table.title and table.title.statement in fitting)
    if untitled and not foreign and (on_page := _title_on_page(page, fitting[0])):
        table.entitle(on_page)
        rows = named_rows(table)
    if (title := table.title) and _earns_title(table, title, rows, fitting):
        if foreign and title.scope is None and re.search("(?i)parent", foreign[0]):
            table.title = Title(title.statement, Scope.PARENT)
        return Reading(table, Standing.CONSOLIDATED if title.scope else Standing.TITLED, title.statement, rows)
    if title and title.scope is Scope.PARENT:
        return None
    summary = _SUMMARY.search(" ".join(line.text[-200:] for line in (*table.lead_in[-16:], *table.above[-16:])))
    if fitting and not (foreign or summary or _is_note(page)) and (len(fitting) == 1 or page.number == 1):
        table.entitle(Title(fitting[0], None))
        return Reading(table, Standing.RECOGNIZED, fitting[0] if len(fitting) == 1 else None, named_rows(table))
    table.title = None
    return Reading(table, Standing.SUMMARY if summary else Standing.OTHER, None, rows)


def _is_note(page: Page) -> bool:
    return len(page.text) < 20_000 and bool(_IN_THE_NOTES.search(page.text[:300]))


def _title_on_page(page: Page, statement: Statement) -> Title | None:
    """A designed page may draw its title after the table."""
    lines = folded(page.text).split("\n") if page.edges or page.grid else ()
    titles = {title for line in lines if (title := title_of(line)) and title.statement == statement}
    return titles.pop() if len(titles) == 1 else None


def _earns_title(table: DatedTable, title: Title, rows: dict[str, NamedRow], fitting: list[Statement]) -> bool:
    """Notes and segment tables borrow the statements' names. A statement's second page may hold a single metric."""
    own = [name for name in rows if catalogue().metrics[name].statement == title.statement]
    noted = "note" in table.heading.kinds
    if title.scope is None and not noted:
        return title.statement in fitting or len(own) >= 5
    closing = ("cash_flow", "_diluted", "_basic", "_and_equity", "in_cash", "minority_profit", *("net_profit",) * noted)
    return len(own) >= 3 or any(name.endswith(closing) for name in own)


def _assume_no_minority(reading: Reading, beside: list[Reading]) -> None:
    """The shares of profit may instead be printed in the next statement, that of comprehensive income."""
    pieces = [
        other
        for other in beside
        if (other.statement, other.of_parent) == (reading.statement, reading.of_parent)
        and (other is reading or other.page - reading.page == 1)
    ]
    rows = (row for piece in pieces for row in piece.table.rows)
    if any(MINORITY.search(cleaned(row.caption)) and any(cell.value for cell in row.amounts) for row in rows):
        return
    owned = [other for other in beside if "minority_interests" in other.rows and other.of_parent == reading.of_parent]
    if reading.statement == "income" and any(
        cell.value for other in owned for cell in other.rows["minority_interests"].row.amounts
    ):
        last = reading.table.rows[-1]
        if _SHARED.search(last.page.text, last.start, last.end + 1000):
            return
    for whole, share in (("net_profit", "net_income"), ("net_income_common", "net_income"), ("total_equity", "equity")):
        if whole in reading.rows:
            reading.rows.setdefault(share, replace(reading.rows[whole], metric=share, rank=ASSUMED))
