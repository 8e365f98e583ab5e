"""Every table cell whose period is known, found by the words of its row, subheading and caption."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT, plain_number
from jarvis_assets.documents.pages_records import PagedDocument
from jarvis_assets.financials.filing import calendar_of
from jarvis_assets.financials.headings import currency_of, is_sentence, power_of
from jarvis_assets.financials.lines import lines_of
from jarvis_assets.financials.records import Scope
from jarvis_assets.financials.tables import Row, Table, tables_of
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.clauses import Subject, listed_words, words_of
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.figures import period_label
from jarvis_assets.verification.periods import When
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.tokens import SIGNS, Kind, Lexicon, stems
from jarvis_assets.verification.values import Value

_ASIDE = re.compile(
    r"\([^()]*\)|[,—–-] ?net\b.*|\bnet of\b.*|,? (?:including|less) .*"
    r"|^[一二三四五六七八九十\d]{1,2}[、.]|^(?:其中|加|减):",
    re.I,
)
_UNSCALED = re.compile(
    r"(?i)per (?:\w+ ){0,2}(?:share|unit)|price|每股|\(人\)|人数|数量|number of|%|\brat(?:e|io)\b|率|比例"
)
_CAPTION_LINES = 7


@dataclass(frozen=True)
class _Entry:
    table: Table
    row: Row
    file: str
    name: str
    label: frozenset[str]
    section: frozenset[str]
    """The words of its subheading and of the asides in its label."""
    caption: frozenset[str]


class CellBook:
    """The tables of one company's files."""

    def __init__(self, company: Company, documents: Sequence[PagedDocument], lexicon: Lexicon) -> None:
        self._company = company
        self._lexicon = lexicon
        self._by_word: dict[str, list[_Entry]] = defaultdict(list)
        for document in documents:
            tables = tables_of(lines_of(document))
            calendar = calendar_of(document, tables)
            for table in tables if calendar else ():
                table.lay_out(calendar)
                for entry in self._entries(table, document.name) if table.layout else ():
                    self._by_word[min(entry.label)].append(entry)

    def values(self, subject: Subject, when: When) -> list[Value]:
        """From the rows that say no more than the subject and, with what stands above them, no less."""
        wanted = subject.words - listed_words("optional")
        found = [
            (entry, value)
            for word in sorted(subject.words)
            for entry in self._by_word.get(word, ())
            if entry.label <= subject.words and _accounts_for(entry, wanted - entry.label)
            for value in self._values(entry, subject, when)
        ]
        if subject.metrics:
            # Segments repeat the statements' labels, so a bare name is safe only there or where all tables agree.
            found = [(entry, value) for entry, value in found if entry.table.title] or found
            if len({(abs(value.amount), value.span) for _, value in found}) > len({value.span for _, value in found}):
                return []
        return [replace(value, firm=value.firm and wanted <= entry.label | entry.section) for entry, value in found]

    def _entries(self, table: Table, file: str) -> Iterator[_Entry]:
        lead = [line.text for line in table.above[-_CAPTION_LINES:]]
        sentences = [at for at, text in enumerate(lead) if is_sentence(text)]
        if sentences:
            lead = [
                re.split(r"(?<=[.。]) ?(?=[A-Z\u4e00-\u9fff])", lead[sentences[-1]])[-1],
                *lead[sentences[-1] + 1 :],
            ]
        caption, section = self._words(" ".join(lead)), ""
        for row in table.rows:
            above = [line.text for line in row.above]
            name = row.caption
            while above and len(name) < 120 and (name[:1].islower() or not name or (has_han(name) and not row.caption)):
                if name and not name[:1].islower() and (above[-1].endswith(":") or row is table.rows[0]):
                    break
                name = f"{above.pop()} {name}".strip()
            if above:
                section = "" if is_sentence(above[-1]) or re.search(r"20\d\d", above[-1]) else above[-1]
            plain_name = _ASIDE.sub(" ", name)
            label = self._words(plain_name) or self._words(_ASIDE.sub(" ", section))
            asides = self._words(" ".join(_ASIDE.findall(name))) | set(stems(name))
            if label and not any(token.kind in SIGNS for token in self._lexicon.label(plain_name)[:1]):
                yield _Entry(table, row, file, name or section, label, self._words(section) | asides, caption)
            if name.lower().startswith("total"):
                section = ""

    def _words(self, text: str) -> frozenset[str]:
        return words_of([token for token in self._lexicon.label(text) if token.kind != Kind.COMPANY])

    def _values(self, entry: _Entry, subject: Subject, when: When) -> Iterator[Value]:
        table, row = entry.table, entry.row
        for column, cell in table.cells(row).items():
            scope = column.scope or (table.title.scope if table.title else None)
            is_balance = bool(table.title and table.title.statement == "balance")
            span = self._company.span(column.end, 0 if is_balance else column.months)
            if cell.value is None or (scope == Scope.PARENT) != subject.parent or not when.covers(span):
                continue
            is_rate = cell.percent or bool(re.search(r"\(%\)", entry.name))
            own_power = power_of(entry.name)
            unscaled = is_rate or _UNSCALED.search(entry.name) or "#eps_diluted" in entry.section
            scale = 10 ** (own_power if own_power is not None else 0 if unscaled else table.power or 0)
            unit = PERCENT if is_rate else currency_of(row.line.text) or (None if unscaled else table.currency)
            proof = Proof(
                file=entry.file,
                page=row.page.number,
                quote=row.page.text[row.line.start : row.end],
                value=plain_number(cell.value * scale),
                unit=unit,
                period=period_label(span),
                from_ocr=row.page.from_ocr,
            )
            yield Value(
                _signed(cell.value, entry, subject) * scale,
                unit,
                inputs=((entry.name, proof),),
                error=cell.step * scale / 2,
                span=span,
                series=id(row),
                firm=not row.page.from_ocr,
                superseded=column.restated is False,
                printed=cell.value,
            )


def _accounts_for(entry: _Entry, rest: frozenset[str]) -> bool:
    """A caption cannot lend a metric to a row that stands under another."""
    from_caption = rest - entry.section
    if any(word[0] == "#" for word in from_caption) and any(word[0] == "#" for word in entry.section | entry.label):
        return False
    return from_caption <= entry.caption


def _signed(value: Decimal, entry: _Entry, subject: Subject) -> Decimal:
    """As the subject counts it: a loss or a cost of 5 is 5, however the table prints it."""
    words = set(stems(entry.name))
    either_sign = words & listed_words("positive")
    if subject.negative and either_sign:
        return -value
    if words & listed_words("negative") and not either_sign:
        return -abs(value) if subject.metrics and not subject.negative else abs(value)
    if subject.negative and subject.metrics:
        return -value
    return abs(value) if words & listed_words("unsigned") and not either_sign else value
