"""A document saved as a sheet: its rows of one cell are headings and clauses, and its tables stand between them."""

import re
from collections.abc import Iterator
from itertools import groupby

from jarvis_assets.core.characters import as_seen
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Row, Table
from jarvis_assets.documents.plain_text import with_tables
from jarvis_assets.documents.structure.markers import DIVISIONS, marker_of
from jarvis_assets.documents.unseen import STRUCK_SIGN

_SENTENCE = re.compile("[。；]$")
_PROSE_SHARE = 0.2


def as_document(sheet: Table) -> list[Block]:
    """A sheet of figures or of goods stays one table, with the titles and labels among its rows."""
    texts = [[text for cell in row.cells if (text := _text(cell))] for row in sheet.rows]
    filled = list(filter(None, texts))
    if all(len(row) == 1 or (len(row) == 2 and row[0].isdecimal()) for row in filled[1:]):
        numbered = any(len(row) == 2 and _is_chapter(row[1]) for row in filled)
        filled = [row[-1:] for row in filled] if numbered else filled
    else:
        numbered = False
    sentences = sum(len(row) == 1 and bool(_SENTENCE.search(row[0])) for row in filled)
    if sentences <= _PROSE_SHARE * len(filled) and not any(_is_chapter(row[0]) for row in filled):
        return [sheet]
    for number, row in enumerate(sheet.rows, 1):
        for paragraph in _paragraphs(row.cells):
            paragraph.sheet_row = number
    rows = [row.cells[-1 if numbered and len(own) > 1 else 0 :] for row, own in zip(sheet.rows, texts, strict=True)]
    return list(_blocks(list(_chapters_apart(rows))))


def _paragraphs(row: list[Cell]) -> list[Paragraph]:
    return [block for cell in row for block in cell.blocks if isinstance(block, Paragraph)]


def _text(cell: Cell) -> str:
    text = "\n".join(paragraph.text for paragraph in _paragraphs([cell]))
    return as_seen(text).replace(STRUCK_SIGN, "") if text else ""


def _is_chapter(text: str) -> bool:
    return text.startswith("第") and (marker := marker_of(text)) is not None and marker.scheme in DIVISIONS


def _chapters_apart(rows: list[list[Cell]]) -> Iterator[list[Cell]]:
    """A first column that names each row's chapter gives the headings."""
    chapter = ""
    for row in rows:
        if row and any(cell.blocks for cell in row[1:]) and _is_chapter(title := _text(row[0]) or chapter):
            if title != chapter:
                yield row[:1]
            chapter, row = title, row[1:]
        elif row and row[0].blocks:
            chapter = ""
        yield row


def _blocks(rows: list[list[Cell]]) -> Iterator[Block]:
    spans = [[column for column, cell in enumerate(row) if cell.blocks or cell.merged_above] for row in rows]
    kinds: list[bool | None] = []
    left = 0
    for index, span in enumerate(spans):
        in_table = bool(kinds and kinds[-1])
        if len(span) == 1 and in_table:
            following = spans[index + 1] if index + 1 < len(spans) else []
            text = _text(rows[index][span[0]])
            is_label = following[1:] and following[-1] == spans[index - 1][-1] and not marker_of(text)
            kinds.append(span[0] > left or bool(is_label))
        else:
            kinds.append(len(span) > 1 if span else None)
            left = min(span[:1] + [left] * in_table, default=0)
    for tabular, group in groupby(zip(kinds, rows, spans, strict=True), lambda each: each[0]):
        _, run, used = zip(*group, strict=True)
        if tabular:
            first, last = min(span[0] for span in used), max(span[-1] for span in used)
            yield Table([Row(row[first : last + 1]) for row in run])
        else:
            yield from with_tables(paragraph for row in run for paragraph in _paragraphs(row))
