"""Labels with their values, as a cover sets them in a table without rules."""

import re
from dataclasses import replace

from jarvis_assets.documents.layout.geometry import Fragment

_LABEL = re.compile(r"(?:[^\W\d] {0,3}){2,8}[：:] ?")
_MOST_LINES_ABOVE, _SHORTEST_WRAPPED = 3, 8


def are_entries(line: Fragment, following: Fragment) -> bool:
    """Each has a label and a value, and their colons stand one above the other."""
    one, other = _colon_at(line), _colon_at(following)
    if not (one and other) or _LABEL.fullmatch(following.text):
        return False
    # A short label that is set to the right may be spread, and its blanks are not in its text.
    return abs(one - other) < line.size or (following.left > line.left + line.size / 3 and other < one)


def with_labels_first(lines: list[Fragment]) -> list[Fragment]:
    """A label that stands halfway down its wrapped value is read before it, and the two become one line."""
    read: list[Fragment] = []
    resumes = 0
    for at, line in enumerate(lines):
        if at < resumes:
            continue
        if (label := _LABEL.match(line.text)) and (
            reach := _reach(line, read, lines[at + 1 : at + 1 + _MOST_LINES_ABOVE])
        ):
            above, below, resumes = read[-reach:], lines[at + 1 : at + 1 + reach], at + 1 + reach
            parts = [label[0], *(each.text for each in above), line.text[label.end() :], *(each.text for each in below)]
            whole = replace(line, text="".join(parts), top=above[0].top, bottom=below[-1].bottom, right=below[-1].right)
            read[-reach:] = [whole]
        else:
            read.append(line)
    return read


def _colon_at(line: Fragment) -> float | None:
    label = _LABEL.match(line.text)
    return line.left + line.size * sum(0.5 if sign.isascii() else 1 for sign in label[0].rstrip()) if label else None


def _reach(line: Fragment, before: list[Fragment], after: list[Fragment]) -> int:
    """How many lines of the value stand above the label, and so below it. Those above are full."""
    if not before:
        return 0
    first, size, reach = before[-1], line.size, 0
    beside = line.top - first.bottom < size / 2 if _LABEL.fullmatch(line.text) else abs(first.right - line.right) < size
    if not beside or first.left < (_colon_at(line) or 0) - size or first.right - first.left < _SHORTEST_WRAPPED * size:
        return 0
    upper = lower = line
    for above, below in zip(reversed(before), after, strict=False):
        in_column = max(abs(above.left - first.left), abs(below.left - first.left)) < size / 2
        close = max(upper.top - above.bottom, below.top - lower.bottom) < 1.5 * size
        if not (in_column and close and abs(above.right - first.right) < size and below.right < first.right + size):
            break
        upper, lower, reach = above, below, reach + 1
    return reach
