"""The user's own DOCX with our comments and tracked changes. Rejecting the changes gives back their text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import count
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from jarvis_assets.core.characters import written_span
from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents.formats import load, refusal
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.markup.marks import Mark, MarkedUp, writable
from jarvis_assets.documents.markup.paragraphs import accept, delete_emptied
from jarvis_assets.documents.markup.runs import cut_at, runs_between, text_run, track_change
from jarvis_assets.documents.structure.flatten import Line, flatten
from jarvis_assets.documents.structure.locating import locate
from jarvis_assets.documents.word.docx import WordAnchor, read_word
from jarvis_assets.documents.word.kept import Parsed, take
from jarvis_assets.documents.word.package import R, W, WordPackage, integer
from jarvis_assets.documents.word.runs import RUN, TEXT

_COMMENTS_RELATION = f"{R.strip('{}')}/comments"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_LAYOUT = re.compile(r"(?m)(?:^|(?<=\| ))[(（]?[\d.一二三四五六七八九十]{1,6}[)）、.．]|[\W_]")
_NUMBERED = [W + name for name in ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "bookmarkStart")]


@dataclass
class _Placement:
    mark: Mark
    spans: list[tuple[WordAnchor, int, int]]
    """Paragraphs, each with a range among its atoms."""
    replacement: str | None
    runs: list[Element] = field(default_factory=list)
    end: Element | None = None
    """The last element of its tracked change."""


def mark_docx(original: Path, marks: Sequence[Mark], *, when: datetime, author: str = "Jarvis") -> MarkedUp:
    """Where replacements overlap, the earlier mark's is tracked and the later one's is stated in its comment."""
    with _opened(original, marks) as (package, placements):
        editor = _Editor(package, author, when)
        editor.change([placement for placement in placements if placement.spans])
        editor.comment([placement for placement in placements if placement.spans])
        return MarkedUp(package.saved(), [placement.mark for placement in placements if not placement.spans])


def revise_docx(original: Path, marks: Sequence[Mark]) -> MarkedUp:
    """With the replacements made outright. The file's own comments and revisions stay."""
    with _opened(original, marks) as (package, placements):
        editor = _Editor(package, "", datetime.now(UTC))
        editor.change([placement for placement in placements if placement.spans])
        editor.accept()
        return MarkedUp(package.saved(), [placement.mark for placement in placements if placement.end is None])


@contextmanager
def _opened(original: Path, marks: Sequence[Mark]) -> Iterator[tuple[WordPackage, list[_Placement]]]:
    try:
        content = load(original)
        package, lines = take(digest_of(content)) or _parsed(content)
        by_text = defaultdict(list)
        for position, line in enumerate(lines):
            by_text[line.piece.text].append((position, line))
        yield package, [_place(mark, by_text[mark.chunk.text] or _resembling(mark, lines)) for mark in marks]
    except Unreadable as error:
        raise refusal(original.name, error) from error


def _parsed(content: bytes) -> Parsed:
    package = WordPackage(content)
    lines = [line for line in flatten(read_word(package), lambda *_: []) if isinstance(line, Line)]
    locate(lines)
    return package, lines


def _resembling(mark: Mark, lines: list[Line]) -> list[tuple[int, Line]]:
    """A file converted from an older format may be numbered, spaced and parted differently from its chunks."""
    text = mark.chunk.text
    own = text[text.rfind("\n", 0, mark.start) + 1 : mark.end + len(text[mark.end :].partition("\n")[0])]
    whole, paragraph = _bare(text), _bare(own)
    alike = [(position, line) for position, line in enumerate(lines) if whole and _bare(line.piece.text) == whole]
    holding = [pair for pair in enumerate(lines) if paragraph and paragraph in _bare(pair[1].piece.text)]
    return alike or (holding if len(holding) == 1 else [])


@lru_cache(maxsize=8192)
def _bare(text: str) -> str:
    return _LAYOUT.sub("", text)


def _span_in(text: str, mark: Mark) -> tuple[int, int]:
    if text == mark.chunk.text:
        return mark.start, mark.end
    blocks = SequenceMatcher(None, mark.chunk.text, text, autojunk=False).get_matching_blocks()
    shared = [(max(a, mark.start), min(a + size, mark.end), b - a) for a, b, size in blocks]
    moved = [(start + shift, end + shift) for start, end, shift in shared if start < end]
    return (moved[0][0], moved[-1][1]) if moved else (0, 0)


