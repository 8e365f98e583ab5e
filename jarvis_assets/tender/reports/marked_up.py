"""The user's own Word and PDF files, with each finding written on the words that it quotes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import Source, Stance
from jarvis_assets.documents.markup.marks import Mark, MarkedUp
from jarvis_assets.tender.findings import OPEN, Finding, Place, Standing
from jarvis_assets.tender.reports.drafting_notes import note_marks
from jarvis_assets.tender.reports.new_wording import Passage, changes_by_source, notes_of, passages_of
from jarvis_assets.tender.reports.originals import editable, numbered_sources
from jarvis_assets.tender.reports.wording import (
    authorities_of,
    name_of,
    say,
    say_authority,
    say_correction,
    say_fact,
    say_locator,
    say_remark,
    say_wording,
)
from jarvis_assets.tender.review import Review


@dataclass(frozen=True)
class MarkedCopy:
    file: str
    """The file as the user named it."""
    marks: int
    unplaced: Sequence[Mark]
    why_unplaced: str
    name: str | None = None
    """None if no copy could be made."""
    content: bytes = b""


def marked_copies(review: Review, originals: Mapping[str, Path]) -> list[MarkedCopy]:
    """One for each file that an open finding, a note or a correction quotes."""
    of_findings = (mark for finding in review.standing(*OPEN) for mark in _marks(finding, review))
    marks = grouped((*of_findings, *note_marks(review), *_correction_marks(review)), lambda mark: mark.chunk.source_id)
    changes = changes_by_source(review.standing(Standing.FORMAL), review)
    when = review.manifest.finished_at if review.manifest else datetime.now(UTC)
    return [
        _copy(source, stem, marks[source.source_id], changes[source.source_id], originals, when)
        for stem, source in numbered_sources(review, "marked-up")
        if marks[source.source_id]
    ]


def _marks(finding: Finding, review: Review) -> Iterator[Mark]:
    """A passage that is reworded gets one comment, however many places it holds."""
    passages = passages_of(finding, review) if finding.standing == Standing.FORMAL else []
    in_pdf = {source.source_id for source in review.tender.sources if source.format == "pdf"}
    commented: list[Passage] = []
    for place in finding.places:
        own = [passage for passage in passages if passage.holds(place.citation)]
        if own and all(passage in commented for passage in own):
            continue
        commented += own
        wording = say_wording(own) if place.chunk.source_id in in_pdf else notes_of(own)
        comment = "\n".join(filter(None, (*_comment(finding, place, review), wording)))
        yield Mark(place.chunk, place.citation.start, place.citation.end, comment)


def _correction_marks(review: Review) -> Iterator[Mark]:
    for fact in review.tender.facts:
        if fact.citation and (correction := say_correction(fact, review)):
            comment = say("comment_corrected", name=say_fact(fact)[0], value=fact.display, correction=correction)
            chunk = review.tender.chunk_by_id[fact.citation.chunk_id]
            yield Mark(chunk, fact.citation.start, fact.citation.end, comment)


def _comment(finding: Finding, place: Place, review: Review) -> Iterator[str]:
    point = finding.point
    yield say(
        "comment_title",
        number=review.numbers[point.claim_id],
        standing=name_of("standing", finding.standing),
        severity=name_of("severity", point.severity),
        title=point.statement + (say("bracket", text=say("confirmed")) if finding.confirmed else ""),
    )
    if finding.main and place != finding.main:
        stance = name_of("stance", place.citation.stance)
        yield say("comment_elsewhere", stance=stance, place=say_locator(finding.main.chunk, review))
        if place.citation.stance == Stance.DIRECT:
            yield say("labelled", label=say("fix"), text=point.suggestion)
        return
    yield point.reason
    if finding.standing != Standing.FORMAL:
        yield say("labelled", label=say("doubt"), text=finding.verdict.reason)
    for authority in authorities_of(finding, review)[:1]:
        yield say("labelled", label=say("basis"), text=say_authority(authority))
    yield say("labelled", label=say("fix"), text=point.suggestion)
    if finding.remark:
        yield say_remark(finding.remark)
    if finding.from_ocr:
        yield say("ocr")


def _copy(
    source: Source, stem: str, marks: list[Mark], changes: list[Mark], originals: Mapping[str, Path], when: datetime
) -> MarkedCopy:
    try:
        with editable(source, originals) as original:
            marked = _marked(original, marks, changes, when)
    except InputError as error:
        # A file that could be read may still resist editing. That must not cost the user their report.
        return MarkedCopy(source.name, len(marks), marks, str(error))
    unplaced = [mark for mark in marked.unplaced if mark.comment]
    why = say("words_not_found") if unplaced else ""
    return MarkedCopy(source.name, len(marks), unplaced, why, stem + original.suffix, marked.content)


def _marked(original: Path, marks: list[Mark], changes: list[Mark], when: datetime) -> MarkedUp:
    if original.suffix == ".pdf":
        from jarvis_assets.documents.markup.pdf import mark_pdf

        return mark_pdf(original, marks, when=when)
    from jarvis_assets.documents.markup.docx import mark_docx

    return mark_docx(original, [*marks, *changes], when=when)
