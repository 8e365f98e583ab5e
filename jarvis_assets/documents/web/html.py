"""HTML, and what is read by way of it: Markdown and web archives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from lxml import etree
from lxml.etree import _Element as Element

from jarvis_assets.core.characters import as_seen
from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Row, Table, Unread
from jarvis_assets.documents.document import Tag
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.web.unseen import drop_unseen
from jarvis_assets.documents.web.xbrl import cover_tags, number_tags
from jarvis_assets.documents.wording import gap_reason
from resources.home.text import decode_text

_SKIPPED = {"head", "script", "style", "template", "noscript", "xml", "svg", "ix:header"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BREAKING = {
    *_HEADINGS,
    *("p", "div", "br", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "hr", "center", "caption", "tr"),
    *("section", "article", "header", "footer", "nav", "main", "aside", "form", "figure", "figcaption", "td", "th"),
}
_NO_TEXT_INPUTS = ("hidden", "password", "button", "submit", "reset", "image", "file")
_BREAK = re.compile(r"break-(before|after)\s*:\s*(?:always|page)")
_SPACES = re.compile(r"[ \t\r\n](?:[ \t\r\n]+|(?<! ))")
_EMPTY = Cell()


def read_markdown(text: str) -> list[Block]:
    from markdown_it import MarkdownIt
    from mdit_py_cjk_friendly import cjk_friendly

    require_within(text.count("\n"), 2 * limits.CHUNKS, "too_many_chunks")
    require_within(sum(map(text.count, "[*|")), limits.MARKDOWN_SIGNS, "too_complex")
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).use(cjk_friendly)
    # A clause keeps the number that its author typed, which a list would renumber. Indents are not code.
    parser.disable(["list", "code"])
    return read_html(parser.render(text))


def read_web_archive(content: bytes) -> list[Block]:
    from email import message_from_bytes

    texts: dict[str, list[str]] = {"text/html": [], "text/css": []}
    for part in message_from_bytes(content).walk():
        if part.get_content_type() in texts and isinstance(payload := part.get_payload(decode=True), bytes):
            texts[part.get_content_type()].append(decode_text(payload))
    return [block for page in texts["text/html"] for block in read_html(page, texts["text/css"])]


def read_html(text: str, linked_sheets: Sequence[str] = ()) -> list[Block]:
    require_within(text.count("<") - text.count("</"), limits.HTML_TAGS, "too_complex")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode("utf-8"), parser)
    # The parser gives up silently at its depth limit, which would lose the rest of the page.
    if any(entry.level == etree.ErrorLevels.FATAL for entry in parser.error_log):
        raise Unreadable("too_complex")
    if root is None:
        return []
    try:
        carried = _Carried(number_tags(root), cover_tags(root))
        gaps = drop_unseen(root, linked_sheets)
        return [*_Flow(carried).read(root), *gaps]
    except RecursionError as error:
        raise Unreadable("too_complex") from error


@dataclass
class _Carried:
    """What the next paragraph takes with it, in whichever cell it stands."""

    numbers: dict[Element, Tag]
    tags: list[Tag]
    page_break: bool = False

    def paragraph(self, text: str, level: int | None = None) -> Paragraph:
        paragraph = Paragraph(text, level, opens_page=self.page_break, tags=tuple(self.tags))
        self.page_break, self.tags = False, []
        return paragraph


class _Flow:
    """Gathers inline text into paragraphs."""

    def __init__(self, carried: _Carried) -> None:
        self._carried = carried
        self._blocks: list[Block] = []
        self._parts: list[str] = []
        self._label = ""

    def read(self, element: Element) -> list[Block]:
        self._inside(element)
        self._end_paragraph()
        return self._blocks

    def _inside(self, element: Element) -> None:
        self._parts.append(element.text or "")
        number = _count(element.get("start"), 1) if element.tag == "ol" else 0
        for child in element:
            if number and child.tag == "li":
                self._end_paragraph()
                self._label = f"{number}. "
                self._inside(child)
                self._end_paragraph()
                self._label, number = "", number + 1
            elif child.tag not in _SKIPPED:
                self._element(child)
            self._parts.append(child.tail or "")

    def _element(self, element: Element) -> None:
        tag, breaks = element.tag, _breaks(element.get("style"))
        if "before" in breaks:
            self._end_page()
        if tag == "table":
            self._end_paragraph()
            for caption in element.iterchildren("caption"):
                self._element(caption)
            self._blocks.append(Table(_without_blank_columns(list(_rows(element, self._carried)))))
        elif tag == "img":
            self._blocks.append(_picture(element))
        elif tag in ("iframe", "embed", "object"):
            self._blocks.append(Unread(gap_reason("embedded_object")))
        elif tag in ("input", "select"):
            self._parts.append(_filled_in(element))
        elif tag == "pre":
            self._end_paragraph()
            self._blocks += map(
                self._carried.paragraph, filter(None, map(str.strip, "".join(element.itertext()).splitlines()))
            )
        elif tag in _BREAKING:
            self._end_paragraph()
            self._inside(element)
            self._end_paragraph(_HEADINGS.get(tag))
        else:
            if number := self._carried.numbers.get(element):
                self._carried.tags.append(number)
            self._inside(element)
        if "after" in breaks:
            self._end_page()

    def _end_page(self) -> None:
        self._end_paragraph()
        self._carried.page_break = True

    def _end_paragraph(self, level: int | None = None) -> None:
        # A paragraph that does not show would be dropped with its page break.
        if (text := "".join(self._parts).strip()) and as_seen(text).strip():
            self._blocks.append(self._carried.paragraph(self._label + _SPACES.sub(" ", text), level))
            self._label = ""
        self._parts.clear()


def _filled_in(control: Element) -> str:
    if control.tag == "select":
        options = list(control.iter("option"))
        chosen = [each for each in options if each.get("selected") is not None] or options[:1]
        return "、".join("".join(each.itertext()).strip() for each in chosen)
    if (kind := control.get("type", "").lower()) in ("checkbox", "radio"):
        return "☐" if control.get("checked") is None else "☑"
    return "" if kind in _NO_TEXT_INPUTS else control.get("value", "")


@lru_cache(maxsize=1000)
def _breaks(style: str | None) -> list[str]:
    """The sides on which the printed page ends."""
    return _BREAK.findall(style.lower()) if style else []


def _without_blank_columns(rows: list[list[Cell]]) -> list[Row]:
    """A filing's tables are mostly spacers."""
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell.blocks})
    return [Row([row[column] for column in used if column < len(row)]) for row in rows]


