"""DOCX, by walking its XML: python-docx repeats merged cells and drops numbers, nested tables and text boxes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from lxml.etree import _Element as Element

from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Row, Table, Unread
from jarvis_assets.documents.formats import format_of
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.unseen import STRUCK_SIGN, as_struck, hidden_gaps
from jarvis_assets.documents.word.numbering import Numbering
from jarvis_assets.documents.word.package import R, W, WordPackage, integer, is_on, value
from jarvis_assets.documents.word.runs import DELETED, RUN, TEXT, atoms, shown_part
from jarvis_assets.documents.word.unseen import Unseen, switches_by_style, unseen_runs
from jarvis_assets.documents.wording import gap_reason, place

_PARAGRAPH, _TABLE, _ROW, _CELL, _PROPERTIES = W + "p", W + "tbl", W + "tr", W + "tc", W + "pPr"
_STYLE, _LIST, _OUTLINE, _ALIGN, _MARK = (W + name for name in ("pStyle", "numPr", "outlineLvl", "jc", "rPr"))
_WITHOUT_TEXT = DELETED | {W + name for name in ("tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr", "sdtPr", "sectPr")}
_VALUE = W + "val"
_EMU_PER_POINT = 12700
_LARGE_HALF_POINTS = 28


@dataclass(frozen=True, slots=True)
class WordAnchor:
    paragraphs: tuple[Element, ...]
    """Several, where a tracked change has deleted the marks between them."""
    shift: int
    """Add to an offset in the text for the offset among their atoms."""
    label_length: int
    """The automatic number stands in the text but not in the file."""
    unseen: Unseen


@dataclass(slots=True)
class _Look:
    """What a style, or a paragraph's own properties on top of it, say."""

    style: str | None = None
    level: int | None = None
    list_id: str | None = None
    depth: int | None = None
    centred: bool = False
    strong: bool = False
    contents: bool = False

    def under(self, properties: Element) -> "_Look":
        look = _Look(self.style, self.level, self.list_id, self.depth, self.centred, self.strong, self.contents)
        for child in properties.iterchildren(_OUTLINE, _LIST, _ALIGN):
            tag = child.tag
            if tag == _ALIGN:
                look.centred = child.get(_VALUE) == "center"
            elif tag == _OUTLINE:
                level = integer(child.get(_VALUE), 9)
                look.level = level + 1 if level < 9 else None
            else:
                look.list_id = value(child, "numId") or look.list_id
                if (depth := value(child, "ilvl")) is not None:
                    look.depth = integer(depth, 0)
        return look


def _is_strong(owner: Element | None) -> bool:
    properties = None if owner is None else owner.find(_MARK)
    if properties is None:
        return False
    return is_on(properties.find(W + "b")) or integer(value(properties, "sz"), 0) >= _LARGE_HALF_POINTS


def _with_deleted_marks(part: Element) -> Iterator[Element]:
    for change in part.iter(*DELETED):
        if (mark := change.getparent()).tag == _MARK and (properties := mark.getparent()).tag == _PROPERTIES:
            yield properties.getparent()


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Through whatever wraps them. Text that stands where none belongs comes too, so that it is not lost."""
    for child in parent:
        if (tag := child.tag) in tags or tag == TEXT:
            yield child
        elif tag not in _WITHOUT_TEXT:
            yield from _children(shown_part(child), *tags)


def _text_below(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter(TEXT))


def _margins_in_use(package: WordPackage) -> Iterator[Element]:
    """A file keeps its headers for first and even pages, often a former project's, after they are switched off."""
    facing = is_on(package.xml("word/settings.xml").find(W + "evenAndOddHeaders"))
    current: dict[tuple[str, str], Element] = {}
    for section in package.body.iter(W + "sectPr"):
        if section.getparent().tag != W + "sectPrChange":
            references = section.iterchildren(W + "headerReference", W + "footerReference")
            current |= {(each.tag, each.get(W + "type", "")): each for each in references}
            used = {"first": is_on(section.find(W + "titlePg")), "even": facing}
            yield from (each for (_, kind), each in current.items() if used.get(kind, True))


def read_word(package: WordPackage) -> list[Block]:
    return _Walk(package).document()


