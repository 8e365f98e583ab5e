"""What a sentence does with some words: demands them, or only bans, waives, defines or describes them."""

from jarvis_assets.tender.requirements.effects import ARRANGEMENTS, Effect
from jarvis_assets.tender.requirements.phrases import Marker, Parse
from jarvis_assets.tender.requirements.records import Act, Origin, Party
from jarvis_assets.tender.requirements.spots import DENIALS, SUPPLIERS, Sign, Spot
from jarvis_assets.tender.requirements.vocabulary import Subject
from jarvis_assets.tender.review_records import Role
from jarvis_assets.tender.sentences import LONGEST_LEAD_IN

_OF_ROLE = {Role.FORM: Act.FORM, Role.POLICY: Act.QUOTED_LAW, Role.DEFINITION: Act.DEFINITION}
_GOVERNING = ("must", "have", "lack", "relate", "existing")
# Characters from 不得 to the verb that it bans.
VERB_REACH = 8
# Characters over which a verb governs the names of a list that commas part.
LIST_REACH = 12


def act_of(spot: Spot, effect: Effect, party: Party) -> tuple[Act, Sign | None]:
    if act := _OF_ROLE.get(spot.role):
        return act, None
    if sign := _first(spot.seen(0, spot.head[0], "first_person")):
        return Act.FORM, sign
    if sign := _defining(spot, effect):
        return Act.DEFINITION, sign
    if sign := _banning(spot):
        return Act.BUYERS_DUTY, sign
    if sign := _waiving(spot, effect):
        return Act.WAIVER, sign
    if sign := _describing(spot, effect, party):
        return Act.DESCRIPTION, sign
    if sign := _supposing(spot, effect):
        return Act.CASE, sign
    modals = (
        spot.before("must", "must_not")[-1:] or spot.after("must", "must_not") or spot.seen(0, spot.head[0], "must")
    )
    sign = _first(modals) or (effect.sign if effect.stated else None) or _first(spot.before("have", "was")[-1:])
    sign = sign or _first(spot.after("above", "below", "or_more")) or next(iter(spot.in_labels("must")), None)
    # A line of a specification demands without saying so. A remark about a firm needs some sign that it does.
    remark = spot.of in (Subject.FIRM, Subject.FIRM_OR_PERSON) and not sign and not effect.judges_bids
    return Act.DESCRIPTION if remark else Act.DEMAND, sign


def _supposing(spot: Spot, effect: Effect) -> Sign | None:
    """A case to which no effect is tied, and for which something else is arranged."""
    case = effect.case
    if effect.stated:
        return None
    aside = spot.parse.level(spot.head[0])[0]
    if aside and not spot.seen(0, spot.head[0], "must") and spot.of != Subject.GOODS:
        # An aside that gives examples of whom the sentence is about.
        for example in spot.parse.marked((aside, aside + 1), "such_as"):
            return Sign(example)
    if listed := spot.lead_in.anywhere("cases"):
        return None if spot.before("must") else Sign(listed[0], Origin.LEAD_IN)
    if case is None or (case.kind != "if" and case.end >= len(spot.sentence.text.rstrip(")"))):
        return None
    arranged = spot.seen(max(case.end, spot.head[1]), spot.length, *ARRANGEMENTS)
    return Sign(case) if arranged or case.kind == "if" or not spot.among_criteria else None


def _first(markers: list[Marker]) -> Sign | None:
    return Sign(markers[0]) if markers else None


def _defining(spot: Spot, effect: Effect) -> Sign | None:
    defined = spot.seen(0, spot.head[0], "means") + ([] if effect.stated else spot.before("counts_as"))
    demanded = {marker.end for marker in spot.parse.anywhere("must")}
    classed = [
        each for each in spot.parse.marked((spot.head[1], spot.length), "is_of_size") if each.start not in demanded
    ]
    if found := spot.parse.anywhere("size_class") + classed + defined:
        return Sign(found[0])
    return next(iter(spot.in_labels("size_class")), None) if spot.of == Subject.FIRM and not effect.own else None


def _banning(spot: Spot) -> Sign | None:
    """A ban on the buyer reaches across commas, until a new demand begins."""
    parse = spot.parse
    if found := parse.anywhere("unlawful"):
        return Sign(found[0])
    for ban in spot.seen(0, spot.phrase[1], "must_not"):
        renewed = [
            each for each in spot.seen(parse.phrase(ban.start)[1], spot.phrase[1], "must") if each.words != "要求"
        ]
        if not renewed and _bans_the_buyer(parse, ban):
            return Sign(ban)
    for ban in spot.lead_in.anywhere("must_not"):
        if _bans_the_buyer(spot.lead_in, ban) or spot.listed("drafting").holds(spot.sentence.text[:VERB_REACH]):
            return Sign(ban, Origin.LEAD_IN)
    return next(iter(spot.in_labels("unlawful")), None)


