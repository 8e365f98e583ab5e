"""Cited standards: withdrawn, mistyped, in two editions, or old. Only the list can call one withdrawn."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from jarvis_assets.core.text import plain
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import pattern, say
from jarvis_assets.tender.notes.standard_list import CODE, Code, codes_in

# Standards are reviewed about every five years, so an edition this old has been through two reviews.
OLD_YEARS = 10
EARLIEST_YEAR = 1958


def withdrawn(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """A tender that gives no day is judged by the earliest that it can have."""
    profile = draft.tender.profile
    for spot, code in _codes(spots):
        known = draft.standards.get(code.edition)
        if known and known.is_withdrawn_on(profile.earliest_date or profile.law_date):
            yield remark(
                spot,
                code=known.code,
                since=say("since", known.withdrawn_on) if known.withdrawn_on else "",
                successor=say("successor", known.replaced_by) if known.replaced_by else "",
                source=urlsplit(known.source).hostname if known.source.startswith("http") else known.source,
                checked_on=known.checked_on,
            )


def replaced_about_now(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Replaced within the time in which the tender may have been issued, or in the year after it."""
    for spot, code in _codes(spots):
        known = draft.standards.get(code.edition)
        if known and known.withdrawn_on and (known.withdrawn_on - draft.tender.profile.law_date).days <= 365:
            successor = say("successor", known.replaced_by) if known.replaced_by else ""
            yield remark(spot, code=known.code, since=say("since", known.withdrawn_on), successor=successor)


def mistyped(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    for spot, code in _codes(spots):
        year = code.edition[2]
        no_such_year = year and not EARLIEST_YEAR <= int(year) <= draft.tender.profile.law_date.year + 1
        if no_such_year or (code.force and f"/{code.force}" not in spot.words.replace(" ", "")):
            yield remark(spot)


def force_differs(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """One edition written both with and without /T, in the tender or against the list."""
    cited = [(spot, code) for spot, code in _codes(spots) if code.year]
    spellings: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for _, code in cited:
        known = draft.standards.get(code.edition)
        spellings[code.edition] |= {str(each) for each in (code, *codes_in(known.code if known else ""))}
    yield from (
        remark(spot, spellings=say("separator").join(sorted(spellings[code.edition])))
        for spot, code in cited
        if len(spellings[code.edition]) > 1
    )


def two_editions(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    cited = [(spot, code) for spot, code in _codes(spots) if len(code.year) == 4]
    years = defaultdict(set)
    for _, code in cited:
        years[code.standard].add(code.year)
    for spot, code in cited:
        if len(own := years[code.standard]) > 1:
            yield remark(spot, standard=code._replace(year=""), years=say("separator").join(sorted(own)))


def two_titles(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """A title that is only shortened is the same title."""
    titled = defaultdict(list)
    for spot, code in _codes(spots):
        if title := pattern("{title_after}").match(spot.sentence.text, spot.end):
            titled[code.edition].append((spot, plain(title[0])))
    for cited in titled.values():
        longest = max((title for _, title in cited), key=len)
        if any(len(set(title).difference(longest)) > 1 for _, title in cited):
            yield from (remark(spot) for spot, _ in cited)


def old_and_unknown(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    latest = draft.tender.profile.law_date.year - OLD_YEARS
    for spot, code in _codes(spots):
        if code.year and code.edition not in draft.standards and int(code.edition[2]) <= latest:
            yield remark(spot)


def _codes(spots: list[Spot]) -> Iterator[tuple[Spot, Code]]:
    return ((spot, Code.of(match)) for spot in spots if (match := CODE.match(spot.words)))
