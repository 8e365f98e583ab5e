"""The second draft: its findings are matched with those of the draft before."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from jarvis_assets.core.text import plain
from jarvis_assets.tender.findings import OPEN, Finding, by_rule

_REWORDED_SHARE = 0.4
"""Two sentences are one clause reworded if this share of the shorter one's character pairs is in the other."""


class Doubt(StrEnum):
    """Why a finding that was not found again cannot be called fixed."""

    ABSENT = "absent"
    """The later draft lacks the part in which it stood."""
    UNREAD = "unread"
    NOT_EVALUABLE = "not_evaluable"
    UNCHANGED = "unchanged"
    """Its words still stand: something else, or a newer rule, made it go."""


@dataclass(frozen=True)
class Changes:
    previous_case_id: str
    fixed: tuple[Finding, ...] = ()
    """Findings of the earlier draft."""
    unconfirmed: tuple[Finding, ...] = ()
    """Findings of the earlier draft that were not found again, where this review could have missed them."""
    remaining: tuple[tuple[Finding, Finding], ...] = ()
    """A finding of this draft, and the earlier one that it continues."""
    new: tuple[Finding, ...] = ()
    doubts: Mapping[str, Doubt] = field(default_factory=dict)
    """For each unconfirmed finding, by its id."""
    partial: bool = False
    """The later draft is only part of the earlier one."""
    same_purchase: bool = True
    """If not, nothing was compared."""


def compare_drafts(
    previous_case_id: str,
    earlier: Sequence[Finding],
    later: Sequence[Finding],
    doubt_about: Callable[[Finding], Doubt | None],
    *,
    much_shorter: bool,
) -> Changes:
    before, after = by_rule(earlier), by_rule(later)
    pairs = [pair for rule_id in after for pair in _continuations(before[rule_id], after[rule_id])]
    continues = {new.point.claim_id: old for new, old in reversed(pairs)}
    continued = {old.point.claim_id for _, old in pairs}

    gone = [old for old in earlier if old.standing in OPEN and old.point.claim_id not in continued]
    still_open = [new for new in later if new.standing in OPEN]
    doubts = {old.point.claim_id: doubt for old in gone if (doubt := doubt_about(old))}
    return Changes(
        previous_case_id,
        fixed=tuple(old for old in gone if old.point.claim_id not in doubts),
        unconfirmed=tuple(old for old in gone if old.point.claim_id in doubts),
        remaining=tuple((new, continues[new.point.claim_id]) for new in still_open if new.point.claim_id in continues),
        new=tuple(new for new in still_open if new.point.claim_id not in continues),
        doubts=doubts,
        partial=much_shorter or Doubt.ABSENT in doubts.values(),
    )


def _continuations(earlier: Sequence[Finding], later: Sequence[Finding]) -> list[tuple[Finding, Finding]]:
    """Pairs of one rule's findings, the surest kind of match first. A point may split or merge between drafts."""
    pairs = [(new, old) for new in later for old in earlier if _same_words(old, new)]
    tests: list[Callable[[Finding, Finding], bool]] = [_reworded, _same_spot]
    for matches in tests:
        taken = {id(finding) for pair in pairs for finding in pair}
        for new in (new for new in later if id(new) not in taken):
            if old := next((old for old in earlier if id(old) not in taken and matches(old, new)), None):
                taken.add(id(old))
                pairs.append((new, old))
    return pairs


def _same_words(old: Finding, new: Finding) -> bool:
    quotes = {plain(place.quote) for place in old.direct_places}
    shared = old.point.lot == new.point.lot and any(plain(place.quote) in quotes for place in new.direct_places)
    return shared or old.point.decision_key == new.point.decision_key


def _reworded(old: Finding, new: Finding) -> bool:
    theirs, ours = _character_pairs(old), _character_pairs(new)
    return bool(theirs and ours) and len(theirs & ours) >= _REWORDED_SHARE * min(len(theirs), len(ours))


def _same_spot(old: Finding, new: Finding) -> bool:
    """Under the same heading, and in a table in the same row. Two reports of a missing clause count too."""
    theirs, ours = (
        {(place.chunk.headings[-1:], place.chunk.row) for place in each.direct_places} for each in (old, new)
    )
    return old.point.lot == new.point.lot and (theirs == ours or not theirs.isdisjoint(ours))


def _character_pairs(finding: Finding) -> set[tuple[str, str]]:
    return {pair for place in finding.direct_places for pair in pairwise(plain(place.in_context))}