def _bans_the_buyer(parse: Parse, ban: Marker) -> bool:
    """By its subject; or, where the subject is a topic or left out, by a verb of drafting."""
    start, kinds = parse.phrase(ban.start)[0], (*SUPPLIERS, "staff", "buyer", "document")
    subjects = parse.marked((start, ban.start), *kinds)[-1:] or parse.marked((0, start), *kinds)[:1]
    if subjects and subjects[0].kind in ("buyer", "document"):
        return True
    listed, rest = parse.language.listed, parse.text[ban.end :]
    if listed("instrumental").holds(rest[:2]):
        return listed("criteria").holds(rest) or (not subjects and listed("drafting").holds(rest))
    if parse.marked((ban.end, ban.end + len("作为投标人")), *SUPPLIERS) and rest.startswith("作为"):
        return False
    return listed("drafting").holds(rest[:VERB_REACH])


def _waiving(spot: Spot, effect: Effect) -> Sign | None:
    """In the words' phrase, or in the next if that has no topic of its own: 对注册资本，不作要求."""
    found = spot.before("waive", "waive_all")
    if spot.of == Subject.TERM:
        return _first(found)
    found += spot.after("waive", "waive_all")
    onward = next(spot.parse.following(spot.phrase), spot.phrase)
    if not effect.own:
        found += spot.before("regardless") + spot.parse.marked((onward[0], onward[0] + 3), "waive_all")
        # 没有授权也可参加
        found += spot.after("may") if spot.before(*DENIALS) else []
        found += spot.before("must", "may")[-1:] if spot.of != Subject.GOODS else []
    waived = spot.lead_in.anywhere("waive", "waive_all")
    asks_nothing = waived and not effect.own and not spot.seen(0, spot.length, "must")
    if asks_nothing and spot.listed("listing").holds(spot.sentence.lead_in):
        return Sign(waived[0], Origin.LEAD_IN)
    found = [each for each in found if each.kind != "must"]
    return _first(found)


def _describing(spot: Spot, effect: Effect, party: Party) -> Sign | None:
    """The words are a title, the object of some work by their nearest verb, or what the buyer already has."""
    if about := spot.before("about"):
        return None if spot.seen(0, spot.length, "must") or ":" in spot.sentence.text.rstrip(":") else Sign(about[0])
    if spot.of in (Subject.TERM, Subject.DEED) or (effect.own and spot.of != Subject.GOODS):
        return None
    level = spot.parse.level(spot.head[0])
    start = spot.parse.phrase(level[0] - 1)[0] if level[0] else spot.phrase[0]
    verbs = spot.seen(start, spot.head[0], *_GOVERNING, "with")
    if verbs and verbs[-1].kind == "with":
        # 与华为交换机互通 has its verb last.
        end = spot.parse.phrase(verbs[-1].start)[1]
        return _first(spot.seen(spot.head[1], end, "relate")) if spot.of == Subject.GOODS else None
    if spot.of != Subject.GOODS:
        if spot.among_criteria and spot.seen(0, spot.head[0], "have"):
            return None
        own = spot.among_criteria or party == Party.BIDDER
        return _first([verb for verb in verbs[-1:] if verb.kind == "relate" or (verb.kind == "existing" and not own)])
    verbs = [verb for verb in verbs if verb.kind != "have" or verb.words in spot.listed("supplying").literals]
    # 现有设备为华为 and 运维的设备有思科 say what is there.
    if len(verbs) > 1 and spot.listed("copula").holds(verbs[-1].words) and len(verbs[-1].words) == 1:
        verbs = verbs if verbs[-2].kind == "must" else verbs[:-1]
    if verbs or spot.after("must"):
        return _first([verb for verb in verbs[-1:] if verb.kind in ("relate", "existing")])
    earlier = [
        verb
        for verb in spot.seen(0, start, *_GOVERNING)[-1:]
        if verb.kind == "existing" or (verb.kind == "relate" and spot.head[0] - verb.end <= LIST_REACH)
    ]
    sentence = spot.sentence
    opening = spot.language.parse(sentence.line.text[: sentence.start].partition(":")[0][-LONGEST_LEAD_IN:])
    opens = opening.anywhere("existing") if ":" in sentence.line.text[: sentence.start] else []
    return _first(earlier or opens) or next(iter(spot.in_labels("existing")), None)
