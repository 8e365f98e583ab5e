"""Annexes, drawings and bills of quantities that a tender points to, and that are in none of the case's files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.core.records import ChunkKind, EvidenceChunk
from jarvis_assets.core.text import fold_width, plain
from jarvis_assets.tender.review_records import Role, Section
from jarvis_assets.tender.tender import Tender

_LABEL = r"(?P<kind>附[件表录])\(?(?P<number>\d{1,2}|[一二三四五六七八九十]{1,3})?(?:[-.]\d+)*\)?"
_HERE = r"(?:本?(?:项目|章|公告)|[招采磋谈][标购商判](?:文件|公告)|以下|文?后|所|随|另附|的|[“\"《])*"
_POINTER = re.compile(rf"(?:见|参照|另附){_HERE}(?P<name>{_LABEL}[:、.]?[“\"《]?(?P<title>[^\W_]{{0,30}}))")
_BOUND_APART = re.compile(r"(?:见|另附|另册)[^,。;|\n]{0,20}?(?:图纸|工程量清单)[^,。;|\n]{0,12}")
_VOLUMES = {"图纸": re.compile("图纸|施工图|设计图|平面图"), "工程量清单": re.compile("项目特征")}
"""With the words that show the volume itself, in a file's name or in a table's header."""
_OPENS_ANNEX = re.compile(rf"\W{{0,4}}{_LABEL}")
# Blank forms and a platform's manuals set no terms, so nothing goes unreviewed without them.
_NO_TERMS = re.compile(
    "(?<!合同)(?:格式|模板|样式|范本)|[声承][明诺][函书]|委托书"
    "|操作|指南|流程|手册|融资|贷款|(?:GB|HJ|ISO|标准)[^,。;]*附录"
)
_NOT_ITS_OWN = (Section.FORMS, Section.GENERAL_TERMS, Section.CONTRACT)
"""A contract's annexes are drawn up when it is signed."""
_CLAUSE = re.compile(r"[^,。;|\n]+")
_LONGEST_TITLE = 60
_SHORTEST_TITLE = 3
_OPENING_CHUNKS = 5


@dataclass(frozen=True)
class Annex:
    name: str
    """As the tender calls it."""
    chunk: EvidenceChunk
    """The first place that points to it."""
    quote: str


def annexes_not_supplied(tender: Tender) -> list[Annex]:
    files = _Files(tender)
    missing: dict[str, Annex] = {}
    for chunk in tender.chunks:
        clause = tender.clause_by_id[chunk.chunk_id]
        if clause.section in _NOT_ITS_OWN or clause.role in (Role.POLICY, Role.FORM):
            continue
        if re.search("附|图纸|工程量清单", chunk.text):
            for annex in _missing_from(chunk, files):
                unnamed = annex.name in ("附件", "附表", "附录")
                missing.setdefault(annex.quote if unnamed else annex.name, annex)
    return list(missing.values())


def _missing_from(chunk: EvidenceChunk, files: "_Files") -> Iterator[Annex]:
    folded = fold_width(chunk.text)
    for clause in _CLAUSE.finditer(folded):
        opening = max(folded.rfind(mark, 0, clause.start()) + 1 for mark in "。;\n")
        start = opening if clause.end() - opening <= _LONGEST_TITLE else clause.start()
        text, quote = clause[0].replace(" ", ""), chunk.text[start : clause.end()].strip()
        if _NO_TERMS.search(folded[max(clause.start() - 20, 0) : clause.end()].replace(" ", "")):
            continue
        volumes = [name for found in _BOUND_APART.finditer(text) for name in _VOLUMES if name in found[0]]
        yield from (Annex(name, chunk, quote) for name in volumes if not files.hold_volume(name, chunk))
        for found in () if volumes else _POINTER.finditer(text):
            if not files.hold_annex(found, chunk):
                name = found["kind"] + (found["number"] or "") + (f"《{title}》" if (title := _title(found)) else "")
                yield Annex(name, chunk, quote)


def _title(pointer: re.Match[str]) -> str:
    """What follows the label, unless the sentence merely goes on."""
    title = pointer["title"]
    return title if len(title) >= _SHORTEST_TITLE and not re.match("[的中所内及和或并请为执进规]", title) else ""


