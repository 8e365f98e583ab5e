"""A page as things at places, whether it came from a PDF's text layer or from OCR. The origin is top left."""

from dataclasses import dataclass, field

from jarvis_assets.documents.blocks import Block, Cell, Table

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
SAME_RULE_POINTS = 4.0
PADDING_POINTS = 5.0


@dataclass(slots=True)
class Fragment:
    """Text that runs on without a wide gap, within one line and one table cell."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    """The width of a Chinese character."""
    page: int | None = None
    from_ocr: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(slots=True, eq=False, kw_only=True)
class RuledCell(Cell):
    """While its table is open. It stands in every row that it covers."""

    left: float
    right: float
    lines: list[Fragment]
    inner: list["RuledTable"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text = "".join(line.text for line in self.lines)


@dataclass(kw_only=True)
class RuledTable(Table[RuledCell]):
    box: Box
    room_below: float = 0.0
    """How much more of the page could have been filled."""


@dataclass(slots=True)
class PageLayout:
    width: float
    height: float
    fragments: list[Fragment] = field(default_factory=list)
    tables: list[list[Box]] = field(default_factory=list)
    """The cells of each ruled table."""
    extras: list[tuple[float, Block]] = field(default_factory=list)
    """Pictures and gaps, each with how far down the page it stands."""
    printed: str = ""
    """The page number in its margin, once `blocks_of` has found it."""


def bounds(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def cell_at(cells: list[Box], x: float, y: float) -> Box | None:
    """The narrowest, since a nested table's cells lie inside another."""
    holding = [cell for cell in cells if cell[1] <= y < cell[3] and cell[0] <= x < cell[2]]
    return min(holding, key=lambda cell: cell[2] - cell[0], default=None)
