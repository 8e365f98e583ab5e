"""What a clause asserts: each number with its role, subject and period. Whatever does not parse is prose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from jarvis_assets.core.quantities import PERCENT
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.clauses import Clause, Subject, subject_of
from jarvis_assets.verification.periods import When
from jarvis_assets.verification.tokens import NAMING, SIGNS, Kind, Token

RATE_UNITS = (PERCENT, "percentage_point", "basis_point")
_A_YEAR_EARLIER = When(years_back=1)


class Role(Enum):
    LEVEL = auto()
    CHANGE = auto()
    """Between two periods, or between two items. Without a number, only its direction."""
    COMPOUND = auto()


@dataclass(frozen=True)
class Context:
    """What earlier clauses, sentences and headings leave understood."""

    company: Token | None = None
    when: When | None = None
    subjects: tuple[Subject, ...] = ()


@dataclass(frozen=True)
class Assertion:
    role: Role
    subjects: tuple[Subject, ...]
    """Several are added up."""
    whens: tuple[When, ...]
    """Several are added up. A period without a year is counted from the latest in the files."""
    company: Token | None
    number: Token | None = None
    base: When | None = None
    sign: Token | None = None
    whole: Subject | None = None
    """The subject is taken as a share of this."""
    rival: Subject | None = None
    """The subject is compared with this rather than with another period."""


@dataclass
class _Run:
    """Numbers listed together, which share their cues."""

    numbers: list[Token]
    before: list[Token]
    after: list[Token]
    role: Role = Role.LEVEL
    sign: Token | None = None
    is_base: bool = False
    periods: Sequence[Token] = ()


def assertions_of(clause: Clause, sentence: str, context: Context) -> tuple[list[Assertion], Context]:
    """No assertions means that the clause can only be compared with the files' own sentences."""
    companies = list(
        {token.meanings or token.text: token for token in clause.tokens if token.kind == Kind.COMPANY}.values()
    )
    runs = _runs(clause)
    subjects = _subjects(clause, sentence, runs) or context.subjects
    currents, base = _periods(clause, runs, context.when)
    after = Context(companies[-1] if companies else context.company, currents[-1], subjects)
    if not subjects or (clause.has(Kind.CAUSE) and not runs):
        return [], after

    other = subject_of(clause.other, sentence) if clause.other else None
    seed = Assertion(Role.LEVEL, subjects, tuple(currents), after.company, base=base)
    seed = seed if clause.has(Kind.SHARE) else replace(seed, rival=other)
    assertions: list[Assertion] = []
    for run in runs:
        is_share = clause.has(Kind.SHARE) and _is_rate(run.numbers[0]) and _follows_share(clause, run)
        listed = _spread(replace(seed, whole=other if is_share else None), run, companies, clause)
        if not listed or (is_share and (not other or other.words == subjects[0].words)):
            return [], after
        assertions += listed

    spare = [token for token in clause.tokens if SIGNS.get(token.kind) and all(token != run.sign for run in runs)]
    if len({SIGNS[token.kind] for token in spare}) > 1 or (len(companies) > 1 and not runs):
        return [], after
    if spare:
        whole = other if clause.has(Kind.SHARE) and all(each.whole for each in assertions) else None
        moved = replace(seed, role=Role.CHANGE, whens=(currents[-1],), sign=spare[0], whole=whole)
        assertions += [replace(moved, subjects=(subject,)) for subject in subjects]
    return ([] if _says_one_thing_twice(assertions) else assertions), after


def _is_rate(number: Token) -> bool:
    return number.quantity is not None and number.quantity.unit in RATE_UNITS


def _follows_share(clause: Clause, run: _Run) -> bool:
    cue = next(token for token in clause.tokens if token.kind == Kind.SHARE)
    return cue.start < run.numbers[0].start or cue in run.after[:1]


def _runs(clause: Clause) -> list[_Run]:
    runs: list[_Run] = []
    between: list[Token] = []
    for token in clause.tokens:
        if not token.quantity:
            between.append(token)
            continue
        last = runs[-1].numbers[-1].quantity if runs else None
        if (
            last
            and last.unit == token.quantity.unit
            and all(each.kind == Kind.AND or each.text == "," for each in between)
        ):
            runs[-1].numbers.append(token)
        else:
            if runs:
                runs[-1].after = between
            runs.append(_Run([token], between, []))
        between = []
    if runs:
        runs[-1].after = between
    taken: list[Token] = []
    for run in runs:
        _give_role(run, clause, taken)
        taken += [run.sign] if run.sign else []
    return runs


