"""Blocks to a flat run of paragraphs and table rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from jarvis_assets.core.characters import as_seen
from jarvis_assets.core.records import CELL_SEPARATOR, ChunkKind
from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Table, Unread
from jarvis_assets.documents.document import Piece
from jarvis_assets.documents.limits import require_within
from jarvis_assets.documents.unseen import STRUCK_SIGN, without_signs

LONG_CELL = 3000
"""Characters past which a cell of several paragraphs is a section of the document and not one entry of a table."""
_WRAPPER_PARAGRAPHS = 6
_LABEL_LENGTH = 30
_LEAD_IN_PARAGRAPHS = 4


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


def flatten(blocks: Iterable[Block], read_picture: Callable[[Picture, str], list[Block]]) -> Iterator[Line | Unread]:
    return _Flattening(read_picture).blocks(blocks, ())


class _Flattening:
    def __init__(self, read_picture: Callable[[Picture, str], list[Block]]) -> None:
        self._read_picture = read_picture
        self._table_numbers = count(1)
        self._cells = 0
        self._lead_in: deque[str] = deque(maxlen=_LEAD_IN_PARAGRAPHS)

    def blocks(self, blocks: Iterable[Block], frames: tuple[Frame, ...]) -> Iterator[Line | Unread]:
        for block in filter(_shows, blocks):
            if isinstance(block, Paragraph):
                self._lead_in.append(block.text)
                piece = Piece(block.text, page=block.page, from_ocr=block.from_ocr, written=block.written)
                piece.opens_page, piece.tags, piece.struck = block.opens_page, block.tags, block.struck
                yield Line(piece, [(0, block)], frames)
            elif isinstance(block, Table):
                yield from self._table(block, frames)
            elif isinstance(block, Picture):
                yield from self.blocks(self._read_picture(block, "\n".join(self._lead_in)), frames)
            else:
                yield block

    def _table(self, table: Table, frames: tuple[Frame, ...]) -> Iterator[Line | Unread]:
        number = next(self._table_numbers)
        width = max((len(row.cells) for row in table.rows), default=0)
        self._cells += width * len(table.rows)
        require_within(self._cells, limits.CELLS, "too_many_cells")
        for row, cells in enumerate((row.cells for row in table.rows), 1):
            alone = sum(1 for cell in cells if cell.blocks or cell.merged_above) == 1
            opened = [_is_section(cell, alone) for cell in cells]
            line = _row_line([Cell() if out else cell for cell, out in zip(cells, opened, strict=True)], width)
            if line.paragraphs:
                line.piece.table, line.piece.row, line.frames, line.sheet = number, row, frames, table.sheet
                self._lead_in.clear()
                yield line
            for column, cell in enumerate(cells):
                if rest := [block for block in cell.blocks if opened[column] or not isinstance(block, Paragraph)]:
                    yield from self.blocks(rest, (*frames, Frame(number, row, _label(line.piece.cells[:column]))))


def _shows(block: Block) -> bool:
    """Puts a paragraph's text as it is seen, of which there may be nothing."""
    if isinstance(block, Paragraph) and (seen := as_seen(block.text)) != block.text:
        block.text, block.written = seen.strip(), block.text
    if isinstance(block, Paragraph) and STRUCK_SIGN in block.text:
        written = (block.written or block.text).replace(STRUCK_SIGN, "")
        block.text, block.struck = without_signs(block.text)
        block.written = "" if written == block.text else written
    return not isinstance(block, Paragraph) or bool(block.text)


def _is_section(cell: Cell, alone_in_row: bool) -> bool:
    """Whether the cell only frames a part of the document, which is then read as running text."""
    if len(cell.blocks) < _WRAPPER_PARAGRAPHS:
        return alone_in_row and any(isinstance(block, Table) for block in cell.blocks)
    return alone_in_row or sum(len(block.text) for block in cell.blocks if isinstance(block, Paragraph)) > LONG_CELL


def _label(cells_before: tuple[str, ...]) -> str:
    labels = ("".join(text.split()) for text in reversed(cells_before) if len(text) <= _LABEL_LENGTH)
    return next((label for label in labels if sum(map(str.isalpha, label)) > 1), "")


def _row_line(cells: list[Cell], width: int) -> Line:
    shown = [[block for block in cell.blocks if isinstance(block, Paragraph) and _shows(block)] for cell in cells]
    shown += [[]] * (width - len(cells))
    texts, paragraphs, offset = [], [], 0
    for own in shown:
        start = offset
        for paragraph in own:
            paragraphs.append((start, paragraph))
            start += len(paragraph.text) + 1
        texts.append("\n".join([paragraph.text for paragraph in own]) if own else "")
        offset += len(texts[-1]) + len(CELL_SEPARATOR)
    piece = Piece(
        CELL_SEPARATOR.join(texts),
        ChunkKind.TABLE_ROW,
        page=min((paragraph.page for _, paragraph in paragraphs if paragraph.page), default=None),
        cells=tuple(texts),
        merged_above=tuple(column for column, cell in enumerate(cells) if cell.merged_above),
        from_ocr=any(paragraph.from_ocr for _, paragraph in paragraphs),
        struck=tuple(start + at for start, paragraph in paragraphs for at in paragraph.struck),
        opens_page=bool(paragraphs) and paragraphs[0][1].opens_page,
        tags=tuple(tag for _, paragraph in paragraphs for tag in paragraph.tags),
    )
    if any(paragraph.written for _, paragraph in paragraphs):
        piece.written = CELL_SEPARATOR.join("\n".join(each.written or each.text for each in own) for own in shown)
    return Line(piece, paragraphs)
