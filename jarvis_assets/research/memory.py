"""What earlier runs teach later plans. Cards are derived from lessons each time, so erasing a case unlearns it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from jarvis_assets.core.records import Outcome, Verdict
from jarvis_assets.core.text import plain
from jarvis_assets.research.policy import Words
from jarvis_assets.research.records import Dimension, Insight, Lesson, Note, Plan, ResearchChallenge

REPEATS = 2
"""A lack or an addition becomes a card once this many cases of one template have shown it."""
_LACKS = ("thin", "short_history", "uncovered")


@dataclass(frozen=True)
class Card:
    name: str
    layer: str
    """Either "behaviour", a strategy against a repeated lack, or "domain", an addition to a template."""
    template: str
    key: str
    cases: int
    retired: bool
    addition: Dimension | None = None
    language: str = ""


def lessons_of(
    plan: Plan,
    standard: Collection[str],
    notes: Iterable[Note],
    insights: Sequence[Insight],
    challenges: Iterable[ResearchChallenge],
    verdicts: Iterable[Verdict],
) -> list[Lesson]:
    """`standard` holds the dimensions that the plan would have had without additions."""
    outcomes = {verdict.claim_id: verdict.outcome for verdict in verdicts}
    dimension_of = {insight.claim_id: insight.dimension for insight in insights}
    held = {insight.dimension for insight in insights if outcomes[insight.claim_id] == Outcome.UPHELD}
    lacked = {f"{n.kind}.{n.detail}" if n.kind == "uncovered" else n.kind for n in notes if n.kind in _LACKS}
    lacked |= {f"overturned.{dimension_of[each.claim_id]}" for each in challenges if each.fatal and each.stands}

    def lesson(kind: str, key: str, **more: str) -> Lesson:
        return Lesson(case_id=plan.case_id, template=plan.template, language=plan.language, kind=kind, key=key, **more)

    planned = [dimension for dimension in plan.dimensions if dimension.key in held]
    # Words that name this subject would reach another subject's searches.
    portable = [d for d in planned if d.key not in standard and plain(plan.subject) not in plain(d.title + d.query)]
    return [
        *(lesson("did", f"covered.{dimension.key}") for dimension in planned),
        *(lesson("did", f"applied.{card}") for card in plan.cards),
        *(lesson("lacked", key) for key in sorted(lacked)),
        *(lesson("added", dimension.key, title=dimension.title, query=dimension.query) for dimension in portable),
    ]


def reflect(lessons: Iterable[Lesson], retired: Collection[str] = ()) -> list[Card]:
    repeated: dict[tuple[str, str, str], dict[str, Lesson]] = defaultdict(dict)
    for lesson in lessons:
        if lesson.kind != "did":
            repeated[lesson.template, lesson.kind, lesson.key][lesson.case_id] = lesson
    cards = []
    for (template, kind, key), by_case in sorted(repeated.items()):
        if len(by_case) < REPEATS:
            continue
        first = by_case[min(by_case)]
        name = f"{template}.{key}" if kind == "lacked" else f"{template}.added.{key}"
        addition = Dimension(key=key, title=first.title, query=first.query) if kind == "added" else None
        layer = "domain" if addition else "behaviour"
        cards.append(Card(name, layer, template, key, len(by_case), name in retired, addition, first.language))
    return cards


def apply_cards(plan: Plan, cards: Iterable[Card]) -> Plan:
    """The plan names each card that changed it."""
    for card in cards:
        if card.template == plan.template and not card.retired and (changed := _apply(plan, card)) != plan:
            plan = changed.model_copy(update={"cards": (*plan.cards, card.name)})
    return plan


def effect_of(card: Card) -> str:
    cause, _, dimension = card.key.partition(".")
    if card.addition:
        return Words("en")("effect.added", title=card.addition.title)
    return Words("en")(f"effect.{cause}", dimension=dimension)


def _apply(plan: Plan, card: Card) -> Plan:
    if card.addition:
        fits = card.language == plan.language and all(each.key != card.key for each in plan.dimensions)
        return plan.model_copy(update={"dimensions": (*plan.dimensions, card.addition)}) if fits else plan
    if card.key == "short_history":
        return plan.model_copy(update={"history_years": plan.history_years + 2})
    wanted = card.key.partition(".")[2]
    dimensions = tuple(
        each.model_copy(update={"thorough": True}) if card.key == "thin" or each.key == wanted else each
        for each in plan.dimensions
    )
    return plan.model_copy(update={"dimensions": dimensions})
