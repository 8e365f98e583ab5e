"""Tries to knock each review point down, and gives it a verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from jarvis_assets.core.bundles import bundle_of, outcome_of, standing_challenge
from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import Challenge, Citation, Outcome, Severity, Verdict
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.premises import doubted_premises
from jarvis_assets.tender.review_records import BINDING_ROLES, ReviewPoint
from jarvis_assets.tender.tender import Tender


def challenge_points(points: Sequence[ReviewPoint], tender: Tender, library: Library) -> list[Challenge]:
    objections = {point.claim_id: list(_objections(point, tender, library)) for point in points}
    alive = [point for point in points if not any(each.fatal and each.stands for each in objections[point.claim_id])]
    firm = {point.claim_id for point in alive if not any(each.stands for each in objections[point.claim_id])}
    for point, original in _duplicates(alive, firm, library):
        text = library.policy.wording["duplicate"].format(title=original.statement)
        objections[point.claim_id].append(standing_challenge(point, "duplicate", text, fatal=True))
    return [challenge for raised in objections.values() for challenge in dict.fromkeys(raised)]


def judge_points(
    points: Sequence[ReviewPoint], challenges: Sequence[Challenge], tender: Tender, library: Library
) -> list[Verdict]:
    policy = library.policy
    against = grouped(challenges, lambda challenge: challenge.claim_id)
    verdicts = []
    for point in points:
        bundle = bundle_of(point, against[point.claim_id])
        weaknesses = len(bundle.open_challenges) + len(bundle.missing) + bool(bundle.conflicting) + (not bundle.direct)
        strength = 0.0 if bundle.fatal_challenges else round((1 - policy.strength_lost_per_doubt) ** weaknesses, 3)
        outcome = outcome_of(bundle, strength, policy.formal_bar)
        # An absence has no span to cite. It goes to a person, and is undetermined only if text went unread.
        if outcome == Outcome.UNDETERMINED and not bundle.missing and point.searched and not tender.unread:
            outcome = Outcome.CONTESTED
        reasons = [challenge.objection for challenge in bundle.fatal_challenges or bundle.open_challenges]
        verdicts.append(
            Verdict(
                case_id=tender.case_id,
                claim_id=point.claim_id,
                outcome=outcome,
                reason="；".join(reason.rstrip("。") for reason in reasons or [policy.wording[outcome]]) + "。",
                strength=strength,
                data_digest=library.digest,
            )
        )
    return verdicts


def _objections(point: ReviewPoint, tender: Tender, library: Library) -> Iterator[Challenge]:
    wording, direct = library.policy.wording, point.direct
    objection = partial(standing_challenge, point)
    clauses = [tender.clause_by_id[citation.chunk_id] for citation in direct]
    binding = [clause for clause in clauses if clause.role in BINDING_ROLES]
    yield from (objection("exclusion", text, fatal=True) for text in point.exclusions)
    if clauses and not binding:
        yield objection("template_noise", wording["not_binding"], fatal=True)
    elif binding and not point.exclusions:
        answered = objection("template_noise", wording["binding"], fatal=True)
        yield answered.model_copy(update={"stands": False, "severity": Severity.NONE})
    yield from (objection("doubt", text) for text in point.doubts)
    if not direct and point.searched:
        yield objection("weak_evidence", wording["absence_with_gaps" if tender.unread else "absence"])
    if binding and not any(clause.certain for clause in binding):
        yield objection("weak_evidence", wording["uncertain_role"])
    if direct and all(tender.chunk_by_id[citation.chunk_id].from_ocr for citation in direct):
        yield objection("ocr", wording["ocr"])
    yield from (objection("premise", text) for text in doubted_premises(point.authorities, tender, library.law))
    if not point.authorities:
        yield objection("authority", wording["no_authority"])
    elif all(library.law[name].second_hand for name in point.authorities):
        yield objection("authority", wording["second_hand"])
    elif all(library.law[name].second_hand or library.law[name].arguable for name in point.authorities):
        yield objection("authority", wording["arguable_law"])


def _duplicates(
    points: Sequence[ReviewPoint], firm: set[str], library: Library
) -> Iterator[tuple[ReviewPoint, ReviewPoint]]:
    """Points whose every place is already quoted, at least as firmly, by a rule that theirs yields to."""
    quoted = defaultdict(list)
    for point in points:
        for citation in point.direct:
            quoted[point.rule_id, citation.chunk_id].append((citation, point))

    def quoting(ours: Citation, point: ReviewPoint) -> Iterator[ReviewPoint]:
        rule = library.rules.get(point.rule_id)
        for rule_id in rule.yields_to if rule else ():
            for theirs, other in quoted[rule_id, ours.chunk_id]:
                if theirs.overlaps(ours) and (other.claim_id in firm or point.claim_id not in firm):
                    yield other

    for point in points:
        covering = [next(quoting(ours, point), None) for ours in point.direct]
        if covering and covering[0] and all(covering):
            yield point, covering[0]
