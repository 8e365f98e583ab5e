"""What a question shows the model: passages in batches that fit its context, the law, and the purchase."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar

from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.core.text import plain
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.reports.wording import name_of_choice, say_fact
from jarvis_assets.tender.review_records import BINDING_ROLES, Clause
from jarvis_assets.tender.rule_files import Family
from jarvis_assets.tender.tender import Tender

Item = TypeVar("Item")

_OVERLAP = 150
"""Characters that the parts of a split chunk share, so that a sentence on the cut is whole in one of them."""
_HEADING_LENGTH = 40
_PASSAGE_OVERHEAD = 10
_GROUP_OVERHEAD = 50


@dataclass(frozen=True)
class Passage:
    number: int
    """Stands for the chunk in a question. Chunk ids would cost a quarter of a tender's tokens."""
    chunk: EvidenceChunk
    clause: Clause
    text: str
    """The chunk's text, or one part of a chunk that is too long for a question."""
    first_row: str
    """Of its table, without which a row that is shown alone means little."""

    @property
    def binds(self) -> bool:
        return self.clause.role in BINDING_ROLES

    @property
    def group(self) -> tuple[str, str, str]:
        headings = [self.chunk.file] if not self.chunk.headings else self.chunk.headings
        return " › ".join(heading[:_HEADING_LENGTH] for heading in headings), self.clause.role.value, self.first_row


def passages_of(tender: Tender, longest: int) -> list[Passage]:
    step = longest - min(_OVERLAP, longest // 4)
    parts = (
        (chunk, chunk.text[start : start + longest])
        for chunk in tender.chunks
        for start in range(0, max(len(chunk.text) - longest, 0) + step, step)
    )
    first_rows: dict[tuple[str, int | None], str] = {
        (chunk.source_id, chunk.table): chunk.text[: 2 * _HEADING_LENGTH]
        for chunk in reversed(tender.chunks)
        if chunk.table
    }
    return [
        Passage(
            number, chunk, tender.clause_by_id[chunk.chunk_id], text, first_rows.get((chunk.source_id, chunk.table), "")
        )
        for number, (chunk, text) in enumerate(parts, start=1)
    ]


def shown(passages: Iterable[Passage]) -> list[dict[str, Any]]:
    return [
        {
            "under": under,
            "role": role,
            **({"first_row": first_row} if first_row else {}),
            "text": {str(passage.number): passage.text for passage in group},
        }
        for (under, role, first_row), group in groupby(passages, key=lambda passage: passage.group)
    ]


def packed(items: Iterable[Item], size: Callable[[Item], int], room: int) -> list[list[Item]]:
    """Every item, in order, in lists that each fit the room."""
    packs: list[list[Item]] = []
    used = 0
    for item in items:
        if not packs or used + size(item) > room:
            packs.append([])
            used = 0
        packs[-1].append(item)
        used += size(item)
    return packs


def batches(passages: Sequence[Passage], room: int) -> list[list[Passage]]:
    """A heading is paid for once by the passages under it."""
    opening = {next(group).number for _, group in groupby(passages, key=lambda passage: passage.group)}
    return packed(passages, lambda passage: size_of(passage, headed=passage.number in opening), room)


def size_of(passage: Passage, *, headed: bool = True) -> int:
    return len(passage.text) + _PASSAGE_OVERHEAD + headed * (sum(map(len, passage.group)) + _GROUP_OVERHEAD)


def fitting(items: Iterable[Item], room: int) -> list[Item]:
    """The first items that fit."""
    packs = packed(items, lambda item: len(json.dumps(item, ensure_ascii=False)) + 2, room)
    return packs[0] if packs else []


def about_words(passages: Iterable[Passage], words: Iterable[str], room: int) -> tuple[list[Passage], list[Passage]]:
    """The passages that hold the rarest and the most of the words, in reading order, and those with no room."""
    wanted = {plain(word) or word.strip() for word in words} - {""}
    held = {
        passage.number: (passage, found)
        for passage in passages
        for text in [f"{plain(passage.text)} {passage.text}"]
        if (found := [word for word in wanted if word in text])
    }
    spread = Counter(word for _, found in held.values() for word in found)
    ranked = sorted(held.values(), key=lambda pair: -round(sum(1 / spread[word] for word in pair[1]), 9))
    chosen: list[Passage] = []
    left_out: list[Passage] = []
    for passage, _ in ranked:
        fits = size_of(passage) <= room or not chosen
        (chosen if fits else left_out).append(passage)
        room -= fits * size_of(passage)
    return in_order(chosen), in_order(left_out)


def in_order(passages: Iterable[Passage]) -> list[Passage]:
    return sorted({passage.number: passage for passage in passages}.values(), key=lambda passage: passage.number)


def law_for(families: Collection[Family], tender: Tender, library: Library, room: int) -> dict[str, str]:
    """The gists of the articles in force that these families' rules rest on, the most used first."""
    uses = Counter(name for rule in library.rules.values() if rule.family in families for name in rule.authority)
    authorities = library.law.in_force((name for name, _ in uses.most_common()), tender.profile)
    return dict(fitting(((authority.id, authority.gist) for authority in authorities), room))


def purchase(tender: Tender, room: int) -> dict[str, object]:
    profile = tender.profile
    facts = dict.fromkeys("：".join(say_fact(fact)) for fact in tender.facts)
    return {
        "name": profile.project_name,
        "method": name_of_choice("method", profile.method),
        "type": name_of_choice("project_type", profile.project_type),
        "region": profile.region,
        "facts": fitting(facts, room),
    }


def outline(tender: Tender) -> Iterator[str]:
    """Chapters first, so that a cut list still spans the tender."""
    paths = dict.fromkeys(chunk.headings[:depth] for depth in (1, 2) for chunk in tender.binding_chunks())
    return (" › ".join(heading[:_HEADING_LENGTH] for heading in path) for path in paths if path)
