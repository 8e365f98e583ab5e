"""Whether a sentence of the files gives the cause that a statement gives, for the same effect."""

from collections.abc import Sequence

from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.clauses import Clause, words_in
from jarvis_assets.verification.context import Context
from jarvis_assets.verification.matching import Said, directions, same_period
from jarvis_assets.verification.subjects import clashes, listed_words, names_metric, words_of
from jarvis_assets.verification.tokens import Kind

_CAUSE_FIRST = ("导致", "带动", "leading to", "resulting in", "resulted in", "contributed to", "contributing to")


def explains(said: Said, cause: Clause, effect: Context) -> bool:
    """Every word of the cause stands in the files' own account of that effect, with the same direction."""
    filler = listed_words("framing") | listed_words("optional")
    wanted, causes = words_of(cause.tokens) - filler, _causes(said.sentence)
    given = words_in(causes)
    best = max(causes, key=lambda clause: len(wanted & words_of(clause.tokens)), default=None)
    if best is not said.clause or not wanted or not wanted <= given or clashes(wanted, words_of(best.tokens)):
        return False
    if len(wanted) < 2 and any(map(has_han, wanted)):
        return False
    if (given ^ wanted) & words_of(best.tokens) & listed_words("pivots") or said.around & listed_words("modals"):
        return False
    leading = [directions(clause) for clause in causes[: causes.index(best) + 1] if directions(clause)]
    if directions(cause) and not (leading and directions(cause) <= leading[-1]):
        return False
    is_dated = any(clause.has(Kind.PERIOD) for clause in said.sentence)
    if is_dated and effect.when and said.context.when and not same_period(effect.when, said.context.when, said.owner):
        return False
    return _is_its_effect(said, causes, effect)


def _causes(sentence: Sequence[Clause]) -> list[Clause]:
    """From the first cue on, up to what offsets them."""
    cues = [(at, token) for at, clause in enumerate(sentence) for token in clause.tokens if token.kind == Kind.CAUSE]
    if not cues:
        return []
    first, cue = cues[0]
    if cue.text in _CAUSE_FIRST:
        return list(sentence[:first])
    return list(sentence[first : next((at for at, token in cues if token.text.startswith("offset")), None)])


def _is_its_effect(said: Said, causes: Sequence[Clause], effect: Context) -> bool:
    """ "The increase was due to" speaks of what the sentence before it does."""
    ours = frozenset(word for subject in effect.subjects for word in subject.words) - listed_words("optional")
    stated = words_in(clause for clause in said.sentence if clause not in causes)
    points_back = not names_metric(stated) and len(stated - listed_words("framing")) < 2
    return bool(ours) and ours <= (stated | said.before if points_back else stated)