def _opened(chunk: EvidenceChunk) -> re.Match[str] | None:
    return _OPENS_ANNEX.match(fold_width(chunk.text[:_LONGEST_TITLE]).replace(" ", ""))


def _label(found: re.Match[str]) -> tuple[str, int | None]:
    return found["kind"], whole_number(found["number"]) if found["number"] else None


@dataclass(frozen=True)
class _Files:
    tender: Tender

    def hold_volume(self, name: str, pointer: EvidenceChunk) -> bool:
        words = _VOLUMES[name]
        if any(name in opening or words.search(opening) for opening in self._other_files(pointer)):
            return True
        cells = (plain(cell[:_LONGEST_TITLE]) for chunk in self.tender.chunks for cell in chunk.cells)
        return name != "图纸" and any(map(words.match, cells))

    def hold_annex(self, found: re.Match[str], pointer: EvidenceChunk) -> bool:
        (kind, number), title = _label(found), plain(_title(found))
        others = self._other_files(pointer)
        if any(title in other if title else not number or found["name"] in other for other in others):
            return True
        if self._section_of(pointer) in self._sections_beside(pointer):
            return True
        titles = (at for at, chunk in self._titles if self._is_title_of(found, pointer, chunk))
        if any(map(self._has_body, titles)):
            return True
        return kind == "附表" and any(chunk.table not in (None, pointer.table) for chunk in self._after(pointer))

    def _is_title_of(self, found: re.Match[str], pointer: EvidenceChunk, chunk: EvidenceChunk) -> bool:
        same_file = chunk.source_id == pointer.source_id
        if chunk is pointer or (same_file and chunk.text in pointer.headings):
            return False
        title, opened = plain(_title(found)), _opened(chunk)
        is_form = self._section_of(chunk) in _NOT_ITS_OWN
        if title and title in plain(chunk.text) and "见" not in chunk.text:
            return bool(opened) or (not is_form and (not same_file or chunk.position > pointer.position))
        # A bid form or a contract's annex often bears the same number as the annex that is meant.
        if is_form and (title or not found["number"]) and self._section_of(pointer) != Section.INSTRUCTIONS:
            return False
        return opened is not None and (not found["number"] or _label(opened) == _label(found))

    @cached_property
    def _titles(self) -> list[tuple[int, EvidenceChunk]]:
        short = ((at, chunk) for at, chunk in enumerate(self.tender.chunks) if len(chunk.text) <= _LONGEST_TITLE)
        return [(at, chunk) for at, chunk in short if chunk.kind != ChunkKind.CONTENTS]

    @cached_property
    def _openings(self) -> dict[str, str]:
        """Each file's name and first words. One that could not be read was still supplied, and is a gap."""
        openings = {source.source_id: source.name for source in self.tender.sources}
        for source_id, chunks in groupby(self.tender.chunks, key=lambda chunk: chunk.source_id):
            openings[source_id] += "".join(each.text[:_LONGEST_TITLE] for each in list(chunks)[:_OPENING_CHUNKS])
        return {source_id: plain(opening) for source_id, opening in openings.items()}

    def _other_files(self, pointer: EvidenceChunk) -> list[str]:
        return [opening for source_id, opening in self._openings.items() if source_id != pointer.source_id]

    def _sections_beside(self, pointer: EvidenceChunk) -> set[Section]:
        """The parts that were handed in as files of their own."""
        kinds = {each.file_type for each in self.tender.profiles if each.source_id != pointer.source_id}
        sections = {"requirements": Section.TECHNICAL, "scoring": Section.SCORING}
        return {section for kind, section in sections.items() if kind in kinds}

    def _section_of(self, chunk: EvidenceChunk) -> Section:
        return self.tender.clause_by_id[chunk.chunk_id].section

    def _has_body(self, index: int) -> bool:
        """A list of enclosures names each annex, and holds none."""
        title, *following = self.tender.chunks[index : index + 2]
        if not following or following[0].source_id != title.source_id:
            return False
        this, next_one = _opened(title), _opened(following[0])
        return not (this and next_one and this["kind"] == next_one["kind"])

    def _after(self, pointer: EvidenceChunk) -> Sequence[EvidenceChunk]:
        start = self.tender.chunks.index(pointer)
        return self.tender.chunks[start + 1 : start + 1 + _OPENING_CHUNKS]
