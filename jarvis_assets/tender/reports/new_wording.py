"""A finding's new wording as a reader meets it, and as changes to the user's file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from jarvis_assets.core.records import Citation
from jarvis_assets.documents.markup.marks import Mark
from jarvis_assets.tender.findings import Finding, Place
from jarvis_assets.tender.redrafting.changes import applied, combined
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import Change, Redraft


@dataclass(frozen=True)
class Passage:
    place: Place
    new: str | None
    """Empty to delete it; None where only the buyer can supply the words."""
    note: str

    def holds(self, citation: Citation) -> bool:
        return self.place.citation.overlaps(citation)


def passages_of(finding: Finding, review: Review) -> list[Passage]:
    passages = []
    for redraft in _redrafts(finding):
        place = review.place(redraft.citation)
        new = applied(place.chunk.text, (redraft.citation.start, redraft.citation.end), redraft.changes).strip()
        passages.append(Passage(place, new if redraft.changes else None, redraft.note))
    return passages


def notes_of(passages: Iterable[Passage]) -> str:
    return "".join(dict.fromkeys(passage.note for passage in passages))


def changes_by_source(findings: Iterable[Finding], review: Review) -> defaultdict[str, list[Mark]]:
    """The changes of all these findings together, as marks without a comment."""
    by_chunk: dict[str, list[Change]] = defaultdict(list)
    for redraft in (redraft for finding in findings for redraft in _redrafts(finding)):
        by_chunk[redraft.citation.chunk_id] += redraft.changes
    marks: defaultdict[str, list[Mark]] = defaultdict(list)
    for chunk_id, changes in by_chunk.items():
        chunk = review.tender.chunk_by_id[chunk_id]
        marks[chunk.source_id] += [
            Mark(chunk, change.start, change.end, "", change.text) for change in combined(chunk.text, changes)
        ]
    return marks


def _redrafts(finding: Finding) -> tuple[Redraft, ...]:
    """A stored point may have only wording to paste over its quote."""
    point = finding.point
    if point.redrafts or point.replacement is None or finding.main is None:
        return point.redrafts
    quote = finding.main.citation
    return (Redraft(citation=quote, changes=(Change(start=quote.start, end=quote.end, text=point.replacement),)),)
