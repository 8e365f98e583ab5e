"""Numbers of items and parts that do not run on, or do not agree."""

from collections import defaultdict
from collections.abc import Iterator

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import pattern


def skipped_item(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Each spot opens an item. One number is missing, and stands nowhere in the cell; a wider leap is another list."""
    last: dict[tuple[str, str], int] = {}
    for spot in spots:
        style, number = spot["open"] + spot["close"].replace("、", "."), int(spot["number"])
        key = spot.sentence.chunk.chunk_id, style
        cell = spot.sentence.line.text
        if last.get(key) == number - 2 and not pattern(rf"(?<!\d){number - 1}[).、]").search(cell):
            yield remark(spot, missing=number - 1)
        last[key] = number


def part_misnumbered(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Each spot refers to a part by its number and title. The part stands under that title with another number."""
    numbers = defaultdict(set)
    titled = pattern("(?P<number>{part_number})(?P<title>[^\n,:]{4,20}):?")
    for title in filter(None, (titled.fullmatch(each.text) for each in draft.tender.sentences)):
        numbers[title["title"]].add(title["number"])
    for spot in spots:
        own = numbers.get(spot["title"], set())
        if own and _value(spot["number"]) not in map(_value, own):
            yield remark(spot, number=min(own), title=spot["title"])


def miscounted(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Each spot is a list and its count. A joining word may part two items, or stand inside one."""
    for spot in spots:
        listed, joined = spot["list"].count("、") + 1, len(pattern("[和及与]").findall(spot["list"]))
        whole = "、" not in spot.sentence.text[: spot.start]
        if whole and spot.number("count") > listed + joined:
            yield remark(spot, count=spot.number("count"), listed=listed)


def _value(number: str) -> int:
    return whole_number(number.strip("()、"))
