"""What only the filing's words can say: warnings in the notes, the template's traps, plans, and further reasons."""

from collections.abc import Iterator

from jarvis_assets.research.analyst.books import Books
from jarvis_assets.research.analyst.draft import Draft
from jarvis_assets.research.analyst.remarks import Remark, direction
from jarvis_assets.research.analyst.rulebook import cue
from jarvis_assets.research.records import Insight, InsightKind
from jarvis_assets.research.templates import GENERAL, load_templates, mentions

WARNINGS = ("going_concern", "material_weakness", "modified_opinion")
LONGEST_SUBJECT = 48


def warnings(books: Books) -> Iterator[Insight]:
    for topic in WARNINGS:
        if remark := warning(books, topic):
            draft = Draft(books)
            draft.quote(remark, "states")
            yield draft.insight(topic, "outlook", kind=InsightKind.RISK, trap="omissions")


def warning(books: Books, topic: str) -> Remark | None:
    return next(
        (remark for remark in books.remarks.saying(topic, unless="denied") if books.remarks.is_current(remark.text)),
        None,
    )


def outlook(books: Books) -> Iterator[Insight]:
    """Plans for the coming year. Those with a number come first, since they can be held against the outcome."""
    coming = str(books.year_name(books.end) + (books.months == 12))
    plans = [
        remark
        for remark in books.remarks.saying("plan", unless="not_a_plan")
        if coming in remark.text and cue("planned_thing").search(remark.text)
    ]
    plans.sort(
        key=lambda remark: (not cue("measured").search(remark.text), not cue("headline_result").search(remark.text))
    )
    if plans:
        draft = Draft(books)
        for remark in list({remark.text: remark for remark in plans}.values())[:2]:
            draft.quote(remark, "expects" if not draft.quoted else "adds")
        yield draft.insight("guidance", "outlook", kind=InsightKind.OUTLOOK)


def traps(books: Books) -> Iterator[Insight]:
    """An industry's trap question is answered by a sentence that has one of its terms, a movement and a number."""
    general = {trap.key for trap in load_templates()[GENERAL].traps}
    reported = [
        remark
        for remark in books.remarks.saying("measured")
        if direction(remark.text, 0) is not None
        and books.remarks.is_current(remark.text)
        and not cue("plan").search(remark.text)
    ]
    for trap in books.filings.template.traps:
        terms = [] if trap.key in general else trap.terms
        bearing = [remark for remark in reported if any(mentions(remark.text[:150].lower(), term) for term in terms)]
        if bearing:
            draft = Draft(books)
            draft.quote(bearing[0], "states")
            yield draft.insight("trap", trap.dimension, trap=trap.key, question=trap.question[draft.language])


def further_reasons(books: Books) -> Iterator[Insight]:
    """Other changes that management explains, in the order in which it raises them."""
    subjects: set[str] = set()
    for lead, remark in books.remarks.explanations:
        named = cue("moved_thing").search(lead)
        name = next(filter(None, named.groups()), "").strip(" ,") if named else ""
        rose = direction(lead, named.start()) if named else None
        if rose is None or not cue("financial").search(name) or len(name) > LONGEST_SUBJECT or name.lower() in subjects:
            continue
        subjects.add(name.lower())
        draft = Draft(books)
        draft.quote(remark, "states")
        dimension = "cash_flow" if cue("cash_word").search(name) else "operations"
        yield draft.insight("line_rose" if rose else "line_fell", dimension, cause=True, name=_lower_cased(name))


def _lower_cased(name: str) -> str:
    """A word that is capitalised only because it opened the sentence."""
    return name.lower() if name[1:] == name[1:].lower() and cue("common_opening").match(name) else name
