"""One thing under two names, or on two terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.text import plain
from jarvis_assets.tender.item_lists import LONGEST_ITEM_NAME
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import pattern, say
from jarvis_assets.tender.sentences import Sentence

LIKENESS = 0.7
# One stray word, usually in a template's sentence, misleads nobody.
STRAY_WORDS = 2
# Two tables list the same goods if this share of the shorter one's names is in the other.
SHARED_NAMES = 0.5


def two_words(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """The spots' group `term` holds words for one thing. All but the commonest are noted."""
    (usual, _), *others = Counter(spot["term"] for spot in spots).most_common()
    if sum(count for _, count in others) < STRAY_WORDS:
        return iter(())
    listed = say("separator").join(say("quoted", word) for word, _ in others)
    return (remark(spot, usual=usual, others=listed) for spot in spots if spot["term"] != usual)


def two_terms(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """The named groups of the pattern are the alternatives. Where several are met, each place is noted."""
    met = {name for spot in spots for name, words in spot.match.groupdict().items() if words and name != "quote"}
    return map(remark, spots if len(met) > 1 else ())


def two_values(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """The spots' group `value` holds one term's number. Lots may differ."""
    for own in grouped(spots, lambda spot: spot.sentence.clause.lot).values():
        if len(values := sorted({spot.number("value") for spot in own})) > 1:
            yield from (remark(spot, values=say("separator").join(map(str, values))) for spot in own)


def item_renamed(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """A name that only the list of goods has, beside a like one that only a later table has."""
    listed, *later = _item_tables(draft) or [{}]
    specified = {name: cell for table in later for name, cell in table.items()}
    # 边台A and 边台B are two goods, and 边台 may stand for both.
    first, second = (
        {pattern("{variant}").sub("", name): cell for name, cell in each.items()} for each in (listed, specified)
    )
    if len(first.keys() & second.keys()) < SHARED_NAMES * min(len(first), len(second)):
        return
    unspecified = [name for name in first if name not in second]
    for name, cell in second.items():
        for like in get_close_matches(name, unspecified, 1, LIKENESS) if name not in first else ():
            if like not in name:
                yield Remark(cell.line.cite(), {"listed": _name_in(first[like]), "here": _name_in(cell)})


def core_product_unlisted(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """A name may stand in any cell, since a column of names is often split into group and item."""
    names = {name for table in _item_tables(draft) for name in table}
    cells = (each for each in draft.corpus("specification").sentences if each.chunk.cells and each.start == 0)
    names |= {plain(_name_in(each)) for each in cells if names and len(each.line.text) <= LONGEST_ITEM_NAME}
    for spot in spots if names else ():
        named = pattern("{serial_aside}").sub("", spot.words)
        if plain(named) not in names and not all(plain(each) in names for each in pattern("[、,和及]").split(named)):
            yield remark(spot)


def _item_tables(draft: Draft) -> list[dict[str, Sentence]]:
    """For each table of goods, the cell of each name."""
    tables: dict[tuple[str, int | None], dict[str, Sentence]] = defaultdict(dict)
    for each in draft.corpus("specification").sentences:
        if each.column and each.start == 0 and pattern("{name_column}").search(each.column):
            for name in pattern("[、,]").split(_name_in(each)):
                tables[each.chunk.source_id, each.chunk.table].setdefault(plain(name), each)
    return list(tables.values())


def _name_in(cell: Sentence) -> str:
    return pattern("{core_aside}").sub("", cell.line.text.replace("\n", ""))
