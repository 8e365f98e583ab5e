"""The view by page: lines of text, with where each number stands."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from jarvis_assets.core.characters import as_seen
from jarvis_assets.core.records import CELL_SEPARATOR
from jarvis_assets.documents.blocks import Cell
from jarvis_assets.documents.document import Page, Piece, Tag

NARROW_SPACE = "\u202f"
"""Stands inside a number, after its minus sign or between its thousands."""
CURRENCY_SIGN = r"(?:(?:US|HK|NZ|NT|[ACS])?\$|[€£¥￥₹])"
_SIGN_BEFORE = re.compile(rf"\(?(?:{CURRENCY_SIGN}|RMB)\(?|\(")
_OPENS_A_NUMBER = re.compile(r"[\d(.—–−-]|(?<=\()\$")
_ENDS_A_NUMBER = re.compile(r"[\d)*—–−-]")
_SIGNS_AFTER = {")", "%", ")%", "%)"}
_COLUMN_WIDTH = 100
Part = tuple[str, dict[int, int]]
"""A stretch of a PDF's line, and its edges: as on `Page`, but from the stretch's own start."""


def page_of(number: int, lines: Iterable[Sequence[Part]], *, from_ocr: bool = False) -> Page:
    texts: list[str] = []
    edges: dict[int, int] = {}
    length = 0
    for line in lines:
        for text, own in line:
            for end, edge in own.items():
                edges[length + end] = edge
            texts += text, " "
            length += len(text) + 1
        texts[-1] = "\n"
    return Page(number, "".join(texts[:-1]), from_ocr, edges)


def text_pages(text: str) -> tuple[Page, ...]:
    """Plain text is its own view by page. Form feeds part the pages, as in the output of pdftotext."""
    sheets = as_seen(text).rstrip().split("\f")
    return tuple(Page(number, "\n".join(sheet.splitlines()).strip("\n")) for number, sheet in enumerate(sheets, 1))


def pages_of(pieces: Sequence[Piece]) -> tuple[Page, ...]:
    on_page: dict[int, list[Piece]] = defaultdict(list)
    rows: dict[int | None, list[tuple[str, ...]]] = defaultdict(list)
    for piece in pieces:
        on_page[piece.page or max(len(on_page) + piece.opens_page, 1)].append(piece)
        rows[piece.table].append(piece.cells)
    edges = {table: _column_edges(cells) for table, cells in rows.items()}
    return tuple(_page(number, on_page[number], edges) for number in range(1, max(on_page, default=0) + 1))


def _page(number: int, pieces: list[Piece], edges: dict[int | None, list[int]]) -> Page:
    lines, grid, start = [], {}, 0
    tags: list[tuple[int, Tag]] = []
    for piece in pieces:
        placed = zip(piece.cells, edges[piece.table], strict=False)
        if cells := filled(Cell(text=text, edge=edge) for text, edge in placed if text):
            grid[start] = [(cell.text, cell.edge) for cell in cells]
        lines.append(CELL_SEPARATOR.join(cell.text for cell in cells) or " ".join(piece.text.split()))
        tags += ((start, tag) for tag in piece.tags)
        start += len(lines[-1]) + 1
    return Page(number, "\n".join(lines), any(piece.from_ocr for piece in pieces), grid=grid, tags=tuple(tags))


def _column_edges(rows: list[tuple[str, ...]]) -> list[int]:
    """A column of "$" counts with the next, since a number without the sign may span both."""
    edges = [0]
    for column in zip(*rows, strict=False):
        texts = {text.strip() for text in column}
        counts = not any(map(_SIGN_BEFORE.fullmatch, texts)) and texts - _SIGNS_AFTER - {""}
        edges.append(edges[-1] + _COLUMN_WIDTH * bool(counts))
    return edges


def filled(cells: Iterable[Cell]) -> list[Cell]:
    """The cells that hold text, each with its signs: filers give "$" and ")" cells of their own."""
    kept: list[Cell] = []
    for cell in cells:
        cell.text = " ".join(cell.text.split())
        before = kept[-1].text if kept else ""
        if cell.text in _SIGNS_AFTER and _ENDS_A_NUMBER.search(before[-2:]):
            kept[-1].text += cell.text
        elif _SIGN_BEFORE.fullmatch(before) and _OPENS_A_NUMBER.match(before + cell.text, len(before)):
            kept[-1] = Cell(text=before + cell.text, edge=cell.edge)
        elif cell.text:
            kept.append(cell)
    return kept
