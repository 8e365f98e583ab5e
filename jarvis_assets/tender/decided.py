"""Which of today's points a person's decision is about, in any draft and whatever span the rule quotes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import Citation, DecidedPlace, Decision, EvidenceChunk, Stance
from jarvis_assets.core.text import plain
from jarvis_assets.tender.findings import SENTENCE_END
from jarvis_assets.tender.review_records import ReviewPoint

_ITEM_NUMBER = re.compile(r"\W*(?:\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]+)(?:\s*[、.．)）](?!\d)|\s)")
_ROW_NAME = re.compile(r"([^|]*[^\W\d][^|]*) \| ")

Chunks = Mapping[str, EvidenceChunk]


@dataclass(frozen=True)
class _Spot:
    """A place in letters and digits only. The ranges count within `passage`."""

    passage: str
    sentence: range
    quote: range
    row_name: str
    """In a table, the first cell with words. The same cell in another row is another place."""

    @classmethod
    def of(cls, place: DecidedPlace) -> "_Spot":
        text = place.passage
        cuts = [0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)]
        first = max(cut for cut in cuts if cut <= place.start)
        last = min(cut for cut in cuts if cut >= place.end)
        if number := _ITEM_NUMBER.match(text, first, last):
            first = number.end()
        first, last, start, end = (len(plain(text[:at])) for at in (first, last, place.start, place.end))
        name = _ROW_NAME.search(text, 0, place.start)
        return cls(plain(text), range(first, last), range(start, end), plain(name[1]) if name else "")

    @property
    def words(self) -> str:
        return self.passage[self.sentence.start : self.sentence.stop]

    def meets(self, other: "_Spot", *, by_quote: bool) -> bool:
        """Each one's sentences stand unchanged in the other's passage, and there they, or the quotes, overlap."""
        if self.words not in other.passage or self.row_name not in other.passage or other.row_name not in self.passage:
            return False
        ours, theirs = (self.quote, other.quote) if by_quote else (self.sentence, other.sentence)
        shifts = (found.start() - other.sentence.start for found in re.finditer(re.escape(other.words), self.passage))
        return any(theirs.start + shift < ours.stop and ours.start < theirs.stop + shift for shift in shifts)


def places_cited(citations: Iterable[Citation], chunks: Chunks) -> tuple[DecidedPlace, ...]:
    """Both sides of a contradiction count, since either may be quoted as the main one."""
    return tuple(
        DecidedPlace(chunk_id=each.chunk_id, passage=chunks[each.chunk_id].text, start=each.start, end=each.end)
        for each in citations
        if each.stance in (Stance.DIRECT, Stance.CONFLICTING)
    )


def sentence_of(place: DecidedPlace) -> str:
    """Without its number and punctuation, which may change between drafts."""
    return _Spot.of(place).words


def still_stands(place: DecidedPlace, chunks: Iterable[EvidenceChunk]) -> bool:
    words = sentence_of(place)
    return any(words in plain(chunk.text) for chunk in chunks)


def points_at(place: DecidedPlace, points: Sequence[ReviewPoint], chunks: Chunks) -> list[ReviewPoint]:
    """Those that quote the place's sentence, and first those that quote its very words."""
    spot = _Spot.of(place)
    return [
        point
        for by_quote in (True, False)
        for point in points
        if any(spot.meets(_Spot.of(each), by_quote=by_quote) for each in places_cited(point.citations, chunks))
    ]


def decisions_by_point(
    points: Sequence[ReviewPoint], chunks: Chunks, decisions: Iterable[Decision]
) -> dict[str, Decision]:
    """The last word on each point that has one, by claim id. It may leave the point undecided."""
    latest_first = sorted(decisions, key=lambda decision: decision.decided_at, reverse=True)
    on_points = (decision for decision in latest_first if not decision.is_on_fact)
    by_rule = grouped(on_points, lambda decision: decision.subject_key.partition(":")[0])
    found = {}
    for point in (point for point in points if point.rule_id in by_rule):
        others = [other for other in points if other.rule_id == point.rule_id and other is not point]
        rivals = [_Spot.of(place) for other in others for place in places_cited(other.citations, chunks)]
        if standing := _standing(point, places_cited(point.citations, chunks), rivals, by_rule[point.rule_id]):
            found[point.claim_id] = standing
    return found


def _standing(
    point: ReviewPoint, places: Sequence[DecidedPlace], rivals: Sequence[_Spot], latest_first: Sequence[Decision]
) -> Decision | None:
    """Every place must have been decided, and all alike, so that a place which a later draft adds is never hidden."""
    spots: Sequence[_Spot | None] = [_Spot.of(place) for place in places] if places else [None]
    each = [next((one for one in latest_first if _is_about(one, point, spot, rivals)), None) for spot in spots]
    decisions = [decision for decision in latest_first if decision in each]
    if None in each or len({decision.ruling for decision in decisions}) > 1:
        return None
    # A later draft may have repeated the very sentence elsewhere.
    decided = {(decision.case_id, place.chunk_id) for decision in decisions for place in decision.places}
    most = max(sum(case_id == decision.case_id for case_id, _ in decided) for decision in decisions)
    carried = any(decision.case_id != point.case_id for decision in decisions)
    return None if carried and 0 < most < len({place.chunk_id for place in places}) else decisions[0]


def _is_about(decision: Decision, point: ReviewPoint, spot: _Spot | None, rivals: Sequence[_Spot]) -> bool:
    same_case, same_key = decision.case_id == point.case_id, decision.subject_key == point.decision_key
    if decision.subject_id == point.claim_id or (same_key and (spot is None or not decision.places)):
        return True
    # Another reading of the same files may find lots where the first found none.
    if spot is None or (decision.lot != point.lot and not (same_case and None in (decision.lot, point.lot))):
        return False
    shared = any(spot.meets(rival, by_quote=False) for rival in rivals)
    return any(_Spot.of(place).meets(spot, by_quote=shared) for place in decision.places)
