"""Lexical ranking with BM25, and the fusion of several rankings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jarvis_assets.retrieval.questions import read_question
from jarvis_assets.retrieval.terms import query_terms, searchable

if TYPE_CHECKING:
    from jarvis_assets.core.records import EvidenceChunk

_SATURATION = 1.2
_LENGTH_PENALTY = 0.6
_FUSION_DAMPING = 10


@dataclass(frozen=True)
class Scored:
    chunk: "EvidenceChunk"
    score: float


def bm25(texts: Sequence[str], terms: Mapping[str, float]) -> list[float]:
    """Scores searchable texts. Retrieval stays within a case, where scanning beats building postings."""
    scores = [0.0] * len(texts)
    average = sum(map(len, texts)) / len(texts) if texts else 0
    for term, weight in terms.items():
        holders = [(index, text.count(term)) for index, text in enumerate(texts) if term in text]
        rarity = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index, count in holders:
            damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(texts[index]) / average)
            scores[index] += weight * rarity * count * (_SATURATION + 1) / (count + damping)
    return scores


def best_first(scores: Sequence[float]) -> list[int]:
    """Positions of the scores above zero. Ties keep reading order."""
    return sorted((index for index, score in enumerate(scores) if score > 0), key=lambda index: -scores[index])


def fuse(rankings: Sequence[tuple[Sequence[int], float]], size: int) -> list[float]:
    """Reciprocal rank fusion of weighted rankings, which needs no common scale of scores."""
    scores = [0.0] * size
    for ranking, weight in rankings:
        for place, index in enumerate(ranking):
            scores[index] += weight / (_FUSION_DAMPING + place)
    return scores


def shown(chunk: "EvidenceChunk") -> str:
    """A chunk under its headings, which for a piece of a table are its title, unit and header."""
    return "\n".join([*(heading for heading in chunk.headings if heading not in chunk.text), chunk.text])


class ChunkIndex:
    """Ranks any chunks by their words. Build it once for many questions."""

    def __init__(self, chunks: Sequence["EvidenceChunk"]) -> None:
        self._chunks = chunks
        self._texts = [searchable(shown(chunk)) for chunk in chunks]

    def rank(self, question: str, *, about_filings: bool = False) -> list[Scored]:
        """The chunks that share a term with the question, best first. `about_filings` adds the words filings use."""
        scores = bm25(self._texts, read_question(question).terms if about_filings else query_terms(question))
        return [Scored(self._chunks[index], scores[index]) for index in best_first(scores)]
