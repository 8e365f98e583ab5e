"""Which lines open a section. Styles are only a hint: real tenders give heading levels to whole pages of clauses."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents.flatten import Line
from jarvis_assets.documents.markers import DIVISIONS, Marker
from jarvis_assets.documents.outline_words import outline_words

UNNUMBERED = "title"
_NAMED_SCHEMES = ("chinese", "bracketed_chinese", "annex", "条")
_SENTENCE = re.compile(r"[。；;，,！？]")
_BRACKETED = re.compile(r"[（(【][^（(【）)】]{0,80}[）)】]")
_COLON = re.compile("[：:]")
_NOT_A_TITLE = re.compile(r"^[（(【□☐☑■√…*]|[：:=＝_＿]|^[\W\d年月日]*$")
_TITLE_LENGTH, _MINOR_TITLE_LENGTH, _LABEL_LENGTH = 40, 20, 16
_COVER_LINES = 3


@dataclass(slots=True)
class Entry:
    """A numbered line or an unnumbered title."""

    index: int
    scheme: str
    number: int = 0
    title: str = ""
    """Empty if it opens no section. It still takes its place in the numbering, and so closes its elder sibling."""
    only_title: bool = False
    """The line says nothing besides."""
    level: int | None = None
    successor: int | None = None
    """The line at which its numbering goes on, past any lists nested in between."""


def find_entries(lines: list[Line], markers: list[Marker | None]) -> list[Entry]:
    entries = []
    for index, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        if line.piece.kind is ChunkKind.PARAGRAPH and not line.paragraphs[0][1].aside:
            entry = _numbered(index, marker, lines, markers) if marker else _unnumbered(index, line)
            if entry:
                entry.level = line.paragraphs[0][1].level
                entries.append(entry)
    _demote_lists(entries)
    _link_successors(entries)
    return entries


def _unnumbered(index: int, line: Line) -> Entry | None:
    paragraph = line.paragraphs[0][1]
    if len(paragraph.text) > 2 * _TITLE_LENGTH:
        return None
    text = "".join(paragraph.text.split())
    if not outline_words().known_title.fullmatch(text):
        bare = _BRACKETED.sub("", text)
        if not (paragraph.level or paragraph.prominent) or _NOT_A_TITLE.search(text) or _SENTENCE.search(bare):
            return None
        if len(bare) > _TITLE_LENGTH * (2 if bare.isascii() else 1) or outline_words().statement.search(bare):
            return None
    # The document's own title would head every path, and its words would colour every section.
    return Entry(index, UNNUMBERED, title=" ".join(paragraph.text.split()) if index else "", only_title=True)


def _numbered(index: int, marker: Marker, lines: list[Line], markers: list[Marker | None]) -> Entry | None:
    text = lines[index].piece.text[:200]
    rest = "".join(text[marker.end :].split())
    bare = _BRACKETED.sub("", rest).strip("：:、.．")
    following = lines[index + 1].piece if index + 1 < len(lines) else None
    entry = Entry(index, marker.scheme, marker.number)
    is_title = len(bare) <= _TITLE_LENGTH and not _SENTENCE.search(bare)
    if marker.scheme in DIVISIONS:
        if not is_title or outline_words().reference.match(text[marker.end :]):
            return None
        if not rest and following and len(following.text) <= _MINOR_TITLE_LENGTH and not markers[index + 1]:
            text = f"{text} {following.text}"
        entry.title, entry.only_title = " ".join(text.split()), True
        return entry
    if not rest and marker.scheme != "annex":
        return None
    label, *value = _COLON.split(bare, maxsplit=1)
    if marker.scheme not in _NAMED_SCHEMES:
        styled = lines[index].paragraphs[0][1].level is not None
        if following is None or not _heads(marker, markers[index + 1]) or marker.scheme == "circled":
            return entry
        is_title = is_title and len(bare) <= (_TITLE_LENGTH if styled else _MINOR_TITLE_LENGTH)
    says_something = bool(outline_words().statement.search(bare))
    if is_title and (not value or marker.scheme == "annex"):
        if not says_something or marker.scheme in _NAMED_SCHEMES or rest.endswith(("：", ":")):
            entry.title, entry.only_title = " ".join(text.split()).rstrip("：:"), not says_something
    elif value and len(label) <= _LABEL_LENGTH and not _SENTENCE.search(label):
        entry.title = " ".join(text[: marker.end].split()) + label
    return entry


def _heads(marker: Marker, following: Marker | None) -> bool:
    """A short item is a heading only if something stands under it."""
    if following is None:
        return marker.scheme != "bracketed"
    return following.number == 1 and following.scheme not in (marker.scheme, *DIVISIONS, "chinese", "annex")


def _demote_lists(entries: list[Entry]) -> None:
    """Several titles in a row are an index or a cover."""
    for (scheme, _), group in groupby(enumerate(entries), lambda pair: (pair[1].scheme, pair[1].index - pair[0])):
        run = [entry for _, entry in group]
        if scheme in DIVISIONS or len(run) < _COVER_LINES:
            continue
        if scheme == UNNUMBERED:
            kept = outline_words().known_title.fullmatch(run[-1].title) or run[-1].level not in (None, run[0].level)
            for entry in run[:-1] if kept else run:
                entry.title = ""
        else:
            for entry, following in pairwise(run):
                if entry.only_title and following.number == entry.number + 1:
                    entry.only_title = False


def _link_successors(entries: list[Entry]) -> None:
    by_scheme: dict[str, list[Entry]] = {}
    for entry in entries:
        by_scheme.setdefault(entry.scheme, []).append(entry)
    for series in by_scheme.values():
        waiting: list[Entry] = []
        for entry in series:
            for depth in range(len(waiting) - 1, max(len(waiting) - 12, -1), -1):
                if waiting[depth].number + 1 == entry.number and entry.number > 1:
                    waiting[depth].successor = entry.index
                    del waiting[depth:]
                    break
            waiting.append(entry)