class _Walk:
    def __init__(self, package: WordPackage) -> None:
        self._package = package
        self._numbering = Numbering(package.xml("word/numbering.xml"))
        self._styles = {style.get(W + "styleId"): style for style in package.xml("word/styles.xml")}
        self._looks: dict[str | None, _Look] = {None: _Look()}
        self._hiding_styles = switches_by_style(package.xml("word/styles.xml"))
        self._unseen: Unseen = {}
        self._unended: set[Element] = set()
        self._notes: dict[str, dict[str, Element]] = {}
        self._notes_seen = {"footnote": 0, "endnote": 0}
        self._cells = 0

    def document(self) -> list[Block]:
        return [*self._blocks(self._opened(self._package.body)), *self._margins()]

    def _opened(self, part: Element) -> Element:
        self._unseen |= unseen_runs(part, self._hiding_styles)
        self._unended.update(_with_deleted_marks(part))
        return part

    def _margins(self) -> Iterator[Paragraph]:
        """Each different line of the headers and footers, once. Page numbers and logos are left out."""
        seen = set()
        references = _margins_in_use(self._package)
        for name in dict.fromkeys(self._package.targets.get(reference.get(R + "id"), "") for reference in references):
            part = self._package.xml(name)
            for element in self._opened(part).iter(_PARAGRAPH):
                text = "".join(text for _, text in atoms(element, self._unseen)).strip()
                if text not in seen and len(re.sub(r"[\W\d第共页]|PAGE", "", text)) > 3:
                    seen.add(text)
                    yield Paragraph(text, aside=place("margin"), placeless=True)

    def _blocks(self, parent: Element, aside: str = "") -> list[Block]:
        blocks: list[Block] = []
        joined: list[Element] = []
        children = _children(parent, _PARAGRAPH, _TABLE, W + "altChunk", W + "drawing", W + "pict")
        for child, following in pairwise([*children, parent]):
            if child.tag == _PARAGRAPH:
                joined.append(child)
                if child not in self._unended or following.tag != _PARAGRAPH:
                    blocks += self._paragraph(tuple(joined), aside)
                    joined.clear()
            elif child.tag == _TABLE:
                strays: list[Block] = []
                blocks += [Table(list(self._rows(child, aside, strays))), *strays]
            elif child.tag != TEXT:
                blocks += self._object(child, aside)
            elif (child.text or "").strip():
                blocks.append(Unread(gap_reason("unread_element")))
        return blocks

    def _rows(self, table: Element, aside: str, strays: list[Block]) -> Iterator[Row]:
        def parts(parent: Element, tag: str) -> Iterator[Element]:
            for child in _children(parent, tag, W + "altChunk"):
                if child.tag == tag:
                    yield child
                else:
                    strays.append(Unread(gap_reason("unread_element")))

        for row in parts(table, _ROW):
            cells: list[Cell] = []
            if (properties := row.find(W + "trPr")) is not None:
                if properties.find(W + "del") is not None:
                    continue
                cells += [Cell() for _ in range(min(integer(value(properties, "gridBefore"), 0), limits.COLUMNS))]
            for cell in parts(row, _CELL):
                span, continued = 1, False
                for properties in cell.iterchildren(W + "tcPr"):
                    for setting in properties.iterchildren(W + "gridSpan", W + "vMerge"):
                        if setting.tag == W + "gridSpan":
                            span = integer(setting.get(_VALUE), 1)
                        else:
                            continued = setting.get(_VALUE) != "restart"
                require_within(len(cells) + span, limits.COLUMNS, "too_many_columns")
                # Word neither shows nor numbers what a continued cell holds.
                cells.append(Cell([] if continued else self._blocks(cell, aside), continued))
                strays += hidden_gaps(_text_below(cell)) if continued else ()
                cells += [Cell([], continued) for _ in range(span - 1)]
            self._cells += len(cells)
            require_within(self._cells, limits.CELLS, "too_many_cells")
            yield Row(cells)

    def _paragraph(self, elements: tuple[Element, ...], aside: str) -> list[Block]:
        parts, objects, element = [], [], elements[-1]
        for atom, text in atoms(elements, self._unseen):
            if text:
                parts.append(as_struck(text) if self._unseen and atom.getparent() in self._unseen else text)
            elif atom.tag != TEXT:
                objects.append(atom)
        text = "".join(parts)
        look = self._look_of(element)
        label = ""
        if look.list_id not in (None, "0") and (text or element not in self._unended):
            label = self._numbering.next_label(look.list_id or "", look.depth, look.style)
        blocks: list[Block] = []
        offset = 0
        # A line break parts clauses as a paragraph mark does, but only folds a heading.
        for line in [text] if look.level and len(text) < 40 else text.split("\n"):
            shown = line.strip()
            if shown or (label and not text.strip()):
                shift = offset + len(line) - len(line.lstrip()) - len(label)
                anchor = None if self._package.outer else WordAnchor(elements, shift, len(label), self._unseen)
                paragraph = Paragraph((label + shown).rstrip(), contents=look.contents, aside=aside, anchor=anchor)
                if not blocks:
                    paragraph.level = look.level
                    paragraph.prominent = look.centred and (look.strong or _is_strong(element.find(RUN)))
                blocks.append(paragraph)
                label = ""
            offset += len(line) - line.count(STRUCK_SIGN) + 1
        for atom in objects:
            blocks += self._object(atom, aside)
        if self._unseen and (hidden := [run for each in elements for run in each.iter(RUN) if self._unseen.get(run)]):
            blocks += hidden_gaps("".join(map(_text_below, hidden)), aside=aside)
        return blocks

    def _look_of(self, paragraph: Element) -> _Look:
        if not len(paragraph) or (properties := paragraph[0]).tag != _PROPERTIES:
            return self._looks[None]
        return self._style(value(properties, "pStyle")).under(properties)

    def _style(self, style_id: str | None, depth: int = 0) -> _Look:
        if style_id in self._looks:
            return self._looks[style_id]
        if (style := self._styles.get(style_id)) is None or depth > 20:
            return self._looks[None]
        look = replace(self._style(value(style, "basedOn"), depth + 1), style=style_id)
        name = (value(style, "name") or "").lower()
        if heading := re.fullmatch(r"(?:heading|标题) ?([1-9])", name):
            look.level = int(heading[1])
        look.contents = bool(re.fullmatch(r"(?:toc|目录) ?[1-9]", name))
        look.strong = look.strong or _is_strong(style)
        for properties in style.iterchildren(_PROPERTIES):
            look = look.under(properties)
        self._looks[style_id] = look
        return look

    def _object(self, element: Element, aside: str, size: tuple[float, float] | None = None) -> Iterator[Block]:
        """Notes, text boxes, pictures and embedded files below an element."""
        name = str(element.tag).rpartition("}")[2]
        if name in ("footnoteReference", "endnoteReference"):
            yield from self._note(name.removesuffix("Reference"), element.get(W + "id", ""))
        elif name == "txbxContent":
            yield from self._blocks(element, aside or place("text_box"))
        elif name == "object" and (embedded := element.find("{*}OLEObject")) is not None:
            is_formula = embedded.get("ProgID", "").startswith("Equation")
            yield Unread(gap_reason("formula" if is_formula else "embedded_object"), material=not is_formula)
        elif name == "instrText":
            yield Unread(gap_reason("formula"), material=False)
        elif name == "altChunk":
            yield from self._embedded(self._package.targets.get(element.get(R + "id"), ""))
        elif name in ("subDoc", "contentPart", "control"):
            yield Unread(gap_reason("embedded_object"))
        elif name in ("p", "t", "textpath"):
            # Shapes that are not Word's own text boxes, and WordArt.
            if text := (element.get("string") or "".join(part.text or "" for part in element.iter("{*}t"))).strip():
                yield Paragraph(text, aside=aside or place("text_box"))
        elif name in ("chart", "relIds"):
            yield Unread(gap_reason("diagram"))
        elif name in ("blip", "imagedata"):
            if relation := element.get(R + "embed") or element.get(R + "id") or element.get(R + "link"):
                yield Picture(partial(self._package.read, self._package.targets.get(relation)), size)
        else:
            for child in shown_part(element):
                yield from self._object(child, aside, _size_points(element, name) or size)

    def _embedded(self, name: str) -> list[Block]:
        from jarvis_assets.documents.word.embedded import read_embedded

        content = self._package.counted(self._package.read(name) or b"")
        with suppress(Unreadable):
            if (found := format_of(content, name)) == "docx" and not self._package.outer:
                return read_word(WordPackage(content, self._package))
            return read_embedded(content, found)
        return [Unread(gap_reason("embedded_object"))]

    def _note(self, kind: str, note_id: str) -> list[Block]:
        if kind not in self._notes:
            notes = self._opened(self._package.xml(f"word/{kind}s.xml"))
            self._notes[kind] = {note.get(W + "id", ""): note for note in notes}
        if (note := self._notes[kind].pop(note_id, None)) is None:
            return []
        self._notes_seen[kind] += 1
        return self._blocks(note, place(kind, number=self._notes_seen[kind]))


def _size_points(element: Element, name: str) -> tuple[float, float] | None:
    if name in ("inline", "anchor") and (extent := element.find("{*}extent")) is not None:
        return integer(extent.get("cx"), 0) / _EMU_PER_POINT, integer(extent.get("cy"), 0) / _EMU_PER_POINT
    style = element.get("style", "") if name == "shape" else ""
    width, height = (re.search(rf"(?<!-){side}:(\d{{1,5}}(?:\.\d+)?)pt", style) for side in ("width", "height"))
    return (float(width[1]), float(height[1])) if width and height else None