def _give_role(run: _Run, clause: Clause, taken: Sequence[Token]) -> None:
    cues = [token for token in run.before if token not in taken]
    signs = [token for token in cues if token.kind in SIGNS]
    # What stands last before the number, looking past a period in 由2023年的… but not in "from 2022 to 2023 was…".
    near = [token for token in cues if token.kind != Kind.PERIOD or not has_han(token.text)]
    lead = near[-1].kind if near else None
    if (
        lead in (Kind.TO, Kind.FROM)
        and sum(token.kind == Kind.PERIOD for token in cues) > 1
        and cues[-1].kind == Kind.PERIOD
    ):
        lead = None
    trailing = run.after[1:2] if run.after and run.after[0].kind == Kind.YEARLY else run.after[:1]
    is_rate = _is_rate(run.numbers[0])
    if lead in (Kind.FROM, Kind.VERSUS):
        run.is_base = True
    elif any(token.kind == Kind.COMPOUND for token in cues + run.after[:1]) and is_rate:
        run.role, run.sign = Role.COMPOUND, signs[-1] if signs else None
    elif lead == Kind.TO and not (is_rate and signs and near[-1].text.startswith("达")):
        return
    elif trailing and trailing[0].kind in SIGNS and not has_han(trailing[0].text) and not _moves_on(run.after):
        run.role, run.sign = Role.CHANGE, trailing[0]
    elif signs and (is_rate or not _is_cut_off(signs[-1], cues, clause)):
        run.role, run.sign = Role.CHANGE, next((sign for sign in reversed(signs) if SIGNS[sign.kind]), signs[-1])
    elif is_rate and any(token.kind in (Kind.YEARLY, Kind.VERSUS) for token in cues + run.after[:1]):
        run.role = Role.CHANGE


def _moves_on(after: Sequence[Token]) -> bool:
    """In "$5m up from $4m" the direction belongs to what follows."""
    return after[0].text in ("up", "down")


def _is_cut_off(sign: Token, cues: Sequence[Token], clause: Clause) -> bool:
    """In "profit fell, and was 5" the 5 is a level; in "the fall in profit, in 2024, was 5" it is the fall."""
    is_verb = any(token.kind in NAMING and token.start < sign.start for token in clause.tokens)
    return is_verb and any(
        token.kind in (Kind.PAUSE, Kind.AND) and token.text != ":" for token in cues[cues.index(sign) :]
    )


def _subjects(clause: Clause, sentence: str, runs: Sequence[_Run]) -> tuple[Subject, ...]:
    """ "Revenue and profit" are two subjects; "loans and leases" is one, unless two numbers follow."""
    if not clause.names_something:
        return ()
    groups: list[list[Token]] = [[]]
    for token in clause.own:
        if token.kind in (Kind.AND, Kind.PAUSE):
            groups.append([])
        else:
            groups[-1].append(token)
    parts = tuple(subject_of(group, sentence) for group in groups if any(token.kind in NAMING for token in group))
    periods = sum(token.kind == Kind.PERIOD for token in clause.tokens)
    listed = periods < 2 and any(len(run.numbers) == len(parts) for run in runs)
    if len(parts) > 1 and (listed or clause.has(Kind.SUM) or all(part.metrics for part in parts)):
        return tuple(replace(part, parent=clause.has(Kind.PARENT)) for part in parts)
    return (subject_of(clause.own, sentence),)


def _periods(clause: Clause, runs: Sequence[_Run], understood: When | None) -> tuple[list[When], When]:
    """The periods spoken of, oldest first, and the one compared with. Gives each run the periods that are its own."""
    written = [token for token in clause.tokens if token.when]
    for run in runs:
        run.periods = _own_periods(run, runs) if run.role == Role.LEVEL else ()
    compares = clause.has(*SIGNS, Kind.VERSUS, Kind.FROM, Kind.COMPOUND)
    bases = [token for token in written if _is_base(token, clause, runs)]
    others = [token.when for token in written if token not in bases and token.when]
    dated = [when for when in others if when.year]
    for loose in (when for when in others if not when.year):  # "the six-month margin to June 30, 2024"
        dated = [when.joined(replace(loose, years_back=None)) or when for when in dated]
    if not dated:
        dated = [(others[0] if others else When(years_back=0)).seen_from(understood or When())]
        dated = [understood] if understood and not others else dated
    shape = next((when for when in [*dated, *(token.when for token in bases)] if when and not when.is_bare_year), None)
    if shape and ((len(dated) > 1 and clause.has(Kind.AND)) or any(when.same_part for when in dated)):
        dated = [when.shaped_like(shape) for when in dated]

    base = bases[-1].when if bases else None
    in_lists = any(len(run.numbers) > 1 for run in runs) or clause.has(Kind.SUM)
    if compares and len(dated) > 1 and not in_lists:
        dated.sort(key=lambda when: when.order)
        base, dated = base or dated[0], dated[-1:]
    return dated, _A_YEAR_EARLIER if not base or base == When(same_part=True) else base


