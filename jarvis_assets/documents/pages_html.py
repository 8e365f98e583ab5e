"""HTML filings as pages: breaks where the printed filing has them, and each table row on one line."""

import re
from decimal import Decimal, InvalidOperation

from lxml import etree

from jarvis_assets.core.records import CELL_SEPARATOR
from jarvis_assets.documents.pages_records import Page, TaggedValue

_BLOCKS = {"p", "div", "br", "hr", "li", "table", "section", "article", "center", "pre", "caption", "dt", "dd"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_UNSEEN = {"script", "style", "head", "ix:header", "template"}
_BREAK = re.compile(r"break-(before|after)\s*:\s*(?:always|page)", re.I)
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_SIGNS_BEFORE = {"$", "(", "$(", "($", "€", "£", "¥", "US$", "HK$", "RMB"}
_SIGNS_AFTER = {")", "%", ")%", "%)"}
_LAST_DIGIT = re.compile(r"\d(?=[)%\s]*$)")
_ZERO_FORMATS = ("zerodash", "fixed-zero")

Context = tuple[str | None, str, tuple[tuple[str, str], ...]]


class _Layout:
    """Collects lines into pages while the tree is walked."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.marks: list[tuple[etree._Element, int, int]] = []
        self._lines: list[str] = []
        self._length = 0
        self._edges: dict[int, int] = {}
        self._words: list[str] = []

    def walk(self, element: etree._Element, preformatted: bool = False) -> None:
        style = element.get("style", "")
        if element.tag in _UNSEEN or _HIDDEN.search(style):
            return
        breaks = {side.lower() for side in _BREAK.findall(style)}
        if "before" in breaks:
            self.end_page()
        if element.tag == "tr" and element.find(".//table") is None:
            self._row(element)
        else:
            self._flow(element, preformatted or element.tag == "pre")
        if "after" in breaks:
            self.end_page()

    def end_page(self) -> None:
        self._end_line()
        if self._lines:
            self.pages.append(Page(len(self.pages) + 1, "\n".join(self._lines), edges=self._edges))
        self._lines, self._length, self._edges = [], 0, {}

    def _flow(self, element: etree._Element, preformatted: bool) -> None:
        if element.tag in _BLOCKS:
            self._end_line()
        if element.tag == "ix:nonfraction":
            self._mark(element)
        self._write(element.text, preformatted)
        for child in element:
            self.walk(child, preformatted)
            self._write(child.tail, preformatted)
        if element.tag in _BLOCKS:
            self._end_line()

    def _write(self, text: str | None, preformatted: bool) -> None:
        first, *others = (text or "").split("\n") if preformatted else [text or ""]
        self._words.append(first)
        for line in others:
            self._end_line()
            self._words.append(line)

    def _row(self, row: etree._Element) -> None:
        self._end_line()
        for number in row.iter("ix:nonfraction"):
            self._mark(number)
        line = ""
        for text, column in _cells(row):
            line += (CELL_SEPARATOR if line else "") + text
            if digit := _LAST_DIGIT.search(text):
                self._edges[self._length + len(line) - len(text) + digit.end()] = column
        self._add(line)

    def _mark(self, number: etree._Element) -> None:
        self.marks.append((number, len(self.pages) + 1, self._length))

    def _end_line(self) -> None:
        self._add(" ".join("".join(self._words).split()))
        self._words = []

    def _add(self, line: str) -> None:
        if line:
            self._lines.append(line)
            self._length += len(line) + 1


def _cells(row: etree._Element) -> list[tuple[str, int]]:
    """Each filled cell with the grid column where it ends. Filers give "$" and ")" cells of their own."""
    cells: list[tuple[str, int]] = []
    column, sign = 0, ""
    for cell in row.iterchildren("td", "th"):
        span = cell.get("colspan", "1").strip()
        column += int(span) if span.isdecimal() and len(span) < 5 else 1
        for block in cell.iter("br", "div", "p"):
            block.tail = " " + (block.tail or "")
        text = " ".join("".join(cell.itertext()).replace("\u200b", "").split())
        if text in _SIGNS_BEFORE:
            sign += text
        elif text in _SIGNS_AFTER and cells:
            cells[-1] = (cells[-1][0] + text, cells[-1][1])
        elif text:
            cells.append((sign + text, column))
            sign = ""
    return cells


def html_pages(markup: str) -> tuple[list[Page], list[TaggedValue], dict[str, str]]:
    """The pages, the numbers tagged in inline XBRL, and the tagged cover page."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode("utf-8"), parser)
    if root is None:
        return [], [], {}
    layout = _Layout()
    layout.walk(root)
    layout.end_page()
    cover = {
        name.removeprefix("dei:"): " ".join("".join(element.itertext()).split())
        for element in root.iter("ix:nonnumeric")
        if (name := element.get("name", "")).startswith("dei:")
    }
    return layout.pages, _tagged_values(root, layout.marks), cover


def _tagged_values(root: etree._Element, marks: list[tuple[etree._Element, int, int]]) -> list[TaggedValue]:
    contexts = {element.get("id"): _context(element) for element in root.iter("xbrli:context")}
    units = {
        element.get("id"): "/".join(_text(measure).rpartition(":")[2] for measure in element.iter("xbrli:measure"))
        for element in root.iter("xbrli:unit")
    }
    values = []
    for element, page, offset in marks:
        context, value = contexts.get(element.get("contextref")), _value(element)
        if context and value is not None:
            unit = units.get(element.get("unitref"), "")
            values.append(TaggedValue(element.get("name", ""), f"{value:f}", unit, *context, page, offset))
    return values


def _context(element: etree._Element) -> Context | None:
    dates = [_text(day)[:10] for day in element.iter("xbrli:startdate", "xbrli:enddate", "xbrli:instant")]
    members = tuple(
        (member.get("dimension", ""), _text(member))
        for member in element.iter("xbrldi:explicitmember", "xbrldi:typedmember")
    )
    return (dates[0] if len(dates) > 1 else None, dates[-1], members) if dates else None


def _value(element: etree._Element) -> Decimal | None:
    """None for a number spelled in words, which is never a line of a statement."""
    spelling, text = element.get("format", ""), _text(element)
    if spelling.endswith(_ZERO_FORMATS):
        return Decimal(0)
    if "commadecimal" in spelling.replace("-", ""):
        text = text.replace(".", "").replace(",", ".")
    scale = element.get("scale", "0")
    if not re.fullmatch(r"-?\d{1,2}", scale):
        return None
    try:
        value = Decimal(re.sub(r"[^\d.]", "", text)).scaleb(int(scale))
    except InvalidOperation:
        return None
    return -value if element.get("sign") == "-" else value


def _text(element: etree._Element) -> str:
    return "".join(element.itertext()).strip()
