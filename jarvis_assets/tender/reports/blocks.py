"""The shapes of block that the reports and the statutory records share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.tender.findings import Place
from jarvis_assets.tender.reports.wording import header, say


def table(columns: str, rows: Iterable[tuple[str, ...]], **fields: Any) -> Block:
    """`columns` names its header in the wording."""
    return Block(kind=BlockKind.TABLE, rows=(header(columns), *rows), **fields)


def quote_block(place: Place, label: str, **fields: Any) -> Block:
    """The quote, highlighted in its sentence."""
    start = len(place.surroundings()[0])
    highlight = start, start + len(place.quote)
    return Block(kind=BlockKind.QUOTE, label=label, text=place.in_context, highlight=highlight, **fields)


def numbered(sections: Mapping[str, Iterable[Block]]) -> Iterator[Block]:
    """Each section under its title. Empty ones are left out."""
    filled = {title: blocks for title, section in sections.items() if (blocks := list(section))}
    for index, (title, blocks) in enumerate(filled.items()):
        yield Block(kind=BlockKind.HEADING, text=say("numerals").split()[index] + say("separator") + title)
        yield from blocks
