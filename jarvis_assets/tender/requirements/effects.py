"""What follows from meeting the words or not, and so whether the clause wants them or their opposite."""

from dataclasses import dataclass
from decimal import Decimal

from jarvis_assets.tender.requirements.phrases import Marker, points_of
from jarvis_assets.tender.requirements.records import Consequence, Origin
from jarvis_assets.tender.requirements.spots import DENIALS, EFFECTS, MODALS, PARTIES, Sign, Spot
from jarvis_assets.tender.requirements.vocabulary import Subject
from jarvis_assets.tender.review_records import Role

_OF_ROLE = {
    Role.QUALIFICATION: Consequence.REJECTION,
    Role.SCORING: Consequence.SCORE,
    Role.CONTRACT: Consequence.CONTRACT_TERM,
}
_SCORES = ("score", "no_score", "prefer")
_PENALTIES = ("reject", "no_score")
# What may be said of a case without doing it harm.
ARRANGEMENTS = ("must", "may", "have", "waive", "waive_all", "but_for")
_PREDICATES = (*MODALS, *EFFECTS, *ARRANGEMENTS, *DENIALS, "then")
LONGEST_PENALTY = 16


@dataclass(frozen=True)
class Effect:
    consequence: Consequence
    sign: Sign | None
    """None where only the section tells."""
    case: Marker | None
    """The 如 before or the 的 after words that pick out a case, rather than demand something."""
    negated: bool
    """Whether the opposite of the words satisfies the clause."""

    @property
    def judges_bids(self) -> bool:
        return self.consequence in (Consequence.REJECTION, Consequence.SCORE)

    @property
    def stated(self) -> bool:
        return self.sign is not None and self.sign.kind != "star"

    @property
    def own(self) -> bool:
        """Whether the sentence itself states it."""
        return self.stated and self.sign is not None and self.sign.origin == Origin.SENTENCE

    @property
    def points(self) -> Decimal | None:
        return points_of(self.sign.marker) if self.sign and self.sign.kind == "score" else None


def effect_of(spot: Spot) -> Effect:
    case = _case(spot)
    sign = _stated(spot, case) or _implied(spot, case) or _listed(spot, case)
    negated = _negated(spot, sign)
    if sign:
        scores = sign.kind in _SCORES or (
            spot.role == Role.SCORING and not spot.listed("voids").holds(sign.marker.words)
        )
        return Effect(Consequence.SCORE if scores else Consequence.REJECTION, sign, case, negated)
    sentence = spot.sentence
    paragraph = sentence.line.text[: sentence.start + spot.head[0]].rpartition("\n")[2]
    if spot.role not in _OF_ROLE and "★" in paragraph + sentence.row:
        return Effect(Consequence.REJECTION, Sign(Marker(0, 0, "star", "★")), case, negated)
    return Effect(_OF_ROLE.get(spot.role, Consequence.NONE), None, case, negated)


def _case(spot: Spot) -> Marker | None:
    if spot.of == Subject.TERM or spot.before("must", "must_not"):
        return None
    if supposed := spot.before("if"):
        return supposed[0]
    level = spot.parse.level(spot.head[0])
    if level[0] and not spot.before(*MODALS) and (closing := spot.parse.marked((level[1] + 1, level[1] + 2), "of")):
        # 是企业（包括合伙企业）的，……
        return closing[0] if spot.sentence.text.startswith(",", closing[0].end) else None
    for closer in spot.after("of"):
        onward = [each for each in spot.parse.markers if each.start >= closer.end and each.kind != "of"]
        at = closer.end
        if onward and onward[0].kind in PARTIES and onward[0].start - at <= 2:
            at = onward.pop(0).end
            if at >= spot.parse.level(spot.head[0])[1] and spot.before("have", *DENIALS):
                continue
        if closer.end < spot.words[1] and onward and onward[0].start > at:
            # In 经营的时间应在八年以上, the 的 joins the words to their own amount.
            continue
        ends = (
            at >= spot.phrase[1]
            or spot.sentence.text.startswith("(", at)
            or (spot.before(*DENIALS) and spot.phrase[1] - at <= 4)
        )
        if ends or (onward and onward[0].start - at <= 2 and onward[0].kind in _PREDICATES):
            return None if spot.seen(spot.head[1], closer.start, "must") else closer
    return None


def _stated(spot: Spot, case: Marker | None) -> Sign | None:
    """In the words' phrase or after it. A demand that follows a case has an effect of its own."""
    parse = spot.parse
    appraises = spot.role == Role.CONTRACT or (
        spot.role != Role.SCORING and spot.listed("appraisal").holds(spot.sentence.context)
    )
    denied = {marker.end for marker in parse.anywhere(*DENIALS, "waive", "waive_all")}
    failing = parse.marked((spot.head[1], spot.length), "otherwise")
    found = [
        each
        for each in (
            *spot.before("reject", "only_then", "prefer"),
            *parse.marked((spot.head[1], spot.length), *EFFECTS),
        )
        if each.start not in denied and not (appraises and each.kind in _SCORES)
        if each.kind not in _PENALTIES or failing or _falls_on(spot, case, each)
    ]
    if found and case:
        between = spot.seen(max(case.end, spot.head[1]), found[0].start, "must", "waive", "but_for", "otherwise")
        between = _without_panels_duty(between, found[0])
        leaves_aside = parse.level(spot.head[0])[1] <= found[0].start
        if leaves_aside or any(each.kind == "waive" or found[0].kind != "score" for each in between):
            return None
    return Sign(found[0]) if found else None


