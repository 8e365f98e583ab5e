"""What differs between the context packs of two briefs."""

from collections.abc import Sequence
from dataclasses import dataclass

from jarvis_assets.fx.brief_records import PackChoice
from jarvis_assets.fx.policy import policy

_SMALLEST_DIFFERENCE = 0.005


@dataclass(frozen=True)
class Difference:
    section: str
    subject: str
    before: str
    after: str
    parts: dict[str, float]
    """How much each part of the score moved, where both traces have the chunk."""


def compare_traces(before: Sequence[PackChoice], after: Sequence[PackChoice]) -> list[Difference]:
    """Chunks that were chosen in either, and were treated or scored differently."""
    old, new = ({(each.section, each.subject): each for each in reversed(trace)} for trace in (before, after))
    differences = []
    for key in sorted(old.keys() | new.keys()):
        one, other = old.get(key), new.get(key)
        moved = (
            {name: getattr(other, name) - getattr(one, name) for name in policy().routing.weights}
            if one and other
            else {}
        )
        parts = {name: round(size, 4) for name, size in moved.items() if abs(size) >= _SMALLEST_DIFFERENCE}
        if any(each and each.chosen for each in (one, other)) and (parts or _fate(one) != _fate(other)):
            differences.append(Difference(*key, _fate(one), _fate(other), parts))
    return differences


def _fate(choice: PackChoice | None) -> str:
    return f"{'in' if choice.chosen else 'out'} ({choice.reason}, {choice.score:.2f})" if choice else "absent"
