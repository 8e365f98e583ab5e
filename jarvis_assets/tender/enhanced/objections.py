"""The tasks that try to knock points down. An objection sends a point to a person, and can do no more."""

from collections.abc import Sequence

from jarvis_assets.core.bundles import standing_challenge
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Challenge, Stance
from jarvis_assets.tender.enhanced.guards import checked_prose, guarded, located
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.points_shown import evidence_of, finding_numbered, requests_on
from jarvis_assets.tender.enhanced.policy import name_of, prompt, say
from jarvis_assets.tender.enhanced.records import Addition, Unseen
from jarvis_assets.tender.enhanced.replies import Objection
from jarvis_assets.tender.findings import OPEN, Finding, Standing


def review_points(inquiry: Inquiry) -> None:
    """What would be signed. The rules' other points go to a person whatever a model says."""
    _examine(inquiry, [finding for finding in _undecided(inquiry) if finding.standing == Standing.FORMAL])


def review_again(inquiry: Inquiry) -> None:
    """What a model added, by another model if there is one."""
    _examine(inquiry, [finding for finding in _undecided(inquiry) if isinstance(finding.point, Addition)])


def _undecided(inquiry: Inquiry) -> list[Finding]:
    return [finding for finding in inquiry.review.standing(*OPEN) if finding.main and not finding.decision]


def _examine(inquiry: Inquiry, findings: Sequence[Finding]) -> None:
    gathered = inquiry.gathered
    requests = requests_on(inquiry, findings, prompt(inquiry.task, "tests", "views"))
    for request, answer in inquiry.answers(requests):
        viewed = set()
        for view in {view.point: view for view in answer.value.views}.values():
            with guarded(gathered.discarded):
                finding = finding_numbered(view.point, request)
                if view.objection:
                    gathered.objections.append(_challenge(view.objection, finding, request, answer.model, inquiry))
                viewed.add(finding.point.claim_id)
        for finding in request.findings:
            if finding.point.claim_id in viewed:
                gathered.examined.append(finding.point.claim_id)
            else:
                gathered.unseen.append(Unseen(reason="no_view", place=finding.point.statement))


def _challenge(objection: Objection, finding: Finding, request: Request, model: str, inquiry: Inquiry) -> Challenge:
    citation = located(objection.quote, request.passages, Stance.REBUTTING)
    chunk = inquiry.review.tender.chunk_by_id[citation.chunk_id]
    reason = checked_prose(objection.reason, [*evidence_of(finding), chunk.text], inquiry.gathered.discarded)
    text = say("objection", ground=name_of("ground", objection.ground), reason=reason)
    own_id = content_id(finding.point.claim_id, inquiry.task, text)
    return standing_challenge(
        finding.point, objection.ground, text, challenge_id=own_id, raised_by=model, citations=(citation,)
    )
