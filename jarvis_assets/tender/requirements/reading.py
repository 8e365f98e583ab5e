"""A tender's sentences as requirements."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from jarvis_assets.tender.requirements.acts import act_of
from jarvis_assets.tender.requirements.effects import effect_of
from jarvis_assets.tender.requirements.mentions import MENTIONS_PER_SENTENCE, Mention, Spotter, place_of
from jarvis_assets.tender.requirements.parties import party_of, timing_of
from jarvis_assets.tender.requirements.phrases import Language
from jarvis_assets.tender.requirements.records import (
    UNKNOWN,
    Act,
    Comparator,
    Consequence,
    Ground,
    Origin,
    Polarity,
    Requirement,
    Timing,
)
from jarvis_assets.tender.requirements.spots import Sign, Spot, ground
from jarvis_assets.tender.requirements.vocabulary import Attribute, Subject
from jarvis_assets.tender.review_records import BINDING_ROLES, Role
from jarvis_assets.tender.sentences import Sentence

READ_ROLES = BINDING_ROLES | {Role.FORM, Role.POLICY}
# How many sentences apart two bands of one criterion may stand.
NEIGHBOURS = 4
SHORTEST_DEMAND = 4
_OPPOSITE = {Comparator.AT_LEAST: Comparator.AT_MOST, Comparator.AT_MOST: Comparator.AT_LEAST}


def read_requirements(
    sentences: Sequence[Sentence], attributes: Mapping[str, Attribute], language: Language, *, unknown: bool = True
) -> list[Requirement]:
    """`sentences` are all those of the case."""
    read = [sentence for sentence in sentences if sentence.clause.role in READ_ROLES]
    rows: list[Requirement] = []
    for sentence, mentions in Spotter(attributes, language).mentions(read):
        supposed: set[str] = set()
        for mention in [*mentions, *(_not_understood(sentence, mentions, language) if unknown else ())]:
            row = _row(mention, sentence, sentences, language)
            # In 如有赠送，须写明赠送的内容, the second is still the first.
            if row.act == Act.CASE and row.attribute != UNKNOWN and not (row.place or row.value):
                supposed.add(row.attribute)
            elif row.attribute in supposed and not (row.place or row.value):
                row = row.model_copy(update={"act": Act.CASE})
            rows.append(row)
    return rows


def _not_understood(sentence: Sentence, mentions: Sequence[Mention], language: Language) -> Iterator[Mention]:
    """What a qualification or a criterion asks a bidder to be or have, where it is neither known nor usual.

    Whatever it ties to a place is kept, usual or not.
    """
    if sentence.clause.role not in (Role.QUALIFICATION, Role.SCORING):
        return
    parse, usual = language.parse(sentence.text), language.listed(f"usual_{sentence.clause.role}")
    for start, end in islice(parse.phrases(), MENTIONS_PER_SENTENCE):
        own = [each for each in mentions if start <= each.head[0] < end]
        verbs = parse.marked((start, end), "have", "lack", "was", seen_from=start)
        effects = parse.marked((verbs[0].end if verbs else start, end), "score", "no_score", "reject")
        stop = len(sentence.text[: effects[0].start if effects else end].rstrip("的者 "))
        place = None if any(each.place for each in own) else place_of(parse, (start, start), (start, end))
        if (
            place
            and place[1] < stop
            and not language.listed("authorities").holds(sentence.text[place[1] : place[1] + 10])
        ):
            yield Mention(UNKNOWN, Subject.FIRM_OR_PERSON, (place[0], stop), (place[0], stop), place=place)
        elif verbs and not own and stop - verbs[0].end >= SHORTEST_DEMAND:
            is_usual = language.listed("paperwork").holds(verbs[0].words) or usual.holds(sentence.text[start:end])
            if not is_usual:
                yield Mention(UNKNOWN, Subject.FIRM_OR_PERSON, (verbs[0].end, stop), (verbs[0].start, stop))


def _row(mention: Mention, sentence: Sentence, sentences: Sequence[Sentence], language: Language) -> Requirement:
    spot = Spot(sentence, language, mention.of, mention.head, mention.words)
    effect = effect_of(spot)
    party, bearer = party_of(spot, effect)
    act, act_sign = act_of(spot, effect, party)
    timing, timing_sign = timing_of(spot, effect, bearer)
    scores_having = (act, timing, effect.consequence) == (Act.DEMAND, Timing.BEFORE_AWARD, Consequence.SCORE)
    if scores_having and (promise := _equal_promise(spot, sentences)):
        timing, timing_sign = Timing.EITHER, promise
    amount = mention.amount
    comparator = amount.comparator if amount else None
    signs = {"act": act_sign, "party": bearer, "timing": timing_sign, "consequence": effect.sign}
    grounds = [ground(field, sign) for field, sign in signs.items()]
    grounds += [Ground(field="attribute", origin=mention.origin)] if mention.origin != Origin.SENTENCE else []
    return Requirement(
        case_id=sentence.chunk.case_id,
        citation=sentence.cite(*mention.words),
        attribute=mention.attribute,
        act=act,
        party=party,
        # "Under five years, and the bid is void" asks for at least five years, not for their absence.
        polarity=Polarity.EXCLUDED if effect.negated and not comparator else Polarity.REQUIRED,
        comparator=_OPPOSITE[comparator] if comparator and effect.negated else comparator,
        value=amount.value if amount else None,
        unit=amount.unit if amount else None,
        place=sentence.text[slice(*mention.place)] if mention.place else None,
        timing=timing,
        consequence=effect.consequence,
        points=effect.points,
        lot=sentence.clause.lot,
        grounds=tuple(grounds),
    )


def _equal_promise(spot: Spot, sentences: Sequence[Sentence]) -> Sign | None:
    """A band nearby in which a promise to set the thing up earns as much as having it."""
    own, language, number = effect_of(spot).points, spot.language, spot.sentence.number
    for other in sentences[max(number - NEIGHBOURS, 0) : number + NEIGHBOURS + 1]:
        if other.row != spot.sentence.row and other.chunk is not spot.sentence.chunk:
            continue
        for promise in language.parse(other.text).anywhere("promise"):
            theirs = Spot(other, language, Subject.FIRM, promise[:2], promise[:2])
            points = effect_of(theirs).points
            as_much = points is None if own is None else points is not None and points >= own
            if as_much and language.listed("setting_up").holds(other.text[promise.end : theirs.phrase[1]]):
                return Sign(promise, Origin.NEIGHBOUR)
    return None
