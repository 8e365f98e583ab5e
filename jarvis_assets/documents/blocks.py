"""What every reader returns: paragraphs, tables and pictures in reading order. There is no other kind of table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic

from typing_extensions import TypeVar

from jarvis_assets.documents.document import Page, Tag

_Cell = TypeVar("_Cell", bound="Cell", default="Cell")
_NO_PAGE = Page(0, "")


@dataclass(slots=True)
class Paragraph:
    text: str
    level: int | None = None
    """The heading level that the file's own styles give, from 1."""
    prominent: bool = False
    """Centred and bold or large, as an unstyled title is."""
    contents: bool = False
    """The file itself marks it as a line of a contents page."""
    aside: str = ""
    """Names the footnote, text box or picture that it stands in."""
    placeless: bool = False
    """It is read last, as a running header is, but does not belong to the last chapter."""
    page: int | None = None
    from_ocr: bool = False
    sheet_row: int | None = None
    anchor: Any = None
    """Where the text lies in the file, in the reader's own terms, for marking it up."""
    written: str = ""
    """The file's own characters, where `text` has been put as it is seen."""
    struck: tuple[int, ...] = ()
    opens_page: bool = False
    tags: tuple[Tag, ...] = ()


@dataclass(slots=True, eq=False)
class Cell:
    blocks: Sequence["Block"] = ()
    merged_above: bool = False
    text: str = ""
    """What it shows. Given by page and in ruled tables; other readers give blocks."""
    edge: int | None = None
    """How far right it stands, if that is known. Tells which cells of a row are blank."""


@dataclass(slots=True, eq=False)
class Amount(Cell):
    """A cell read as a number."""

    value: Decimal | None = None
    """As printed, before the table's unit. A dash is zero; "n/a" has no value."""
    percent: bool = False
    """Marked as a percentage or as percentage points."""
    nil: bool = False
    power: int | None = None
    """Of a unit of its own, as in a sheet's 9120.5万元. In a table, the value has been put in the row's unit."""

    @property
    def bare(self) -> bool:
        """Digits with no sign or separator, as years and note numbers are."""
        return self.text.isdecimal()

    @property
    def number(self) -> Decimal:
        return self.value or Decimal(0)

    @property
    def step(self) -> Decimal:
        return Decimal(1).scaleb((self.value * 0).adjusted()) if self.value else Decimal(0)

    def scaled(self, power: int) -> Decimal:
        """In whole units, written without an exponent."""
        return Decimal(f"{(self.number if self.value is None else self.value).scaleb(power):f}")

    def sized(self, power: int) -> dict[str, Any]:
        return {"value": self.scaled(power), "step": Decimal(f"{self.step.scaleb(power):f}")}


@dataclass(slots=True, eq=False)
class Row(Generic[_Cell]):
    cells: list[_Cell]
    """One for each grid column, empty where a merged cell covers it.

    By page only the filled ones, and a line without borders is one cell."""
    page: Page = _NO_PAGE
    """This and the rest are given in the view by page, where every line is a row."""
    start: int = 0
    end: int = 0
    text: str = ""
    """Half-width and in simplified characters."""
    caption: str = ""
    amounts: tuple[Amount, ...] = ()
    """The numbers that follow the caption. Empty for prose, titles and column headings."""
    above: tuple["Row", ...] = ()
    """The lines without amounts since the last row: a sub-heading, blank rows, or the start of this row's caption."""


@dataclass
class Table(Generic[_Cell]):
    rows: list[Row[_Cell]]
    sheet: bool = False
    """People find a spreadsheet's row by the number in its margin, so empty rows count."""
    above: tuple[Row, ...] = ()
    """By page, the lines that lead up to it. Without rules, its header cannot be told from them."""


@dataclass(slots=True)
class Picture:
    load: Callable[[], bytes | None]
    """The image file's bytes, or None if they are not to be had."""
    size_points: tuple[float, float] | None = None
    """How large it is shown."""
    page: int | None = None
    placeless: bool = False


@dataclass(slots=True)
class Unread:
    reason: str
    material: bool = True
    page: int | None = None
    aside: str = ""
    placeless: bool = False


Block = Paragraph | Table | Picture | Unread
