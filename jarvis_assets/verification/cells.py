"""Every table cell whose period is known, as series named by row, column, subheading and caption."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from jarvis_assets.core.quantities import PERCENT
from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.finding import tables_of
from jarvis_assets.documents.tables.headed import HeadedTable, Scope
from jarvis_assets.documents.tables.lines import lines_of
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.filing import calendar_of
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.amounts import entry_of
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.headers import Head, heads_of
from jarvis_assets.verification.lexicon import Lexicon
from jarvis_assets.verification.periods import When, find_periods
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.rows import NamedRow, caption_of, named_rows, under_own_headers
from jarvis_assets.verification.series import Aspect, Entry, Series, Standing
from jarvis_assets.verification.subjects import names_metric, spelled_words, words_of
from jarvis_assets.verification.tokens import SIGNS, folded
from jarvis_assets.verification.values import POINTS

_ASIDE = re.compile(
    r"\((?!(?:loss|gain|profit|income)e?s?\))[^()]*\)|[,—–-] ?net\b.*|\bnet of\b.*|,? less .*"
    r"|^[一二三四五六七八九十\d]{1,2}[、.]|^(?:其中|加|减):|(?<=[a-z]{3})\d\b|[¹²³⁴⁵⁶]"
    r"|(?: [A-Z]\d\d?(?:\.\d)?| \d\d?[.,]\d\d?) ?(?:\(\w\))?$",
    re.I,
)


_OF_THE_ROW_ABOVE = re.compile(r"(?i)\W?(?:as )?(?:an? )?(?:%|percent(?:age)?) of |占")
_SMALL_WORD = re.compile(r" [a-z]")


_PARENT_NOTES = re.compile(r"母公司(?:财务|会计)报表.{0,6}注释$")


class TableReader:
    """Reads the tables of one company's file."""

    def __init__(self, company: Company, document: Document, lexicon: Lexicon) -> None:
        self._company, self._document, self._lexicon = company, document, lexicon
        self._tables = tables_of(lines_of(document), company.dollar)
        self.usual_power = next((table.power for table in self._tables if table.title and table.power), 0)
        self.segment_names: list[str] = []
        """The columns beside a total in a table of revenue."""

    def series(self) -> Iterator[Series]:
        calendar = calendar_of(self._document, self._tables)
        is_parents = False
        for table in self._tables if calendar else ():
            assert calendar
            above = [line.text for line in table.above]
            is_parents = any(map(_PARENT_NOTES.search, above)) or (is_parents and "补充资料" not in "".join(above))
            parent = is_parents or bool(table.title and table.title.scope == Scope.PARENT)
            for part in under_own_headers(table):
                yield from self._series(DatedTable(part, calendar), parent=parent)

    def _series(self, table: DatedTable, *, parent: bool) -> Iterator[Series]:
        by_period = table.layout is not None and len(table.layout.columns) > 1
        has_more = table.layout is not None and table.layout.width > len(table.layout.columns) and not table.title
        wants_heads = not by_period or (has_more and not caption_of(table).isascii())
        heads, width = heads_of(table, self._is_name) if wants_heads else ([], 0)
        caption = self._words(caption_of(table)) - self._words(" ".join(head.name for head in heads))
        is_statement = (
            table.title is not None
            and table.title.statement in ("income", "balance")
            and not any(head.name for head in heads)
        )
        last = frozenset[str]()
        for named in named_rows(table, heads):
            row, name, section = named.row, named.name, named.section
            bare = _ASIDE.sub(" ", name)
            if any(token.kind in SIGNS for token in self._lexicon.label(bare)[:2]):
                continue  # "Net increase in deposits" is not the deposits.
            own, whole = self._label(bare, section), frozenset[str]()
            if _OF_THE_ROW_ABOVE.match(name):
                own, whole = last, own
            last = own
            if table.title and table.title.statement == "cash_flow" and _only_reconciles(own, name):
                continue
            if "#revenue" in own and heads and not self._words(heads[-1].name):
                self.segment_names += [head.name for head in heads]
            columns = self._by_head(table, named, heads, width) if heads else {"": self._by_period(table, named)}
            for column, entries in columns.items():
                label = own | (self._words(column) - {"share"}) or self._words(_ASIDE.sub(" ", section))
                if _OF_THE_ROW_ABOVE.match(name):
                    entries = [replace(each, aspect=Aspect.SHARE) for each in entries if each.aspect == Aspect.LEVEL]
                if label and entries:
                    yield Series(
                        name=", ".join(filter(None, (section.strip(":$£€ "), name.rstrip(". "), column.strip()))),
                        label=label,
                        entries=[replace(entry, parent=True) for entry in entries] if parent else entries,
                        place=self._place(row),
                        key=(self._document.name, own, section, column) if heads else id(row),
                        standing=Standing.STATEMENT if is_statement else Standing.TABLE,
                        section=self._words(f"{section} {' '.join(_ASIDE.findall(name))}"),
                        whole=whole,
                        spelled=frozenset() if column or whole else spelled_words(bare),
                        caption=caption,
                        family=(id(table), column),
                        signed_by=f"{name if own else section} {column}",
                    )

    def _place(self, row: Row) -> Proof:
        quote = row.page.text[row.start : row.end]
        return Proof(file=self._document.name, page=row.page.number, quote=quote, from_ocr=row.page.from_ocr)

    def _by_head(
        self, table: HeadedTable, named: NamedRow, heads: Sequence[Head], width: int
    ) -> dict[str, list[Entry]]:
        columns: dict[str, list[Entry]] = defaultdict(list)
        whens = {when for _, _, when in find_periods(folded(caption_of(table))) if when.year}
        understood = whens.pop() if len(whens) == 1 else None
        cells = named.row.amounts
        # A Chinese row's last cell, a change in points on several lines, is not always read with it.
        ends_in_change = has_han(named.name) and heads[-1].aspect == Aspect.CHANGE
        is_full = len(cells) == width or (ends_in_change and abs(len(cells) - width) == 1 and width > 4)
        for head in heads[: len(cells)] if is_full else ():
            when = (head.name and named.when) or head.when or understood or When(years_back=0)
            cell, span = cells[head.index], self._company.span_of(when.seen_from(self._company.now))
            if not span or cell.value is None:
                continue
            entry = entry_of(self._company, table, named, cell, span, head.name)
            if head.aspect == Aspect.CHANGE and entry.unit == PERCENT:
                base = self._company.span_of(When(years_back=1).seen_from(when.seen_from(self._company.now)))
                entry = replace(entry, base=base, unit=POINTS if "率" in head.name + named.name else PERCENT)
            elif head.aspect != Aspect.LEVEL and entry.unit != PERCENT:
                continue
            is_undated = not has_han(named.name) and not (named.when or head.when or understood)
            name = "" if head.aspect == Aspect.SHARE and not self._words(head.name) else _ASIDE.sub("", head.name)
            columns[name].append(
                replace(entry, aspect=head.aspect, assumed=head.assumed or is_undated or len(cells) < width)
            )
        return columns

    def _by_period(self, table: DatedTable, named: NamedRow) -> list[Entry]:
        if not table.layout:
            return self._listed(table, named)
        is_balance = table.title is not None and table.title.statement == "balance"
        entries = []
        for column, cell in table.cells(named.row).items():
            if cell.value is not None:
                span = self._company.span(column.end, 0 if is_balance else column.months)
                entry = entry_of(self._company, table, named, cell, span)
                entries.append(replace(entry, parent=column.scope == Scope.PARENT, superseded=column.restated is False))
        change = table.placed(named.row).get(table.layout.growth) if table.layout.growth else None
        if change and len(entries) == 2 and _is_growth(change, *entries):
            growth = abs(change.number).copy_sign(abs(entries[0].amount) - abs(entries[1].amount))
            entries.append(Entry(growth, PERCENT, change.step, entries[0].span, Aspect.CHANGE, entries[1].span))
        return entries

    def _listed(self, table: DatedTable, named: NamedRow) -> list[Entry]:
        """A list of single values is of the period that its caption names, or else of the filing's own."""
        if len(named.row.amounts) != 1 or any(len(other.amounts) > 1 for other in table.rows[:3]):
            return []
        whens = {when for _, _, when in find_periods(folded(caption_of(table))) if when.year} or {self._company.now}
        span = self._company.span_of(whens.pop()) if len(whens) == 1 else None
        cell, column = named.row.amounts[0], PERCENT if "% of" in caption_of(table) else ""
        return [replace(entry_of(self._company, table, named, cell, span, column), assumed=True)] if span else []

    @cached_property
    def _prose(self) -> str:
        lines = (line for page in self._document.pages for line in page.text.split("\n"))
        return " ".join(line for line in lines if len(_SMALL_WORD.findall(line)) > 3).lower()

    def _is_name(self, words: str) -> bool:
        return not words.lower().endswith("total") and words.lower() in self._prose

    def _label(self, name: str, section: str) -> frozenset[str]:
        """A row such as "Diluted" may name a metric only together with its subheading."""
        own, heading = self._words(name), _ASIDE.sub(" ", section).strip(": ")
        joined = (self._words(text) for text in (f"{name} {heading}", f"{heading} {name}") if heading and own)
        return next((words for words in joined if len(words) == 1 and names_metric(words)), own)

    def _words(self, text: str) -> frozenset[str]:
        return words_of(self._lexicon.label(text))


def _only_reconciles(label: frozenset[str], name: str) -> bool:
    """Among cash flows, "Inventories" is their movement, and a gain has the opposite sign."""
    metrics = [catalogue().metrics.get(word[1:]) for word in label if word[0] == "#"]
    is_balance = len(label) == 1 and any(metric and metric.instant for metric in metrics) and label != {"#cash"}
    return is_balance or "gain" in name.lower()


def _is_growth(change: Amount, current: Entry, base: Entry) -> bool:
    """The column of changes may hold differences, or growth in constant currency."""
    if current.amount * base.amount <= 0 or current.unit == PERCENT or current.span.end <= base.span.end:
        return False
    computed = abs(current.amount / base.amount - 1) * 100
    return abs(computed - abs(change.number)) <= change.step + 100 * (current.step + base.step) / abs(base.amount)