def _falls_on(spot: Spot, case: Marker | None, penalty: Marker) -> bool:
    """Not one in an aside, past a 但, inside the case itself, or with a topic of its own: 复印件无效."""
    if not spot.seen(penalty.start, penalty.end, penalty.kind) or spot.seen(spot.head[1], penalty.start, "but"):
        return False
    if case:
        return case.kind == "if" or penalty.start >= case.end
    start, end = spot.parse.phrase(penalty.start)
    about_bids = spot.listed("voids").holds(spot.sentence.text[start:end]) or penalty.start - start <= 2
    failed = spot.parse.marked((spot.phrase[1], penalty.start), *DENIALS)
    return start < spot.phrase[1] or penalty.kind == "no_score" or about_bids or bool(failed)


def _implied(spot: Spot, case: Marker | None) -> Sign | None:
    """Penalties are worded in endless ways, so whatever denies something to a case is taken for one."""
    start = spot.words[1] if case is None else spot.phrase[1] if case.kind == "if" else case.end
    end = spot.parse.level(spot.head[0])[1]
    end = min([end, *(but.start for but in spot.seen(start, end, "but"))])
    said = spot.seen(start, end, *ARRANGEMENTS, *DENIALS, "loss")
    said = [each for each in said if each.kind != "have" or len(each.words) > 1]
    relieved = any(each.kind in ("may", "waive", "waive_all") for each in said)
    if not said or spot.of == Subject.TERM or said[0].kind in ARRANGEMENTS or relieved:
        return None
    penalty = spot.sentence.text[said[0].start : end]
    if case is None:
        # 合伙企业不属于合格供应商
        is_topic = not spot.before(*MODALS, "have") and said[0].start - spot.phrase[1] <= 1
        penalised = is_topic and spot.listed("standing").holds(penalty)
    else:
        penalised = spot.among_criteria or spot.of != Subject.DEED or bool(spot.before(*DENIALS))
    return Sign(Marker(said[0].start, end, "reject", penalty[:LONGEST_PENALTY])) if penalised else None


def _listed(spot: Spot, case: Marker | None) -> Sign | None:
    """That of the list which the sentence is an item of. A heading speaks only for an item that ends in 的."""
    ends_as_case = spot.sentence.text.rstrip(")").endswith("的")
    if not ends_as_case and (
        spot.seen(0, spot.length, "must") or (case and spot.seen(case.end, spot.length, *_PREDICATES))
    ):
        return None
    lead_in = spot.lead_in.markers
    for marker in lead_in:
        if marker.kind in ("reject", "score", "no_score"):
            return Sign(marker, Origin.LEAD_IN)
        if marker.kind in ("must_not", "loss") and any(each.kind == "cases" for each in lead_in):
            return Sign(marker._replace(kind="reject"), Origin.LEAD_IN)
    return next(iter(spot.in_labels("reject")), None) if ends_as_case else None


def _negated(spot: Spot, sign: Sign | None) -> bool:
    """Each denial turns the sense once, and so does a penalty on what the words describe."""
    if spot.of == Subject.TERM:
        return bool(spot.before("must_not"))
    denials = spot.seen(spot.phrase[0], spot.words[1], *DENIALS)
    turns = len(denials) + sum(each.start in {denial.end for denial in denials} for each in spot.before("reject"))
    turns += bool(spot.parse.marked((spot.words[0], spot.words[1] + 3), "outside"))
    if sign and sign.kind in _PENALTIES and _is_penalised(spot, sign):
        # In 除甲外一律不接受 the penalty falls on all but the words.
        turns += not spot.before("except")
    return turns % 2 == 1


def _is_penalised(spot: Spot, penalty: Sign) -> bool:
    """False where the penalty is for failing them: 须具有……，否则无效; 提供证书，未提供的不得分; 缺少下列材料的无效."""
    if penalty.origin != Origin.SENTENCE:
        wanting = spot.lead_in.marked((0, penalty.marker.start), "lack", "not", "otherwise")
        return not spot.before("must", "must_not") and (penalty.origin != Origin.LEAD_IN or not wanting)
    if spot.seen(spot.phrase[0], min(penalty.marker.start, spot.phrase[1]), "must", "must_not"):
        return False
    end = spot.phrase[1]
    for start, following_end in spot.parse.following(spot.phrase):
        if not spot.parse.marked((start, start + 1), "and", "or"):
            break
        end = following_end
    between = spot.parse.marked((end, penalty.marker.start), "otherwise", "must", "below", "of", "if", *DENIALS)
    return not _without_panels_duty(between, penalty.marker)


def _without_panels_duty(markers: list[Marker], effect: Marker) -> list[Marker]:
    """The 应当 of 应当予以否决 demands nothing further of the bidder."""
    return [each for each in markers if each.kind != "must" or effect.start - each.end > 3]
