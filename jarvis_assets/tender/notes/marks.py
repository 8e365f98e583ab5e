"""Marks that must agree across a tender: ★ on what rejects a bid, and the accreditation asked of test reports."""

from collections.abc import Iterator
from itertools import pairwise

from jarvis_assets.core.text import plain
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import pattern, say
from jarvis_assets.tender.sentences import ITEM_NUMBER

LISTED_SHARE = 0.5
"""A clause is in a list that holds this share of its character pairs."""


def without_star(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """A star covers its numbered item, and all that stands under a starred label, lead-in or heading."""
    for spot in spots:
        sentence = spot.sentence
        lines = sentence.line.text[: sentence.start + len(sentence.text)].split("\n")
        opening = max((at for at, line in enumerate(lines) if ITEM_NUMBER.match(line)), default=0)
        above = [sentence.labels, sentence.lead_in, *lines[opening:]]
        if not any(map(pattern("{star}").search, above)):
            yield remark(spot)


def missing_from_list(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Only where the tender lists its starred clauses one by one, and does not take them in by their mark."""
    title = pattern("{star_list}")
    rows = [each for each in draft.corpus("terms").sentences if each.column and title.search(each.column)]
    listed = "\n".join(each.text for each in rows)
    if not rows or pattern("{all_starred}").search(listed):
        return
    known = set(pairwise(plain(listed)))
    for spot in spots:
        own = set(pairwise(plain(spot.sentence.text)))
        named = any(subject in listed for subject in pattern("{star_subject}").findall(spot.sentence.text))
        if not named and len(own & known) < LISTED_SHARE * len(own):
            yield remark(spot)


def uneven_accreditation(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Each way of asking for marks, where a tender has several."""
    asked = [(spot, _marks_asked(spot.words)) for spot in spots]
    ways = list(dict.fromkeys(way for _, way in asked))
    if len(ways) > 1:
        first = {way: spot for spot, way in reversed(asked)}
        yield from (remark(first[way], ways=say("semicolon").join(ways)) for way in ways)


def _marks_asked(words: str) -> str:
    joint = say("or" if pattern("{either}").search(words) else "and")
    return joint.join(sorted(set(pattern("{accreditation}").findall(words))))
