"""Characters with a line drawn through them, as a word processor prints a tracked deletion."""

from bisect import bisect_left
from collections.abc import Sequence

from jarvis_assets.documents.layout.geometry import Box, Fragment
from jarvis_assets.documents.pdf.layer import TextLayer

_THICKEST_POINTS = 3
_HIGHEST, _LOWEST = 0.3, 0.72
"""Shares of the text's height, from its top. An underline runs lower."""
_LEAST_COVERED = 0.7
"""A table's rule that cuts through text goes on well past it."""


def struck_positions(layer: TextLayer, spans: Sequence[tuple[Fragment, range]], paths: Sequence[Box]) -> set[int]:
    """Each fragment comes with its positions in the layer's text."""
    thin = (box for box in paths if box[3] - box[1] < min(_THICKEST_POINTS, box[2] - box[0]))
    strokes = sorted({((top + bottom) / 2, left, right) for left, top, right, bottom in thin})
    crossed: dict[tuple[float, float, float], dict[int, float]] = {}
    for fragment, positions in spans if strokes else ():
        heights = (fragment.top + share * (fragment.bottom - fragment.top) for share in (_HIGHEST, _LOWEST))
        for stroke in strokes[slice(*(bisect_left(strokes, (height,)) for height in heights))]:
            for position in positions if stroke[1] < fragment.right and fragment.left < stroke[2] else ():
                left, _, right, _ = layer.box(position)
                if stroke[1] < (left + right) / 2 < stroke[2]:
                    crossed.setdefault(stroke, {})[position] = right - left
    return {
        position
        for (_, left, right), widths in crossed.items()
        if sum(widths.values()) > _LEAST_COVERED * (right - left - _THICKEST_POINTS)
        for position in widths
    }
