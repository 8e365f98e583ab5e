"""Everything known about one reviewed case. Reports and exports are views of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pydantic import AwareDatetime

from jarvis_assets.core.records import Challenge, Citation, Decision, EvidenceChunk, Gap, Record, Severity, Verdict
from jarvis_assets.documents.unseen import is_taken_on_trust
from jarvis_assets.tender.annexes import Annex, annexes_not_supplied
from jarvis_assets.tender.completeness import Part, missing_parts, parts_titled
from jarvis_assets.tender.coverage import Coverage
from jarvis_assets.tender.decided import decisions_by_point
from jarvis_assets.tender.decisions import Changes, Doubt, compare_drafts
from jarvis_assets.tender.findings import OPEN, Finding, Place, Standing, places_of
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.notes.decided import Noted, noted
from jarvis_assets.tender.notes.records import Note
from jarvis_assets.tender.profile_records import Regime
from jarvis_assets.tender.review_records import ReviewPoint, RuleResult, RuleStatus
from jarvis_assets.tender.tender import Tender


class Conclusion(StrEnum):
    FINDINGS = "findings"
    CLEAR = "clear"
    INCOMPLETE = "incomplete"


class CheckResult(Record):
    name: str
    passed: bool
    blocking: bool


class Manifest(Record):
    """The run that released a review."""

    run_id: str
    version: str
    started_at: AwareDatetime
    finished_at: AwareDatetime
    mode: str
    rules_digest: str
    checks: tuple[CheckResult, ...] = ()


@dataclass(frozen=True)
class PreviousReview:
    case_id: str
    points: Sequence[ReviewPoint]
    verdicts: Sequence[Verdict]
    chunks: Sequence[EvidenceChunk]
    same_purchase: bool = True
    """False if the case was handed in as its next draft, and turned out to be about something else."""


@dataclass(frozen=True)
class Review:
    case_id: str
    title: str
    tender: Tender
    points: Sequence[ReviewPoint]
    rule_results: Sequence[RuleResult]
    challenges: Sequence[Challenge]
    verdicts: Sequence[Verdict]
    library: Library
    decisions: Sequence[Decision] = ()
    """Those made on this case and on its earlier drafts."""
    previous: PreviousReview | None = None
    manifest: Manifest | None = None
    notice: str = ""
    """How a model's second look went, if one was asked for."""
    notes: Sequence[Note] = ()

    @cached_property
    def noted(self) -> list[Noted]:
        """The drafting notes, dismissed ones too. Nothing else in a review depends on them."""
        return noted(self.notes, self.tender.chunk_by_id, self.decisions)

    @cached_property
    def findings(self) -> list[Finding]:
        """Every point, filtered ones too: by standing, then severity, then where it stands in the files."""
        return self._findings(self.points, self.verdicts, self.tender.chunk_by_id)

    def place(self, citation: Citation) -> Place:
        return Place(self.tender.chunk_by_id[citation.chunk_id], citation)

    def standing(self, *standings: Standing) -> list[Finding]:
        return [finding for finding in self.findings if finding.standing in standings]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each open finding's number by claim id, which is the same in every report, sheet and comment."""
        return {finding.point.claim_id: number for number, finding in enumerate(self.standing(*OPEN), start=1)}

    @cached_property
    def reported(self) -> list[Finding]:
        """The findings of either tier. A point that awaits evidence counts only if it has words to show."""
        return [finding for finding in self.standing(*OPEN) if finding.standing != Standing.AWAITING or finding.main]

    @cached_property
    def annexes_not_supplied(self) -> list[Annex]:
        return annexes_not_supplied(self.tender) if self.tender.is_tender else []

    @cached_property
    def missing_parts(self) -> list[Part]:
        return missing_parts(self.tender, self.annexes_not_supplied) if self.tender.is_tender else []

    @property
    def timed_out(self) -> list[RuleResult]:
        return [result for result in self.rule_results if result.timed_out]

    @property
    def skipped_pictures(self) -> list[Gap]:
        """Screenshots and formulas are too common to list as unread beside findings, but they do rule out "clear"."""
        return [] if self.reported else [gap for _, gap in self.tender.gaps if is_taken_on_trust(gap.reason)]

    @property
    def is_whole(self) -> bool:
        """Whether every part of a tender was there, was read, and met every rule."""
        lacking = self.tender.unread or self.skipped_pictures or self.missing_parts or self.timed_out
        return self.tender.is_tender and not lacking

    @property
    def advice_only(self) -> bool:
        """Whether no procurement law binds the purchase, so that nothing in it can be called a breach."""
        return self.tender.is_tender and self.tender.profile.regime == Regime.OTHER

    @property
    def conclusion(self) -> Conclusion:
        if self.tender.is_tender and self.reported:
            return Conclusion.FINDINGS
        return Conclusion.CLEAR if self.is_whole else Conclusion.INCOMPLETE

    @cached_property
    def changes(self) -> Changes | None:
        if self.previous is None:
            return None
        if not self.previous.same_purchase:
            return Changes(self.previous.case_id, same_purchase=False)
        chunks = {chunk.chunk_id: chunk for chunk in self.previous.chunks}
        raised = (*OPEN, Standing.DISMISSED)
        earlier = self._findings(self.previous.points, self.previous.verdicts, chunks)
        earlier = [finding for finding in earlier if finding.standing in raised]
        faulty = {place.chunk.chunk_id for finding in earlier for place in finding.direct_places}
        coverage = Coverage(self.previous.chunks, self.tender.chunks, faulty)
        return compare_drafts(
            self.previous.case_id,
            earlier,
            self.standing(*raised),
            lambda finding: self._doubt_about(finding, coverage),
            much_shorter=coverage.is_much_shorter,
        )

    def _doubt_about(self, gone: Finding, coverage: Coverage) -> Doubt | None:
        """A finding of the earlier draft is fixed only if its part was read again, has changed, and met its rule."""
        chunks = [place.chunk for place in gone.places]
        if self.tender.unread:
            return Doubt.UNREAD
        if not self.tender.is_tender or not all(map(coverage.was_read, chunks)):
            return Doubt.ABSENT
        if set(self.missing_parts) & parts_titled(gone.main.chunk) if gone.main else coverage.is_much_shorter:
            return Doubt.ABSENT
        status = next((each.status for each in self.rule_results if each.rule_id == gone.point.rule_id), None)
        if status in (None, RuleStatus.NOT_EVALUABLE):
            return Doubt.NOT_EVALUABLE
        return Doubt.UNCHANGED if gone.main and all(map(coverage.is_unchanged, chunks)) else None

    def _findings(
        self, points: Sequence[ReviewPoint], verdicts: Sequence[Verdict], chunks: Mapping[str, EvidenceChunk]
    ) -> list[Finding]:
        verdict_of = {verdict.claim_id: verdict for verdict in verdicts}
        decided = decisions_by_point(points, chunks, self.decisions)
        findings = [
            Finding(point, verdict_of[point.claim_id], places_of(point, chunks), decided.get(point.claim_id))
            for point in points
        ]
        return sorted(findings, key=_reading_order)


def _reading_order(finding: Finding) -> tuple[object, ...]:
    main, point = finding.main, finding.point
    where = (0, main.chunk.file, main.chunk.position, main.citation.start) if main else (1,)
    standing, severity = list(Standing).index(finding.standing), list(Severity).index(point.severity)
    return standing, -severity, where, point.rule_id, point.claim_id
