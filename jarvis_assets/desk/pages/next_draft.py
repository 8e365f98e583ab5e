"""A tender's drafts: making the next one, linking and unlinking, and two side by side."""

from collections import defaultdict

from starlette.responses import Response

from jarvis_assets.actions.drafts import link_draft, unlink_draft
from jarvis_assets.actions.exports import refresh_exports
from jarvis_assets.actions.redrafting import accept_formal, register_next_draft
from jarvis_assets.core.records import Stance
from jarvis_assets.desk.pages.tender import current_review, start
from jarvis_assets.desk.side_by_side import stretches
from jarvis_assets.desk.states import require_done
from jarvis_assets.desk.visits import Visit, address_of, route
from resources.cases.register import Case
from resources.cases.tender_intake import WORKFLOW


def redraft(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    if visit.typed("formal"):
        visit.desk.chores.finish(case.case_id, accept_formal, visit.home, case, visit.actor)
    visit.desk.chores.finish(case.case_id, refresh_exports, visit.home, case)
    later = register_next_draft(visit.home, case, by=visit.actor, enhanced=bool(visit.typed("enhanced"))).case
    start(visit, later)
    return visit.go(address_of(later))


def relink(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    if visit.typed("to"):
        case = link_draft(visit.home, case, visit.case(visit.typed("to"), WORKFLOW), visit.actor, visit.seen)
    else:
        case = unlink_draft(visit.home, case, visit.actor, visit.seen)
    start(visit, case)
    return visit.go(f"{address_of(case)}#drafts")


def compare(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    review = current_review(visit, case)
    if not (review.previous and review.changes and review.changes.same_purchase):
        return visit.go(address_of(case))
    changes, tags = review.changes, defaultdict(list)
    found = {
        "fixed": changes.fixed,
        "unconfirmed": changes.unconfirmed,
        "remaining": [each for pair in changes.remaining for each in pair],
        "new": changes.new,
    }
    for change, findings in found.items():
        for finding in findings:
            # A contradiction may have been mended on either side.
            places = [each for each in finding.places if each.citation.stance in (Stance.DIRECT, Stance.CONFLICTING)]
            for chunk_id in dict.fromkeys(place.chunk.chunk_id for place in places):
                tags[chunk_id].append((change, finding))
    return visit.page(
        "compare",
        case=case,
        earlier=visit.case(changes.previous_case_id, WORKFLOW),
        changes=changes,
        tags=dict(tags),
        stretches=stretches(review.previous.chunks, review.tender.chunks, set(tags)),
    )


ROUTES = [
    route("/cases/{case_id}/redraft", redraft, "POST", workflow=WORKFLOW),
    route("/cases/{case_id}/previous", relink, "POST", workflow=WORKFLOW),
    route("/cases/{case_id}/compare", compare, workflow=WORKFLOW),
]
