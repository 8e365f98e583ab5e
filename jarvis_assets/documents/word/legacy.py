"""DOC, RTF and ODT, through anydoc's document model. Nothing leaves the machine."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import anydoc

from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Picture, Row, Table, Unread
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.unseen import as_struck, hidden_gaps
from jarvis_assets.documents.word.legacy_binary import Prepared, in_chinese, prepare
from jarvis_assets.documents.word.legacy_boxes import Box
from jarvis_assets.documents.word.legacy_fields import spelt_out_rtf
from jarvis_assets.documents.word.legacy_marks import marked_odt, marked_rtf
from jarvis_assets.documents.word.numbering import spell
from jarvis_assets.documents.word.runs import EQUATION
from jarvis_assets.documents.wording import gap_reason, place

_ROMAN_LABEL = re.compile(r"^[第（(]?[IVXL]{1,7}(?:[章节条部册篇、）)]|\.\d)")
_FIELD_CODE = re.compile(rb"(?:\x13|\\fldinst[^}]{0,400}?)(?=([\0 ]*e\0?q\0? .{0,20}))", re.IGNORECASE | re.DOTALL)
_NUMBER_STYLES = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}


def read_legacy_word(content: bytes, found: Literal["doc", "rtf", "odt"]) -> list[Block]:
    if found == "rtf":
        spelt_out, fields_shown = spelt_out_rtf(content)
        prepared = Prepared(marked_rtf(spelt_out), fields_shown=fields_shown)
    else:
        prepared = prepare(content) if found == "doc" else Prepared(marked_odt(content))
    try:
        document = anydoc.to_document(prepared.content, found)
    except anydoc.EncryptedError as error:
        raise Unreadable("encrypted") from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable("too_complex") from error
    except anydoc.ConvertError as error:
        raise Unreadable("corrupt", format=found.upper()) from error
    blocks = _Conversion(document, prepared).all()
    blocks += [Picture(partial(bytes, picture), placeless=True) for picture in prepared.pictures]
    if _has_equation(content):
        blocks.append(Unread(gap_reason("formula"), material=False, placeless=True))
    if not prepared.fields_shown:
        blocks.append(Unread(gap_reason("form_fields"), placeless=True))
    if not prepared.complete:
        blocks.append(Unread(gap_reason("old_word"), placeless=True))
    return blocks


def _has_equation(content: bytes) -> bool:
    codes = (code[1].replace(b"\0", b"").decode("latin-1") for code in _FIELD_CODE.finditer(content))
    return any(map(EQUATION.match, codes))


class _Conversion:
    def __init__(self, document: Any, prepared: Prepared) -> None:
        self._roman_is_chinese, self._marked = prepared.roman_is_chinese, prepared.complete
        self._document = document
        self._unplaced = {asset.id: asset for asset in document.assets}
        self._assets = dict(self._unplaced)
        self._notes = {note.id: (number, note) for number, note in enumerate(document.notes, 1)}
        self._boxes = dict(prepared.text_boxes)
        self._stand_ins = frozenset(self._boxes)

    def all(self) -> list[Block]:
        blocks = self._blocks(self._document.blocks)
        for note_id in list(self._notes):
            blocks += self._note(note_id)
        for sign in list(self._boxes):
            blocks += self._box(sign, placeless=True)
        return blocks + [self._asset(asset_id, placeless=True) for asset_id in list(self._unplaced)]

    def _blocks(self, sources: list[Any]) -> list[Block]:
        blocks: list[Block] = []
        for source in sources:
            if source.kind in ("heading", "paragraph"):
                blocks += self._paragraph(source)
            elif source.kind == "list":
                blocks += self._list(source.list)
            elif source.kind == "table":
                rows = [Row([self._cell(slot, index) for slot in row]) for index, row in enumerate(source.table.grid)]
                blocks.append(Table(rows))
            elif source.blocks:
                blocks += self._blocks(source.blocks)
            elif source.text:
                blocks += [Paragraph(line.strip()) for line in source.text.splitlines() if line.strip()]
        return blocks

    def _cell(self, slot: Any, row: int) -> Cell:
        return Cell(self._blocks(slot.cell.blocks)) if slot.cell else Cell(merged_above=slot.origin_row != row)

    def _list(self, source: Any) -> Iterator[Block]:
        for number, item in enumerate(source.items, source.start):
            blocks = self._blocks(item.blocks)
            if blocks and isinstance(blocks[0], Paragraph) and source.marker != "bullet":
                label = item.marker_label or spell(number, _NUMBER_STYLES.get(source.marker, "decimal")) + "."
                if self._roman_is_chinese and source.marker != "upper_alpha":
                    label = in_chinese(label)
                blocks[0].text = label + ("" if label.endswith(("、", "）", "．")) else " ") + blocks[0].text
            yield from blocks

    def _paragraph(self, source: Any) -> list[Block]:
        attached: list[Block] = []
        texts = self._texts(source.content, attached, defaultdict(str))
        for fate, text in texts.items():
            for sign in sorted(self._stand_ins.intersection(text), key=text.index):
                texts[fate] = texts[fate].replace(sign, "")
                attached += self._box(sign)
        attached += hidden_gaps(texts["hidden"])
        lines = filter(None, map(str.strip, texts["shown"].split("\n")))
        paragraphs = [Paragraph(line, source.level) for line in lines]
        if paragraphs and source.level and self._roman_is_chinese:
            # A numbered heading arrives with its label in its text.
            paragraphs[0].text = _ROMAN_LABEL.sub(lambda label: in_chinese(label[0]), paragraphs[0].text)
        return [*paragraphs, *attached]

    def _texts(self, inlines: list[Any], attached: list[Block], texts: dict[str, str]) -> dict[str, str]:
        """What is shown, hidden and deleted. See `legacy_marks` for what the styles mean."""
        for inline in inlines:
            if inline.kind == "image":
                attached.append(self._asset(inline.source.asset_id))
            elif inline.kind == "note_ref":
                attached += self._note(inline.note_id)
            elif inline.kind == "checkbox":
                texts["shown"] += "☑" if inline.checked else "☐"
            elif inline.kind == "line_break":
                texts["shown"] += "\n"
            elif self._marked and (style := inline.style):
                fate = "deleted" if style.bold else "hidden" if style.italic else "shown"
                text = inline.text or ""
                texts[fate] += as_struck(text) if style.strike and fate == "shown" else text
            else:
                texts["shown"] += inline.text or ""
                self._texts(inline.content or [], attached, texts)
        return texts

    def _box(self, sign: str, *, placeless: bool = False) -> list[Block]:
        box, aside = self._boxes.pop(sign, Box()), place("text_box")
        lines = filter(None, map(str.strip, box.shown.splitlines()))
        paragraphs = (Paragraph(line, aside=aside, placeless=placeless) for line in lines)
        return [*paragraphs, *hidden_gaps(box.hidden, aside=aside, placeless=placeless)]

    def _asset(self, asset_id: int | None, *, placeless: bool = False) -> Block:
        self._unplaced.pop(asset_id, None)
        asset = self._assets.get(asset_id)
        if asset and not asset.media_type.startswith("image/"):
            return Unread(gap_reason("embedded_object"), placeless=placeless)
        return Picture(lambda: asset.data if asset else None, placeless=placeless)

    def _note(self, note_id: str) -> list[Block]:
        number, note = self._notes.pop(note_id, (0, None))
        blocks = self._blocks(note.blocks) if note else []
        for block in blocks:
            if isinstance(block, Paragraph):
                block.aside = place(note.kind, number=number)
        return blocks
