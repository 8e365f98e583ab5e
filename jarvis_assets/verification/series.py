"""What a filing gives one thing in each period, be it a row, part of a row or a sentence, in one typed form."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, IntEnum, auto

from jarvis_assets.core.quantities import plain_number
from jarvis_assets.verification.periods import Span, period_label
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.subjects import Subject, listed_words
from jarvis_assets.verification.tokens import stems
from jarvis_assets.verification.values import Value, is_rate


class Aspect(Enum):
    LEVEL = auto()
    CHANGE = auto()
    SHARE = auto()


class Standing(IntEnum):
    """Of two sources that give one thing different values, the earlier here is believed."""

    STATEMENT = auto()
    """The income statement, the balance sheet, and what `jarvis figures` reads."""
    TABLE = auto()
    PROSE = auto()


@dataclass(frozen=True)
class Entry:
    amount: Decimal
    """In whole units, with the sign that is printed."""
    unit: str | None
    step: Decimal
    span: Span
    aspect: Aspect = Aspect.LEVEL
    base: Span | None = None
    """What a change is measured from."""
    upper: Decimal | None = None
    printed: Decimal | None = None
    parent: bool = False
    superseded: bool = False
    assumed: bool = False
    """Its period or its column was inferred, so that a mismatch may be the inference's."""
    unit_unknown: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """For the reader: the row, with its column and subheading."""
    label: frozenset[str]
    entries: Sequence[Entry]
    place: Proof
    """Its row or sentence, without a value."""
    key: Hashable
    """Equal where each year has a row or a table of its own."""
    standing: Standing
    section: frozenset[str] = frozenset()
    """The words of its subheading and of the asides in its label."""
    caption: frozenset[str] = frozenset()
    whole: frozenset[str] = frozenset()
    """What it is a share of."""
    owner: frozenset[str] = frozenset()
    """The segment that its sentence speaks of."""
    spelled: frozenset[str] = frozenset()
    """The words of its label as written."""
    family: Hashable = None
    """Equal for the rows of one column and the parts of one sentence, which are easily taken for each other."""
    signed_by: str = ""
    """The words that say what its sign means, such as "(Loss) gain on disposal"."""
    guided: bool = False
    """It is what management expects, not what happened."""

    def value(self, entry: Entry, subject: Subject) -> Value:
        printed = {"value": plain_number(entry.amount), "unit": entry.unit, "period": period_label(entry.span)}
        sign = self._sign(subject) if entry.aspect == Aspect.LEVEL else 1
        return Value(
            entry.amount * sign if sign else abs(entry.amount),
            entry.unit,
            inputs=((self.name, self.place.model_copy(update=printed)),),
            error=entry.step / 2,
            span=entry.span,
            series=(self.key, entry.aspect, is_rate(entry.unit)),
            firm=not (self.place.from_ocr or entry.assumed),
            superseded=entry.superseded,
            unit_unknown=entry.unit_unknown,
            printed=entry.printed,
            upper=entry.upper,
            unsigned=not sign,
            own=frozenset(abs(each.amount) for each in self.entries),
        )

    def _sign(self, subject: Subject) -> int:
        """What turns the printed sign into the subject's, for which a loss of 5 is 5. It is 0 for a size alone."""
        words = set(stems(self.signed_by))
        gains, loses = words & listed_words("positive"), words & listed_words("negative")
        ours = -1 if subject.negative else 1
        levels = [entry.amount for entry in self.entries if entry.aspect == Aspect.LEVEL]
        if loses and not gains:
            if min(levels) < 0 < max(levels):  # The label is that of the latest year.
                return ours * (1 if levels[0] < 0 else -1)
            return 0 if subject.negative or not subject.is_signed else (1 if min(levels) < 0 else -1)
        if gains and loses:
            bracketed = set(stems(self.signed_by.partition("(")[2].partition(")")[0]))
            return -ours if bracketed & gains and not bracketed & loses else ours
        is_outlay = words & listed_words("unsigned") and not words & listed_words("reversals")
        in_brackets = self.signed_by.isascii() and max(levels) <= 0 and not subject.is_signed
        return 0 if is_outlay or (self.signed_by and in_brackets) else ours
