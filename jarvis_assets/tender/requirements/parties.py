"""Of whom a clause says something, and when it must hold."""

from jarvis_assets.tender.requirements.effects import Effect
from jarvis_assets.tender.requirements.phrases import Marker
from jarvis_assets.tender.requirements.records import Origin, Party, Timing
from jarvis_assets.tender.requirements.spots import FIRMS, MODALS, PARTIES, SUPPLIERS, Sign, Spot
from jarvis_assets.tender.requirements.vocabulary import Subject
from jarvis_assets.tender.review_records import Role

# The parties that can have each kind of attribute. No capital belongs to a product, and no height to a bidder.
_BEARERS = {
    Subject.FIRM: FIRMS,
    Subject.PERSON: ("staff", "third_party", "product"),
    Subject.FIRM_OR_PERSON: PARTIES,
    Subject.DEED: FIRMS,
    Subject.TERM: FIRMS,
}
_VERBS = (*MODALS, "have", "was", "relate", "lack")


def party_of(spot: Spot, effect: Effect) -> tuple[Party, Sign | None]:
    if spot.of == Subject.GOODS:
        return Party.PRODUCT, None
    bearer = _bearer(spot, effect)
    if bearer and (bearer.kind != "firm" or effect.judges_bids):
        return Party.BIDDER if bearer.kind in (*SUPPLIERS, "firm") else Party(bearer.kind), bearer
    judged = spot.among_criteria or effect.own or spot.role == Role.FORM
    if spot.of == Subject.PERSON:
        staffed = judged or spot.listed("of_staff").holds(spot.sentence.chunk.text)
        return Party.STAFF if staffed else Party.UNSTATED, None
    return Party.BIDDER if judged else Party.UNSTATED, None


def _bearer(spot: Spot, effect: Effect) -> Sign | None:
    """The noun that the words describe, else the subject of their phrase or of one before, else a label."""
    kinds, parse = _BEARERS[spot.of], spot.parse
    # In 要求制造商具有……, the party after the verb is the one of whom it is asked.
    verbs = [
        verb
        for verb in spot.before(*_VERBS)
        if not (verb.words == "要求" and parse.marked((verb.end, min(verb.end + 4, spot.head[0])), *kinds))
    ]
    subjects = _subjects(spot, spot.phrase[0], verbs[0].start if verbs else spot.head[0])
    if spot.of == Subject.PERSON:
        staff = spot.before("staff") or spot.after("staff") or spot.seen(0, spot.phrase[0], "staff")
        subjects = [each for each in subjects if each.kind == "third_party"] if not spot.before("staff") else []
        subjects = subjects or staff or _subjects(spot, spot.phrase[0], spot.head[0])
    elif effect.own and not spot.after("must"):
        # In 采购人不接受……, the buyer only does the rejecting.
        subjects = [
            each for each in subjects if each.kind != "buyer" and (verbs or each.kind not in ("third_party", "product"))
        ]
    elif effect.judges_bids and not verbs:
        # With no verb between, 医院 in 医院保洁业绩 says what kind, and not whose.
        subjects = [each for each in subjects if each.kind not in ("buyer", "third_party", "product")]
    described = [
        noun
        for closer in spot.after("of")[:1]
        for noun in parse.marked((closer.end, closer.end + 5), *kinds)[:1]
        if (noun.kind == "staff" and _ends_its_phrase(spot, noun)) or not (subjects or verbs or noun.kind == "buyer")
    ]
    earlier: list[Marker] = []
    for start, end in parse.phrases():
        if start < spot.phrase[0]:
            own_verbs = [] if spot.of == Subject.PERSON else parse.marked((start, end), *_VERBS)
            earlier += _subjects(spot, start, min(own_verbs[0].start if own_verbs else end, spot.phrase[0]))
    named = [each for each in (*earlier, *subjects) if each.kind != "firm"]
    if found := described or named[-1:] or subjects[-1:]:
        return Sign(found[0])
    return next((sign for sign in spot.in_labels(*SUPPLIERS, "maker", "staff") if sign.kind in kinds), None)


def _subjects(spot: Spot, start: int, end: int) -> list[Marker]:
    """Parties that no preposition governs."""
    governed = {marker.end for marker in spot.parse.marked((start, end), "with", "toward")}
    return [each for each in spot.seen(start, end, *_BEARERS[spot.of]) if each.start not in governed]


def _ends_its_phrase(spot: Spot, noun: Marker) -> bool:
    """的项目经理 does; 的保洁资质 does not."""
    rest = spot.sentence.text[noun.end : spot.phrase[1]]
    return (
        not rest
        or rest[0].isdigit()
        or bool(spot.parse.marked((noun.end, noun.end + 1), *MODALS, "of", "score", "above"))
    )


def timing_of(spot: Spot, effect: Effect, bearer: Sign | None) -> tuple[Timing, Sign | None]:
    parse = spot.parse
    onward = next(parse.following(spot.phrase), spot.phrase)
    for choice in parse.marked((spot.head[1], onward[1]), "or"):
        if offered := parse.marked((choice.end, choice.end + 6), "after", "promise"):
            return Timing.EITHER, Sign(offered[0])
    timed = [
        each
        for each in parse.marked((0, spot.phrase[1]), "before", "after", "promise")
        # 承诺设立 is for later, while 承诺具有 is a statement about today.
        if each.kind != "promise" or spot.listed("deeds").holds(parse.text[each.end : spot.phrase[1]])
    ]
    stated = [each for each in timed if each.start < spot.head[0]][-1:] or timed[:1]
    for marker in stated or parse.marked((spot.phrase[1], spot.length), "before")[:1]:
        return Timing.BEFORE_AWARD if marker.kind == "before" else Timing.AFTER_AWARD, Sign(marker)
    if not effect.own:
        for marker in spot.lead_in.anywhere("after"):
            return Timing.AFTER_AWARD, Sign(marker, Origin.LEAD_IN)
    if bearer and bearer.kind == "winner" and not spot.among_criteria:
        # 中标人须设立 is for later. 中标人须设有 may mean that it is there already.
        has = spot.role != Role.CONTRACT and any(verb.words.endswith("有") for verb in spot.before("have"))
        return (Timing.UNSTATED, None) if has else (Timing.AFTER_AWARD, bearer)
    if spot.role == Role.CONTRACT:
        return Timing.AFTER_AWARD, None
    if bearer and bearer.kind == "bidder":
        return Timing.BEFORE_AWARD, bearer
    return Timing.BEFORE_AWARD if effect.judges_bids else Timing.UNSTATED, None
