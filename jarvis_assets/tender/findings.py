"""A review point as a reader meets it: with its verdict, its places and what a person decided about it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import Citation, Decision, EvidenceChunk, Outcome, Ruling, Stance, Verdict
from jarvis_assets.tender.review_records import ReviewPoint

SENTENCE_END = re.compile(r"[。；;！？\n]| \| ")
_IN_NUMBER = re.compile(r"[\d.,．]")
_REACH = 70


class Standing(StrEnum):
    FORMAL = "formal"
    REVIEW = "review"
    AWAITING = "awaiting"
    """Evidence is missing, so a person has to look."""
    DISMISSED = "dismissed"
    FILTERED = "filtered"


OPEN = (Standing.FORMAL, Standing.REVIEW, Standing.AWAITING)
_STANDINGS = {Outcome.UPHELD: Standing.FORMAL, Outcome.CONTESTED: Standing.REVIEW}


@dataclass(frozen=True)
class Place:
    chunk: EvidenceChunk
    citation: Citation

    @property
    def quote(self) -> str:
        return self.citation.quote(self.chunk)

    @property
    def in_context(self) -> str:
        return self.quote.join(self.surroundings())

    def surroundings(self) -> tuple[str, str]:
        """The rest of the sentence or cell before and after the quote. A long one is cut, but never inside a number."""
        text, start, end = self.chunk.text, self.citation.start, self.citation.end
        first, last = max(start - _REACH, 0), min(end + _REACH, len(text))
        while first > 0 and _IN_NUMBER.match(text, first - 1):
            first -= 1
        while _IN_NUMBER.match(text, last):
            last += 1
        before = SENTENCE_END.split(("…" if first else "") + text[first:start])[-1]
        after = text[end:last] + ("…" if last < len(text) else "")
        if SENTENCE_END.match(text, end - 1):
            after = ""
        elif stop := SENTENCE_END.search(after):
            after = after[: stop.end()].rstrip(" |\n")
        return before.lstrip(), after


class Decidable:
    """A finding or a drafting note."""

    said: Decision | None
    """A person's last word on it, which may be a note alone."""

    @property
    def decision(self) -> Decision | None:
        return self.said if self.said and self.said.decides else None

    @property
    def remark(self) -> Decision | None:
        """The last word, if a reader has anything to learn from it."""
        return self.said if self.said and (self.said.decides or self.said.note) else None


@dataclass(frozen=True)
class Finding(Decidable):
    point: ReviewPoint
    verdict: Verdict
    places: tuple[Place, ...]
    """The main place comes first. A missing clause has none."""
    said: Decision | None = None

    @property
    def standing(self) -> Standing:
        if self.verdict.outcome == Outcome.REFUTED:
            return Standing.FILTERED
        if self.decision:
            return Standing.FORMAL if self.decision.ruling == Ruling.ACCEPTED else Standing.DISMISSED
        return _STANDINGS.get(self.verdict.outcome, Standing.AWAITING)

    @property
    def confirmed(self) -> bool:
        """Whether a person has accepted it."""
        return self.decision is not None and self.standing == Standing.FORMAL

    @property
    def main(self) -> Place | None:
        return self.places[0] if self.places and self.places[0].citation.stance == Stance.DIRECT else None

    @property
    def direct_places(self) -> list[Place]:
        """Where the fault is, as against the clauses that only bear on it."""
        return [place for place in self.places if place.citation.stance == Stance.DIRECT]

    @property
    def other_places(self) -> tuple[Place, ...]:
        return self.places[1:] if self.main else self.places

    @property
    def from_ocr(self) -> bool:
        return any(place.chunk.from_ocr for place in self.places)


def by_rule(findings: Iterable[Finding]) -> defaultdict[str, list[Finding]]:
    return grouped(findings, lambda finding: finding.point.rule_id)


def places_of(point: ReviewPoint, chunk_by_id: Mapping[str, EvidenceChunk]) -> tuple[Place, ...]:
    citations = sorted(point.citations, key=lambda citation: citation.stance != Stance.DIRECT)
    return tuple(Place(chunk_by_id[citation.chunk_id], citation) for citation in citations)
