"""Verdicts after the second look. The rules' own bundle, challenges and bar decide; a model only supplies rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from jarvis_assets.core.bundles import standing_challenge
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Challenge, Outcome, Verdict
from jarvis_assets.tender.adjudication import challenge_points, judge_points
from jarvis_assets.tender.enhanced.additions import addition_id
from jarvis_assets.tender.enhanced.anchoring import anchored
from jarvis_assets.tender.enhanced.policy import say
from jarvis_assets.tender.enhanced.records import Addition, ModelTask
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.reports.bases import stored
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import BINDING_ROLES, ReviewPoint
from jarvis_assets.tender.tender import Tender


@dataclass(frozen=True)
class SecondLook:
    additions: Sequence[Addition]
    challenges: Sequence[Challenge]
    verdicts: Sequence[Verdict]
    """On the additions, and on the rules' points that a model objected to."""

    def applied_to(self, review: Review) -> Review:
        return replace(
            review,
            points=list({point.claim_id: point for point in (*review.points, *self.additions)}.values()),
            challenges=list({each.challenge_id: each for each in (*review.challenges, *self.challenges)}.values()),
            verdicts=list({verdict.claim_id: verdict for verdict in (*review.verdicts, *self.verdicts)}.values()),
        )


def weigh(review: Review, tasks: Sequence[ModelTask]) -> SecondLook:
    """`review` is the rule-based one. The tasks may be older than its points, if a person has decided since."""
    tasks = [anchored(task, review) for task in tasks]
    tender, library = _with_roles(review.tender, tasks), review.library
    kept = judge_decided([point for point in review.points if isinstance(point, Addition)], review.tender, library)
    refuted = {verdict.claim_id for verdict in review.verdicts if verdict.outcome == Outcome.REFUTED}
    alive = [point for point in review.points if point.claim_id not in refuted]
    fresh = _fresh(tasks, review)
    open_to_objection = {point.claim_id for point in (*alive, *fresh)} - {each.claim_id for each in kept.additions}
    objections = [
        objection
        for task in tasks
        for objection in task.objections
        if objection.claim_id in open_to_objection
        and all(citation.chunk_id in tender.chunk_by_id for citation in objection.citations)
    ]
    challenges = [*challenge_points(fresh, tender, library), *objections]
    challenges += _duplicates(fresh, alive, challenges, library)

    doubted = {challenge.claim_id for challenge in challenges if challenge.stands}
    usable = {claim_id for task in tasks for claim_id in task.examined} - doubted
    additions = [each.model_copy(update={"usable": each.claim_id in usable}) for each in fresh]
    challenges = [*map(_origin, additions), *challenges]
    judged = [*(point for point in alive if point.claim_id in doubted), *additions]
    verdicts = judge_points(judged, [*review.challenges, *challenges], tender, library)
    return SecondLook([*kept.additions, *additions], [*kept.challenges, *challenges], [*kept.verdicts, *verdicts])


def judge_decided(additions: Sequence[Addition], tender: Tender, library: Library) -> SecondLook:
    """A person has spoken on these, so nothing filters them out."""
    challenges = [_origin(addition) for addition in additions]
    return SecondLook(additions, challenges, judge_points(additions, challenges, tender, library))


def carried(additions: Iterable[Addition], tender: Tender, library: Library) -> list[Addition]:
    """Decided additions of this case and of its earlier drafts, on the chunks that now hold their passages.

    One from an earlier draft lapses if a passage was changed. One of this very case is kept without its place.
    """
    by_text = {chunk.text: chunk.chunk_id for chunk in reversed(tender.chunks)}
    found: dict[str, Addition] = {}
    for addition in additions:
        changes: dict[str, object] = {
            "case_id": tender.case_id,
            "claim_id": addition_id(tender.case_id, addition.decision_key),
            "authorities": tuple(name for name in addition.authorities if name in library.law),
        }
        if addition.citations and all(text in by_text for text in addition.passages):
            changes["citations"] = tuple(
                each if each.chunk_id in tender.chunk_by_id else each.model_copy(update={"chunk_id": by_text[text]})
                for each, text in zip(addition.citations, addition.passages, strict=True)
            )
        elif addition.case_id == tender.case_id:
            bases = dict.fromkeys([*addition.bases, stored(passages=" ".join(addition.passages))])
            changes |= {"citations": (), "missing": (say("place_lost"),), "bases": tuple(bases)}
        else:
            continue
        found.setdefault(addition.decision_key, addition.model_copy(update=changes))
    return list(found.values())


def _with_roles(tender: Tender, tasks: Sequence[ModelTask]) -> Tender:
    """A stored addition may rest on a clause that a model said was binding."""
    roles = {each.chunk_id: each.role for task in tasks for each in task.roles if each.role in BINDING_ROLES}
    clauses = [
        each.model_copy(update={"role": roles[each.chunk_id], "certain": False}) if each.chunk_id in roles else each
        for each in tender.clauses
    ]
    return replace(tender, clauses=clauses) if roles else tender


def _fresh(tasks: Sequence[ModelTask], review: Review) -> list[Addition]:
    """The first word on each sentence stands, and above all the one that a person decided on."""
    taken = {point.claim_id for point in review.points}
    law, tender = review.library.law, review.tender
    fresh = []
    for addition in (addition for task in tasks for addition in task.additions):
        if addition.claim_id not in taken and all(each.chunk_id in tender.chunk_by_id for each in addition.citations):
            taken.add(addition.claim_id)
            in_force = law.in_force((name for name in addition.authorities if name in law), tender.profile)
            fresh.append(addition.model_copy(update={"authorities": tuple(each.id for each in in_force)}))
    return fresh


def _origin(addition: Addition) -> Challenge:
    """Always stands, which is why no addition is ever upheld."""
    return _challenge(addition, "model_origin", say("usable" if addition.usable else "needs_confirmation"))


def _duplicates(
    fresh: Sequence[Addition], others: Sequence[ReviewPoint], challenges: Sequence[Challenge], library: Library
) -> list[Challenge]:
    filtered = {challenge.claim_id for challenge in challenges if challenge.fatal and challenge.stands}
    others, found = list(others), []
    for addition in (addition for addition in fresh if addition.claim_id not in filtered):
        if original := next(_covering(addition, others), None):
            text = library.policy.wording["duplicate"].format(title=original.statement)
            found.append(_challenge(addition, "duplicate", text, fatal=True))
        else:
            others.append(addition)
    return found


def _covering(addition: Addition, others: Sequence[ReviewPoint]) -> Iterator[ReviewPoint]:
    """Points that quote the same words at each of its places. Under another article it is another fault."""
    for other in others:
        shared = set(other.authorities) & set(addition.authorities)
        alike = shared if other.authorities and addition.authorities else other.family == addition.family
        if alike and all(any(map(ours.overlaps, other.direct)) for ours in addition.citations):
            yield other


def _challenge(addition: Addition, dimension: str, text: str, *, fatal: bool = False) -> Challenge:
    return standing_challenge(
        addition, dimension, text, fatal=fatal, challenge_id=content_id(addition.claim_id, dimension)
    )