def _rows(table: Element, carried: _Carried) -> Iterator[list[Cell]]:
    covered_until: dict[int, int] = {}
    for index, row in enumerate(table.xpath("tr | */tr")):
        cells: list[Cell] = []
        carried.page_break |= "before" in _breaks(row.get("style"))
        for element in row.iterchildren("td", "th"):
            while covered_until.get(len(cells), 0) > index:
                cells.append(Cell(merged_above=True))
            span = min(_count(element.get("colspan"), 1), limits.COLUMNS // 4)
            require_within(len(cells) + span, limits.COLUMNS, "too_many_columns")
            if height := element.get("rowspan"):
                covered_until |= dict.fromkeys(range(len(cells), len(cells) + span), index + _count(height, 1))
            cells.append(Cell(_Flow(carried).read(element)) if len(element) or element.text else _EMPTY)
            cells += [_EMPTY] * (span - 1)
        while covered_until.get(len(cells), 0) > index:
            cells.append(Cell(merged_above=True))
        require_within((index + 1) * len(cells), limits.CELLS, "too_many_cells")
        carried.page_break |= "after" in _breaks(row.get("style"))
        yield cells


def _count(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 and int(text) else default


def _picture(element: Element) -> Picture:
    width, height = (_count(element.get(side), 0) for side in ("width", "height"))
    return Picture(partial(_inline_image, element.get("src", "")), (width, height) if width and height else None)


def _inline_image(source: str) -> bytes | None:
    """Only a picture that the page itself carries. Reading never fetches anything."""
    import base64

    header, _, payload = source.partition(",")
    try:
        return base64.b64decode(payload) if header.startswith("data:") and header.endswith(";base64") else None
    except ValueError:
        return None
