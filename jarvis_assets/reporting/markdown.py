"""GitHub-flavoured Markdown. The Dagster UI shows it and fetches any image it names, so all text is escaped."""

import re
from collections.abc import Sequence

from jarvis_assets.reporting.blocks import Block, BlockKind, Report
from jarvis_assets.reporting.charts import chart_data_uri
from jarvis_assets.reporting.layout import (
    bracketed,
    grid_of,
    heading_level,
    link_of,
    numbered_blocks,
    numeric_columns,
    printable,
    quote_parts,
)

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&#$]|!$")
_LINE_SYNTAX = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[-+=:]))")


def write_markdown(report: Report) -> str:
    parts = [f"# {_line(report.title)}"]
    previous = None
    for block, marks in numbered_blocks(report):
        in_list = block.kind == previous == BlockKind.BULLET
        parts.append(("\n" if in_list else "\n\n") + _block(block, marks, report.language))
        previous = block.kind
    return "".join(parts) + "\n"


def _block(block: Block, marks: Sequence[int], language: str) -> str:
    match block.kind:
        case BlockKind.HEADING:
            title = _line(f"{block.label} {block.text}{bracketed(marks)}")
            return f"{'#' * (heading_level(block) + 1)} {title}"
        case BlockKind.CALLOUT:
            return _prefixed("> ", "> ", _sentence(block, marks))
        case BlockKind.QUOTE:
            return _prefixed("> ", "> ", _quote(block, marks))
        case BlockKind.BULLET:
            return _prefixed("- ", "  ", _sentence(block, marks))
        case BlockKind.REFERENCE:
            return f"{_line(bracketed(marks))} {_sentence(block, ())}"
        case BlockKind.FIELDS:
            fields = "\n".join(f"- {_bold(name)}{_line(value)}" for name, value in grid_of(block))
            return f"{_sentence(block, marks)}\n\n{fields}".strip()
        case BlockKind.TABLE:
            return f"{_sentence(block, marks)}\n\n{_table(grid_of(block))}".strip()
        case BlockKind.CHART if block.chart:
            image = f"![{_line(block.text)}]({chart_data_uri(block.chart, language)})"
            return f"{_sentence(block, marks)}\n\n{image}".strip()
        case _:
            return _sentence(block, marks)


def _sentence(block: Block, marks: Sequence[int]) -> str:
    return _bold(block.label) + _lines(block.text + bracketed(marks)) + _link(block)


def _quote(block: Block, marks: Sequence[int]) -> str:
    before, marked, after = quote_parts(block)
    # Asterisks only count as emphasis next to Chinese punctuation if a space stands on their other side.
    text = f"{_lines(before)} {_bold(marked)}{_lines(after)}".strip()
    place = _line(f"{block.label}{bracketed(marks)}") + _link(block)
    return f"{text}\n\n—— {place}" if place else text


def _table(grid: list[list[str]]) -> str:
    if not grid:
        return ""
    rows = [[_line(cell) for cell in row] for row in grid]
    rows.insert(1, ["--:" if numeric else ":--" for numeric in numeric_columns(grid)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _link(block: Block) -> str:
    link = link_of(block)
    return f" <{link}>" if link else ""


def _bold(text: str) -> str:
    return f"**{_line(text)}** " if text.strip() else ""


def _prefixed(first: str, others: str, text: str) -> str:
    return first + text.replace("\n", f"\n{others}")


def _lines(text: str) -> str:
    return "  \n".join(filter(None, map(_line, printable(text).split("\n"))))


def _line(text: str) -> str:
    escaped = _INLINE_SYNTAX.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return _LINE_SYNTAX.sub(r"\1\\", escaped)