def _is_base(period: Token, clause: Clause, runs: Sequence[_Run]) -> bool:
    at = clause.tokens.index(period)
    before, after = clause.tokens[max(at - 1, 0)], clause.tokens[min(at + 1, len(clause.tokens) - 1)]
    if before.kind in (Kind.FROM, Kind.VERSUS) or (after.kind == Kind.VERSUS and after.text == "相比"):
        return True
    if period.when and (period.when.years_back or period.when.months_back):
        return clause.has(*SIGNS) or len(runs) > 1
    return any(run.is_base and period in run.periods for run in runs)


def _own_periods(run: _Run, runs: Sequence[_Run]) -> list[Token]:
    """English puts a number's period right after it, and Chinese somewhere before."""
    after = [token for token in run.after if token.kind not in NAMING]
    if after and after[0].when and not has_han(after[0].text):
        return after[:1]
    claimed = [token for other in runs for token in other.periods]
    before = [
        token
        for at, token in enumerate(run.before)
        if token.when and token not in claimed
        if run.is_base or not at or run.before[at - 1].kind not in (Kind.FROM, Kind.VERSUS)
    ]
    if run.is_base:
        return [token for token in before if token == run.before[-1]]
    return before[-1:] if run is not runs[0] or len(runs) > 1 else []


def _spread(seed: Assertion, run: _Run, companies: Sequence[Token], clause: Clause) -> list[Assertion]:
    """Pairs listed numbers with the subjects, periods or companies listed beside them."""
    seed = replace(seed, role=run.role, sign=run.sign)
    count = len(run.numbers)
    if count == 1 and run.periods and (own := run.periods[0].when) and not clause.has(Kind.SUM):
        own = _A_YEAR_EARLIER if own == When(same_part=True) and run is not None and run.is_base else own
        inherits = run.is_base or own.same_part
        seed = replace(
            seed, whens=((own.shaped_like(seed.whens[-1]) if inherits and own.year else own).seen_from(seed.whens[-1]),)
        )
    elif run.is_base and seed.base:
        earlier = seed.base.shaped_like(seed.whens[-1]) if seed.base.year else seed.base.seen_from(seed.whens[-1])
        seed = replace(seed, whens=(earlier,))
    if seed.rival and run.role == Role.LEVEL:
        seed = replace(seed, subjects=(seed.rival,), rival=None) if run.is_base else replace(seed, rival=None)

    lists = {"subjects": seed.subjects, "whens": seed.whens, "company": companies}
    long = {name: items for name, items in lists.items() if len(items) > 1}
    if count == 1:
        adds_up = clause.has(Kind.SUM) and "company" not in long
        return [replace(seed, number=run.numbers[0])] if not long or adds_up else []
    if len(long) != 1 or len(next(iter(long.values()))) != count:
        return []
    if "company" in long:
        return [replace(seed, number=number, company=each) for number, each in zip(run.numbers, companies, strict=True)]
    if "whens" in long:
        return [
            replace(seed, number=number, whens=(each,)) for number, each in zip(run.numbers, seed.whens, strict=True)
        ]
    return [
        replace(seed, number=number, subjects=(each,)) for number, each in zip(run.numbers, seed.subjects, strict=True)
    ]


def _says_one_thing_twice(assertions: Sequence[Assertion]) -> bool:
    """Two values for one thing mean that the sentence was misread."""
    keys = [
        (each.role, each.subjects, each.whens, each.company, each.whole, each.number.quantity.unit)
        for each in assertions
        if each.number and each.number.quantity
    ]
    return len(set(keys)) < len(keys)
