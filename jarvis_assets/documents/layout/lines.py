"""Fragments into lines, and wrapped lines into paragraphs."""

import re
from itertools import pairwise

from jarvis_assets.documents.blocks import Paragraph
from jarvis_assets.documents.layout.geometry import Fragment
from jarvis_assets.documents.layout.labels import are_entries
from jarvis_assets.documents.structure.markers import BULLETS, DIVISIONS, marker_of

_SENTENCE_END = re.compile(r"[。；;：:！？!?][）)”]?$")
_FIRST_WORD = re.compile(r"[（(“《【]?(?:[!-~]{1,40}|.)[，。、；：）”》】]{0,2}")
_PAUSE = re.compile(r"^[^：:]*[，。；、）]")
_PROSE_CHARACTERS, _RIGHT_INDENT = 25, 2.2
"""In characters. A paragraph may have a margin of its own, a little inside the page's."""
_LEADER = re.compile(r"[.·…]{4}\s?\d{1,4}$")


def rows_of(fragments: list[Fragment]) -> list[list[Fragment]]:
    """The fragments of each line of one page, top to bottom and left to right."""
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.middle):
        if rows and fragment.middle - rows[-1][0].middle < 0.55 * max(fragment.size, rows[-1][0].size):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]


def lines_of(fragments: list[Fragment]) -> list[Fragment]:
    return [row[0] if len(row) == 1 else _line(row) for row in rows_of(fragments)]


def _line(row: list[Fragment]) -> Fragment:
    longest = max(row, key=lambda fragment: len(fragment.text))
    text = row[0].text + "".join(
        " " * (_stand_apart(before, after, longest.size)) + after.text for before, after in pairwise(row)
    )
    right = max(fragment.right for fragment in row)
    return Fragment(text, row[0].left, longest.top, right, longest.bottom, longest.size, longest.page, longest.from_ocr)


def _stand_apart(before: Fragment, after: Fragment, size: float) -> bool:
    """Justification spreads Chinese characters, and a thin gap is set between them and digits."""
    latin = before.text[-1].isascii() and after.text[0].isascii()
    spread = min(len(before.text), len(after.text)) == 1
    return after.left - before.right > size * (0.25 if latin else 1.5 if spread else 0.6)


def wraps(line: Fragment, following: Fragment, right: float) -> bool:
    """Whether the line ended only because the next word did not fit before the margin."""
    word = _FIRST_WORD.match(following.text)
    needed = sum(0.55 if sign.isascii() else 1 for sign in word[0]) if word else 1
    slack = _RIGHT_INDENT if _breaks_off(line, following) else 0.8 if line.from_ocr else 0.35
    if right - line.right > (needed + slack) * line.size:
        return False
    if max(line.size, following.size) > (1.6 if line.from_ocr else 1.25) * min(line.size, following.size):
        return False
    if line.page == following.page and following.top - line.bottom > 2.2 * line.size:
        return False
    if following.text.startswith(BULLETS) or _LEADER.search(line.text[-12:]) or are_entries(line, following):
        return False
    ended = bool(_SENTENCE_END.search(line.text[-2:]))
    indented = following.left > line.left + 0.8 * line.size
    if marker := marker_of(following.text):
        # Mid-sentence, "第三章" is a reference and "2.5" a quantity.
        could_be_prose = marker.scheme in (*DIVISIONS, "条", "annex") or marker.scheme.startswith("dotted")
        return not ended and not indented and (could_be_prose or line.text.endswith(("，", "、", "（")))
    return not (ended and indented and not marker_of(line.text))


def _breaks_off(line: Fragment, following: Fragment) -> bool:
    """A long line of prose that stops between two words, above one that is not indented."""
    joint = line.text[-1] + following.text[0]
    is_long = line.right - line.left > _PROSE_CHARACTERS * line.size
    flush = following.left < line.left + line.size / 2 and following.right < line.right + line.size
    return (
        is_long and flush and joint.isalpha() and not marker_of(following.text) and bool(_PAUSE.search(following.text))
    )


def joined(lines: list[Fragment]) -> Paragraph:
    parts = [lines[0].text]
    for before, line in pairwise(lines):
        last, first = before.text[-1], line.text[0]
        between_words = (last + first).isascii() and (last.isalpha() or last in ",;") and first.isalnum()
        parts.append(" " * (between_words and " " in before.text) + line.text)
    return Paragraph("".join(parts), page=lines[0].page, from_ocr=any(line.from_ocr for line in lines))


def paragraphs_of(lines: list[Fragment], right: float) -> list[Paragraph]:
    groups: list[list[Fragment]] = []
    for line in lines:
        if groups and wraps(groups[-1][-1], line, right):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [joined(group) for group in groups]
