"""Blocks to a flat run of paragraphs and table rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from jarvis_assets.core.records import CELL_SEPARATOR, ChunkKind
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Table, Unread
from jarvis_assets.documents.document import Piece

LONG_CELL = 2000
"""Characters past which a cell of several paragraphs is a section of the document and not one entry of a table."""
_WRAPPER_PARAGRAPHS = 6
_LABEL_LENGTH = 30


@dataclass(frozen=True, slots=True)
class Frame:
    """The table row that a paragraph or an inner table was taken out of."""

    table: int
    row: int
    label: str


@dataclass(slots=True)
class Line:
    piece: Piece
    paragraphs: list[tuple[int, Paragraph]] = field(default_factory=list)
    """Each with its offset in the piece's text."""
    frames: tuple[Frame, ...] = ()
    sheet: bool = False


def flatten(blocks: Iterable[Block], read_picture: Callable[[Picture], list[Block]]) -> Iterator[Line | Unread]:
    return _Flattening(read_picture).blocks(blocks, ())


class _Flattening:
    def __init__(self, read_picture: Callable[[Picture], list[Block]]) -> None:
        self._read_picture = read_picture
        self._table_numbers = count(1)

    def blocks(self, blocks: Iterable[Block], frames: tuple[Frame, ...]) -> Iterator[Line | Unread]:
        for block in blocks:
            if isinstance(block, Paragraph):
                yield Line(Piece(block.text, page=block.page, from_ocr=block.from_ocr), [(0, block)], frames)
            elif isinstance(block, Table):
                yield from self._table(block, frames)
            elif isinstance(block, Picture):
                yield from self.blocks(self._read_picture(block), frames)
            else:
                yield block

    def _table(self, table: Table, frames: tuple[Frame, ...]) -> Iterator[Line | Unread]:
        number = next(self._table_numbers)
        width = max(map(len, table.rows), default=0)
        for row, cells in enumerate(table.rows, 1):
            opened = _first_section(cells)
            line = _row_line(cells[:opened], width)
            if line.paragraphs:
                line.piece.table, line.piece.row, line.frames, line.sheet = number, row, frames, table.sheet
                yield line
            labels = [text for text in line.piece.cells if len(text) <= _LABEL_LENGTH and not text.isdigit()]
            inner = (*frames, Frame(number, row, "".join(next(filter(None, reversed(labels)), "").split())))
            for column, cell in enumerate(cells):
                rest = (block for block in cell.blocks if column >= opened or not isinstance(block, Paragraph))
                yield from self.blocks(rest, inner)


def _first_section(cells: list[Cell]) -> int:
    """The first column that holds a section of the document. From there on the row is read as running text."""
    filled = sum(1 for cell in cells if cell.blocks or cell.merged_above)
    for column, cell in enumerate(cells):
        if any(isinstance(block, Table) for block in cell.blocks):
            return column
        if len(cell.blocks) < _WRAPPER_PARAGRAPHS:
            continue
        if filled == 1 or sum(len(block.text) for block in cell.blocks if isinstance(block, Paragraph)) > LONG_CELL:
            return column
    return len(cells)


def _row_line(cells: list[Cell], width: int) -> Line:
    texts, paragraphs, offset = [], [], 0
    for cell in cells:
        own = [block for block in cell.blocks if isinstance(block, Paragraph)]
        start = offset
        for paragraph in own:
            paragraphs.append((start, paragraph))
            start += len(paragraph.text) + 1
        texts.append("\n".join(paragraph.text for paragraph in own))
        offset += len(texts[-1]) + len(CELL_SEPARATOR)
    texts += [""] * (width - len(texts))
    piece = Piece(
        CELL_SEPARATOR.join(texts),
        ChunkKind.TABLE_ROW,
        page=min((paragraph.page for _, paragraph in paragraphs if paragraph.page), default=None),
        cells=tuple(texts),
        merged_above=tuple(column for column, cell in enumerate(cells) if cell.merged_above),
        from_ocr=any(paragraph.from_ocr for _, paragraph in paragraphs),
    )
    return Line(piece, paragraphs)