def _place(mark: Mark, candidates: list[tuple[int, Line]]) -> _Placement:
    chunk = mark.chunk
    if chunk.from_ocr or not candidates:
        return _Placement(mark, [], None)
    # Text read from pictures is not read again here, so the line may stand earlier than its chunk.
    _, line = min(candidates, key=lambda pair: (pair[1].piece.locator != chunk.locator, abs(chunk.position - pair[0])))
    left, right = _span_in(line.piece.text, mark)
    spans: list[tuple[WordAnchor, int, int]] = []
    replacement = mark.replacement
    for offset, paragraph in line.paragraphs:
        start, end = max(left - offset, 0), min(right - offset, len(paragraph.text))
        # A header or footer has no anchor, since Word takes no comment there.
        if start >= end or (anchor := paragraph.anchor) is None:
            continue
        start, end = written_span(paragraph.text, paragraph.written, start, end)
        if end <= anchor.label_length:
            end, replacement = len(paragraph.written or paragraph.text), None
        elif replacement and start < anchor.label_length:
            replacement = replacement.removeprefix(paragraph.text[start : anchor.label_length])
        start = max(start, anchor.label_length) + anchor.shift
        # The break between two lines of one paragraph goes with them.
        start = spans.pop()[1] if spans and spans[-1][0].paragraphs is anchor.paragraphs else start
        spans.append((anchor, start, end + anchor.shift))
    # Words in one of several alternatives have no run of their own to track a change in.
    elements = [element for anchor, _, _ in spans for element in anchor.paragraphs]
    in_runs = all(atom.getparent().tag == RUN for element in elements for atom in element.iter(TEXT))
    in_one_cell = len({next(element.iterancestors(W + "tc"), None) for element in elements}) == 1
    return _Placement(mark, spans, replacement if in_one_cell and in_runs else None)


class _Editor:
    def __init__(self, package: WordPackage, author: str, when: datetime) -> None:
        self._package = package
        self._signature = {W + "author": writable(author), W + "date": f"{when:%Y-%m-%dT%H:%M:%SZ}"}
        self._emptied: list[Element] = []
        self._roots: set[Element] = set()
        comments = (name for name in package.targets.values() if "comments" in name)
        taken = [*package.body.iter(*_NUMBERED), *(each for name in comments for each in package.xml(name))]
        # Well clear of the rarer kinds of revision, which count from the same pool.
        self._ids = count(max((integer(element.get(W + "id"), 0) for element in taken), default=0) + 10_000)

    def change(self, placements: list[_Placement]) -> None:
        # Everything is cut, then found, then changed, since a change shifts the offsets of the marks after it.
        for anchor, start, end in (span for placement in placements for span in placement.spans):
            cut_at(anchor, start)
            cut_at(anchor, end)
            self._package.touch(anchor.paragraphs[0])
        for placement in placements:
            placement.runs = [run for span in placement.spans for run in runs_between(*span, self._stamp)]
        deleted: set[Element] = set()
        for placement in placements:
            tracked = placement.replacement is not None and bool(placement.runs) and deleted.isdisjoint(placement.runs)
            if tracked:
                deleted.update(placement.runs)
                placement.end = track_change(placement.runs, writable(placement.replacement or ""), self._stamp)
        changed = [span[0].paragraphs for each in placements if each.end is not None for span in each.spans]
        self._emptied = delete_emptied(changed, self._stamp)
        self._roots = {paragraphs[0].getroottree().getroot() for paragraphs in changed}

    def accept(self) -> None:
        def is_ours(change: Element) -> bool:
            return all(change.get(name) == value for name, value in self._signature.items())

        for root in self._roots:
            accept(root, [each for each in self._emptied if each.getroottree().getroot() is root], is_ours)

    def comment(self, placements: list[_Placement]) -> None:
        comments = self._package.part_to_edit("word/comments.xml", "comments", _COMMENTS_RELATION, _COMMENTS_TYPE)
        for placement in placements:
            if note := placement.mark.note(tracked=placement.end is not None):
                self._comment(comments, placement, note)

    def _stamp(self) -> dict[str, str]:
        return {W + "id": str(next(self._ids)), **self._signature}

    def _comment(self, comments: Element, placement: _Placement, note: str) -> None:
        stamp = self._stamp()
        comment = etree.SubElement(comments, W + "comment", stamp)
        for line in note.split("\n"):
            paragraph = etree.SubElement(comment, W + "p")
            paragraph.append(text_run(paragraph, line))
        runs = placement.runs or [etree.SubElement(placement.spans[0][0].paragraphs[-1], RUN)]
        first, last = _host(runs[0]), _host(runs[-1] if placement.end is None else placement.end)
        identity = {W + "id": stamp[W + "id"]}
        first.addprevious(first.makeelement(W + "commentRangeStart", identity))
        last.addnext(closing := last.makeelement(W + "commentRangeEnd", identity))
        reference = last.makeelement(RUN)
        reference.append(reference.makeelement(W + "commentReference", identity))
        # Outside any revision or link, so that accepting or rejecting one never takes the comment with it.
        while closing.getparent().tag != W + "p":
            closing = closing.getparent()
        closing.addnext(reference)


def _host(element: Element) -> Element:
    """Word takes no comment inside a text box, so it goes on the box."""
    if next(element.iterancestors(W + "txbxContent"), None) is None:
        # Outside a deletion, so that accepting it leaves the comment in its place.
        return element.getparent() if element.getparent().tag == W + "del" else element
    return list(element.iterancestors(RUN))[-1]
