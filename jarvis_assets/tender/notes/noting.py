"""Runs the checks of each kind, and gathers what they find into one note."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Citation, Outcome, Verdict
from jarvis_assets.core.text import plain
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.notes import deductions, marks, measures, names, numbering, score_bands, standards
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import Check, kinds
from jarvis_assets.tender.notes.records import Note, Problem
from jarvis_assets.tender.notes.standard_list import Standards
from jarvis_assets.tender.review_records import ReviewPoint
from jarvis_assets.tender.tender import Tender

_WEIGHING = deductions, marks, measures, names, numbering, score_bands, standards
_MODULES = {module.__name__.rpartition(".")[2]: module for module in _WEIGHING}


def drafting_notes(
    tender: Tender,
    library: Library,
    known: Standards,
    points: Sequence[ReviewPoint] = (),
    verdicts: Sequence[Verdict] = (),
    turned_off: Collection[str] = (),
) -> list[Note]:
    """A place is left out where one of the findings among `points` already says the same."""
    if not tender.is_tender:
        return []
    draft = Draft(tender, library.language(tender.profile.domains), known)
    refuted = {verdict.claim_id for verdict in verdicts if verdict.outcome == Outcome.REFUTED}
    findings = [point for point in points if point.claim_id not in refuted]
    notes = []
    for name, kind in kinds().items():
        off = name in turned_off
        problems = () if off else tuple(_problems(kind.checks, draft, findings))
        if problems or off:
            spans = [(each.chunk_id, each.start, each.end) for problem in problems for each in problem.citations]
            note_id = content_id("tender", tender.case_id, "note", name, spans)
            notes.append(
                Note(
                    case_id=tender.case_id,
                    note_id=note_id,
                    kind=name,
                    title=kind.title,
                    problems=problems,
                    turned_off=off,
                )
            )
    return notes


def _problems(checks: Sequence[Check], draft: Draft, findings: Sequence[ReviewPoint]) -> Iterator[Problem]:
    """Within a kind, the first check to find a place keeps it. Places with the same remark are one problem."""
    noted: dict[str, list[Citation]] = defaultdict(list)
    problems: dict[tuple[str, str], tuple[str, list[Citation]]] = {}
    for check in checks:
        covered = [each for point in findings if point.rule_id in check.covered_by for each in point.citations]
        spots = draft.spots(check)
        remarks = list(_weigher(check)(draft, spots)) if spots else []
        if check.once:
            first = {plain(draft.tender.quote(each.citation)): each for each in reversed(remarks)}
            remarks = [each for each in remarks if first[plain(draft.tender.quote(each.citation))] is each]
        for each in remarks:
            place = each.citation
            if place.start < place.end and not any(map(place.overlaps, [*noted[place.chunk_id], *covered])):
                noted[place.chunk_id].append(place)
                wording = check.remark.format(**each.values), check.suggestion
                problems.setdefault(wording, (check.name, []))[1].append(place)
    for (said, suggestion), (name, places) in problems.items():
        yield Problem(name=name, remark=said, suggestion=suggestion, citations=tuple(places))


def _weigher(check: Check) -> Callable[[Draft, list[Spot]], Iterable[Remark]]:
    if check.weighed_by is None:
        return lambda draft, spots: map(remark, spots)
    module, function = check.weighed_by.split(".")
    return getattr(_MODULES[module], function)
