"""For a purchase that no rule foresaw, a model first says what to check, and then checks it on what code finds."""

from collections.abc import Sequence
from itertools import zip_longest

from jarvis_assets.tender.enhanced import material
from jarvis_assets.tender.enhanced.additions import gather_additions
from jarvis_assets.tender.enhanced.guards import Discarded, authorities_named, checked_prose, guarded
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.policy import policy, prompt
from jarvis_assets.tender.enhanced.records import ProposedCheck
from jarvis_assets.tender.enhanced.replies import Check, Checks
from jarvis_assets.tender.enhanced.searches import search
from jarvis_assets.tender.reports.bases import legal
from jarvis_assets.tender.review_records import Role, RuleStatus, Section
from jarvis_assets.tender.rule_files import Family

_SCENARIO = (Family.QUALIFICATION, Family.COMPETITION, Family.REQUIREMENTS, Family.PERSONNEL)
_SCORING = (Family.SCORING, Family.COMPETITION, Family.QUALIFICATION)
_WHAT_IS_BOUGHT = (Section.QUALIFICATION, Section.TECHNICAL, Section.COMMERCIAL, Section.UNKNOWN)


def review_scenario(inquiry: Inquiry) -> None:
    passages = [passage for passage in inquiry.binding if passage.clause.role != Role.SCORING]
    # The opening of each kind of chapter says more about the purchase than any one chapter whole.
    openings = [[each for each in passages if each.clause.section == section] for section in _WHAT_IS_BOUGHT]
    in_turn = [passage for turn in zip_longest(*openings) for passage in turn if passage] or passages
    for sample in material.packed(in_turn, material.size_of, inquiry.room // 2)[:1]:
        _apply(inquiry, _propose(inquiry, material.in_order(sample), _SCENARIO), passages, _SCENARIO)


def review_scoring(inquiry: Inquiry) -> None:
    scoring = [passage for passage in inquiry.binding if passage.clause.role == Role.SCORING]
    for sample in material.batches(scoring, inquiry.room)[:1]:
        _apply(inquiry, _propose(inquiry, sample, _SCORING), inquiry.binding, _SCORING)


def _propose(inquiry: Inquiry, sample: Sequence[Passage], families: Sequence[Family]) -> list[Check]:
    review, discarded = inquiry.review, inquiry.gathered.discarded
    rules = (rule.title for rule in review.library.rules.values() if rule.family in families)
    question = prompt(inquiry.task, "tests", "checks").question(
        Checks,
        purchase=inquiry.purchase,
        law=inquiry.law(families),
        rules_already_run=material.fitting(rules, inquiry.room // 6),
        outline=material.fitting(material.outline(review.tender), inquiry.room // 10),
        passages=material.shown(sample),
    )
    checks, most = [], policy().limits.checks_per_task
    for _, answer in inquiry.answers([Request(question, sample)]):
        discarded += ["too_many"] * len(answer.value.checks[most:])
        for check in answer.value.checks[:most]:
            with guarded(discarded):
                if not (authorities := authorities_named(check.authorities, review)):
                    raise Discarded("authority")
                title = checked_prose(check.title, [legal(authority).text for authority in authorities], discarded)
                ids = [authority.id for authority in authorities]
                checks.append(check.model_copy(update={"title": title, "authorities": ids}))
    return checks


def _apply(inquiry: Inquiry, checks: Sequence[Check], passages: Sequence[Passage], families: Sequence[Family]) -> None:
    """Like any rule, each check leaves a result."""
    bundles: list[tuple[int, list[Passage]]] = []
    for number, check in enumerate(checks, start=1):
        chosen, left_out = material.about_words(passages, check.words, inquiry.room // 2)
        inquiry.leave_unseen("no_room", left_out)
        bundles += [(number, chosen)] if chosen else []

    requests, numbers = [], {}
    for pack in material.packed(bundles, lambda bundle: sum(map(material.size_of, bundle[1])), inquiry.room):
        asked = [{"check": number, **checks[number - 1].model_dump(exclude={"words"})} for number, _ in pack]
        together = material.in_order(passage for _, bundle in pack for passage in bundle)
        requests.append(search(inquiry, "proposed_checks", together, families, checks=asked))
        numbers[id(requests[-1])] = [number for number, _ in pack]

    statuses: dict[int, RuleStatus] = {}
    for request, allegations in gather_additions(inquiry, requests):
        fired = {allegation.check for allegation in allegations}
        statuses |= {n: RuleStatus.FIRED if n in fired else RuleStatus.PASSED for n in numbers[id(request)]}
    inquiry.gathered.checks += [
        ProposedCheck(
            title=check.title,
            authorities=tuple(check.authorities),
            status=statuses.get(number, RuleStatus.NOT_EVALUABLE),
        )
        for number, check in enumerate(checks, start=1)
    ]
