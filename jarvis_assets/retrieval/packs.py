"""Context packs: the best chunks that fit a token budget, with the reason why each chunk is in or out."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from jarvis_assets.core.records import EvidenceChunk, Record
from jarvis_assets.core.text import plain
from jarvis_assets.retrieval.ranking import Scored, bm25
from jarvis_assets.retrieval.splitting import split_spans
from jarvis_assets.retrieval.terms import query_terms, searchable

_SMALLEST_PIECE_TOKENS = 40


class Reason(StrEnum):
    RANKED = "ranked"
    RESERVED = "reserved"
    SPLIT = "split"
    """Too long to fit whole; its best part is in."""
    DUPLICATE = "duplicate"
    IRRELEVANT = "irrelevant"
    SOURCE_FULL = "source_full"
    OVER_BUDGET = "over_budget"


class PackEntry(Record):
    chunk_id: str
    score: float
    included: bool
    reason: Reason
    tokens: int
    """What it takes in the pack, or would have taken."""


@dataclass(frozen=True)
class Piece:
    """A whole chunk or a span of one, so that a citation of it still names the stored chunk."""

    chunk: EvidenceChunk
    start: int
    end: int

    @property
    def text(self) -> str:
        own = self.chunk.text[self.start : self.end]
        return "\n".join([*(heading for heading in self.chunk.headings if heading not in own), own])


@dataclass(frozen=True)
class ContextPack:
    pieces: tuple[Piece, ...]
    """Best first."""
    entries: tuple[PackEntry, ...]
    """One for each candidate."""

    @property
    def tokens(self) -> int:
        return sum(entry.tokens for entry in self.entries if entry.included)


def estimate_tokens(text: str) -> int:
    """Errs on the high side for common tokenizers: a token for each Chinese character, digit or three letters."""
    narrow = sum(character.isascii() and not character.isdigit() for character in text)
    return len(text) - narrow + math.ceil(narrow / 3)


def pack_context(
    candidates: Sequence[Scored],
    budget_tokens: int,
    *,
    question: str = "",
    reserved: Sequence[tuple[Collection[str], int]] = (),
    per_source: int | None = None,
) -> ContextPack:
    """Fills the budget by score. Each of `reserved` holds so many places for the best of the given chunk ids.

    A chunk that does not fit is split, and the part that best answers `question` goes in.
    """
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    held: set[str] = set()
    for chunk_ids, places in reserved:
        held.update([one.chunk.chunk_id for one in ranked if one.chunk.chunk_id in chunk_ids][:places])

    pieces: dict[int, Piece] = {}
    entries: dict[int, PackEntry] = {}
    texts: set[str] = set()
    room, waiting = budget_tokens, len(held)
    for place in sorted(range(len(ranked)), key=lambda place: ranked[place].chunk.chunk_id not in held):
        chunk, score = ranked[place].chunk, ranked[place].score
        is_held = chunk.chunk_id in held
        whole = Piece(chunk, 0, len(chunk.text))
        piece = None
        if plain(whole.text) in texts:
            reason = Reason.DUPLICATE
        elif score <= 0 and not is_held:
            reason = Reason.IRRELEVANT
        elif not is_held and _source_is_full(chunk, pieces.values(), per_source):
            reason = Reason.SOURCE_FULL
        else:
            # Reserved places share the budget, so that a long chunk cannot take the others'.
            piece = _fit(whole, room // max(waiting, 1), question)
            reason = Reason.RESERVED if is_held else Reason.RANKED
            reason = reason if piece == whole else Reason.SPLIT if piece else Reason.OVER_BUDGET
        waiting -= is_held
        tokens = estimate_tokens((piece or whole).text)
        entries[place] = PackEntry(
            chunk_id=chunk.chunk_id, score=score, included=piece is not None, reason=reason, tokens=tokens
        )
        if piece:
            pieces[place] = piece
            texts.add(plain(whole.text))
            room -= tokens
    return ContextPack(tuple(pieces[key] for key in sorted(pieces)), tuple(entries[key] for key in sorted(entries)))


def _source_is_full(chunk: EvidenceChunk, pieces: Collection[Piece], most: int | None) -> bool:
    return most is not None and sum(piece.chunk.source_id == chunk.source_id for piece in pieces) >= most


def _fit(whole: Piece, room: int, question: str) -> Piece | None:
    if estimate_tokens(whole.text) <= room:
        return whole
    chunk = whole.chunk
    for_text = room - sum(estimate_tokens(heading) + 1 for heading in chunk.headings)
    if for_text < _SMALLEST_PIECE_TOKENS:
        return None
    # The text's own density gives long parts; a character for each token always fits.
    for limit in (for_text * len(chunk.text) // estimate_tokens(chunk.text), for_text):
        parts = [Piece(chunk, *span) for span in split_spans(chunk.text, limit)]
        scores = bm25([searchable(part.text) for part in parts], query_terms(question))
        if parts and estimate_tokens((best := parts[scores.index(max(scores))]).text) <= room:
            return best
    return None
