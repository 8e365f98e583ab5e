"""What a table's rows are called: their labels, their subheadings and the caption above them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from jarvis_assets.core.sentences import sentence_spans
from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.tables.column_words import heading_of
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.documents.tables.headings import is_sentence
from jarvis_assets.financials.captions import full_caption
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.headers import Head, is_chinese_header
from jarvis_assets.verification.periods import When, find_periods
from jarvis_assets.verification.tokens import folded

_CAPTION_LINES = 7


@dataclass(frozen=True)
class NamedRow:
    row: Row
    name: str
    section: str
    when: When | None
    """The period that it or its subheading names, in a table that is dated down the side."""


def under_own_headers(table: HeadedTable) -> list[HeadedTable]:
    """Chinese reports run tables together, with nothing between them but the next one's header."""
    parts = [replace(table, rows=[])]
    for row in table.rows:
        if parts[-1].rows and not table.title and any(is_chinese_header(line.text) for line in row.above):
            parts.append(
                replace(table, heading=heading_of([line.text for line in row.above]), above=row.above, rows=[])
            )
        parts[-1].rows.append(row)
    return parts


def caption_of(table: HeadedTable) -> str:
    """The title and header, from the sentence that introduces the table on."""
    lines = [line.text for line in table.above[-_CAPTION_LINES:]]
    last = max((at for at, text in enumerate(lines) if is_sentence(text) and "□" not in text), default=None)
    if last is None:
        return " ".join(lines)
    start = max((start for start, _ in sentence_spans(lines[last])), default=0)
    return " ".join([lines[last][start:], *lines[last + 1 :]])


def named_rows(table: HeadedTable, heads: Sequence[Head]) -> Iterator[NamedRow]:
    """Each row with its whole label, which may have wrapped, and the subheading that it stands under."""
    section, when = "", None
    for row in table.rows:
        name, start = full_caption(row)
        taken = [line.text for line in row.above if line.page is row.page and line.start >= start]
        if any(re.search(r"20\d\d ?年|^项 ?目|单位:", text) or is_chinese_header(text) for text in taken):
            # It ran on into the header.
            name, start = row.caption, row.start
        above = [line.text for line in row.above if line.page is not row.page or line.start < start]
        is_first = row is table.rows[0]
        if above:
            is_header = re.search(r"20\d\d|\|", above[-1]) or (is_first and _is_header(above[-1], heads))
            section = "" if is_sentence(above[-1]) or is_header else above[-1]
            whens = [found for _, _, found in find_periods(folded(" ".join(above[-2:]))) if found.year]
            when = whens[0] if len(whens) == 1 and not is_first else when
        dates = (
            [found for found in find_periods(folded(name)) if found[2].month]
            if any(head.name for head in heads)
            else []
        )
        if len(dates) == 1:
            yield NamedRow(row, name[: dates[0][0]] + name[dates[0][1] :], section, dates[0][2])
        else:
            yield NamedRow(row, name, section, when)
        # A Chinese line without numbers is more often the start of one row's label than a subheading.
        if name.lower().startswith("total") or (has_han(section) and not re.match(r"分|按|.*:$", section)):
            section = ""


def _is_header(line: str, heads: Sequence[Head]) -> bool:
    names = [head.name for head in heads if head.name]
    return (has_han(line) and " " in line) or any(line in name or name in line for name in names)
