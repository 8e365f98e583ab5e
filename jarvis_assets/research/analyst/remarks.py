"""What a filing says in sentences, and among them the reasons that management gives for a move."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from jarvis_assets.core.quantities import CURRENCIES, PERCENT, find_quantities
from jarvis_assets.research.analyst.prose import Remark, remarks_in, years_in
from jarvis_assets.research.analyst.rulebook import cue
from jarvis_assets.research.filings import Filings

LONGEST_QUALIFIER = 60
_TELLING_NUMBER = re.compile(r"\d[\d,]*\.\d+ ?(?:%|[mb]|[万亿])|\d+(?:,\d{3})+")


@dataclass(frozen=True)
class Move:
    """What an explanation must fit: the direction, and any rate or amount that it names."""

    rose: bool
    rates: tuple[Decimal, ...] = ()
    amounts: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class Reason:
    remark: Remark
    lead: str
    """What is explained. It takes in the sentence before, if this one opens with "the increase was"."""
    stated: Remark
    """The sentence that names what is explained."""


@dataclass(frozen=True)
class Remarks:
    filings: Filings
    file: str | None
    years: set[int]
    """What the filing calls the period under review."""
    months: int = 12
    parts: Sequence[str] = ()
    """The segments' names."""

    @cached_property
    def lines(self) -> list[Remark]:
        if self.file is None:
            return []
        source = self.filings.source_named(self.file)
        chunks = tuple(chunk for chunk in self.filings.chunks if chunk.source_id == source.source_id)
        return remarks_in(chunks, self.filings.documents[source.source_id].format == "pdf")

    @cached_property
    def sentences(self) -> list[Remark]:
        return [line for line in self.lines if line.whole]

    @cached_property
    def reasons(self) -> list[Reason]:
        """Sentences that explain something that happened in this period."""
        found = [
            self._reason(remark) for remark in self.sentences if remark.has("because") or remark.has("cause_first")
        ]
        return [reason for reason in found if reason and self.is_current(reason.lead)]

    @cached_property
    def _printed(self) -> Counter[str]:
        return Counter(number for remark in self.sentences for number in set(_TELLING_NUMBER.findall(remark.text)))

    def insistence(self, remark: Remark) -> int:
        """How many other sentences repeat its first numbers. Management says again what it holds to matter."""
        return min(max((self._printed[each] for each in _TELLING_NUMBER.findall(remark.text)[:3]), default=1) - 1, 4)

    def is_current(self, text: str) -> bool:
        years = years_in(cue("compared_year").sub("", text))
        quarter = self.months > 3 and cue("quarter").search(text) and not cue("year_to_date").search(text)
        return (not years or max(years) in self.years) and not quarter

    def saying(self, name: str, unless: str = "hypothetical") -> list[Remark]:
        return [remark for remark in self.sentences if remark.has(name) and not remark.has(unless)]

    def around(self, remark: Remark, most: int) -> list[Remark]:
        """The sentences next to it under the same heading, those after it first."""
        near = (*self.lines[remark.place + 1 :][:most], *reversed(self.lines[: remark.place][-most:]))
        return [each for each in near if each.whole and each.heading == remark.heading]

    def following(self, remark: Remark, most: int) -> list[Remark]:
        """The rest of its paragraph."""
        after = self.lines[remark.place + 1 : remark.place + 1 + most]
        return [each for each in after if each.whole and each.paragraph == remark.paragraph]

    def reason_for(self, subject: re.Pattern[str] | None, move: Move, part: str = "") -> Reason | None:
        """The company's, or that of the part with this name. Numbers that fit count for more than words."""
        graded = [(self._grade(reason, subject, move, part), reason) for reason in self.reasons] if subject else []
        grade, reason = max(graded, key=lambda each: each[0], default=(0, None))
        return reason if grade > 0 else None

    def _grade(self, reason: Reason, subject: re.Pattern[str], move: Move, part: str) -> float:
        lead, best, dated = reason.lead, 0.0, bool(reason.stated.years)
        # Without a word of movement, "mainly from" may only say what a total is made of.
        stated_cause = reason.remark.in_table or reason.remark.has("plain_cause")
        for named in subject.finditer(lead):
            way = direction(lead, named.end())
            labelled = cue("labels_a_reason").match(lead, named.end())
            fit = _fits(lead[named.start() :], move)
            if (
                way not in (move.rose, None)
                or fit is False
                or (way is None and not (labelled or (fit and stated_cause)))
            ):
                continue
            if cue("another_thing").match(lead, named.end()):
                continue
            before = lead[: named.start()]
            if part:
                own = names(lead, part) or (names(reason.stated.heading, part) and not self._names_a_part(lead))
            else:
                plain = cue("plain_subject").search(before)
                elsewhere = self._names_a_part(lead) or self._names_a_part(reason.stated.heading)
                near = move.rates and named.start() < LONGEST_QUALIFIER and not self._names_a_part(before)
                own = bool(plain or near) if fit else bool(plain and (labelled or not elsewhere))
            # "Due to the above" says nothing, unless it goes on to list the parts.
            if own and not (reason.remark.has("empty_reason") and len(reason.remark.amounts) < 4):
                best = max(best, (3 if fit or labelled else 2) + dated / 2 - 1.5 * reason.remark.has("empty_reason"))
        return best

    def _names_a_part(self, text: str) -> bool:
        return bool(cue("a_part").search(text)) or any(names(text, part) for part in self.parts)

    def _reason(self, remark: Remark) -> Reason | None:
        text = remark.text
        because = cue("because").search(text)
        if (first := cue("cause_first").search(text)) and (not because or first.start() <= because.start()):
            # A cause that comes first reaches as far as the next semicolon.
            happened = not cue("hypothetical").search(text)
            return (
                Reason(remark, text[: first.start()] + text[first.end() :].split(";")[0], remark) if happened else None
            )
        if not because or remark.has("no_change") or cue("hypothetical").search(text[: because.start() + 25]):
            return None
        lead, earlier = text[: because.start()], self.lines[max(remark.place - 1, 0)]
        if earlier is not remark and cue("refers_back").match(text) and len(earlier.text) < 500:
            return Reason(remark, f"{earlier.text} {lead}", earlier)
        return Reason(remark, lead, remark)


def names(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", text))


def direction(lead: str, subject_end: int) -> bool | None:
    """By the first word of movement after the subject, or else the last before it ("the increase in sales")."""
    moves = sorted(
        (match.start(), rose) for name, rose in (("up", True), ("down", False)) for match in cue(name).finditer(lead)
    )
    after = [rose for start, rose in moves if start >= subject_end]
    return after[0] if after else moves[-1][1] if moves else None


def _fits(words: str, move: Move) -> bool | None:
    """None if the words name no rate or amount."""
    found = find_quantities(words)
    rates = [each for each in found if each.unit in (PERCENT, "percentage_point")] if move.rates else []
    amounts = [each for each in found if each.unit in CURRENCIES or each.power] if move.amounts else []
    if not rates and not amounts:
        return None
    return any(
        abs(abs(rate.value) - abs(own)) <= max(rate.step, Decimal("0.15")) for rate in rates[:2] for own in move.rates
    ) or any(
        abs(abs(amount.value) - abs(own)) <= abs(own) / 40 + amount.step / 2
        for amount in amounts[:3]
        for own in move.amounts
    )
