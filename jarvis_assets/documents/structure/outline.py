"""Which headings stand above each piece. Numbering decides how they nest, so every format gets the same outline."""

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents.structure.contents import mark_contents
from jarvis_assets.documents.structure.flatten import Frame, Line
from jarvis_assets.documents.structure.headings import UNNUMBERED, Entry, find_entries
from jarvis_assets.documents.structure.markers import DIVISIONS, marker_of
from jarvis_assets.documents.structure.outline_words import outline_words

# Schemes of equal rank nest either way round: whichever comes first is the outer.
_RANKED = (
    ("册", "卷"),
    ("篇", "编", "部分", "章"),
    ("节",),
    ("annex",),
    ("chinese", "条"),
    ("bracketed_chinese",),
    ("arabic",),
    *((f"dotted{parts}",) for parts in range(2, 7)),
    ("bracketed",),
    ("circled",),
)
_RANK = {scheme: rank for rank, schemes in enumerate(_RANKED) for scheme in schemes}
_DEEPEST = 16
_AT_ONCE = 2


def trace_outline(lines: list[Line]) -> None:
    """Sets each piece's kind and headings."""
    markers = [marker_of(line.piece.text) if line.piece.kind is ChunkKind.PARAGRAPH else None for line in lines]
    mark_contents(lines, markers)
    entries = find_entries(lines, markers)
    at_line = {entry.index: (entry, after) for entry, after in zip(entries, [*entries[1:], None], strict=False)}
    # A labelled table cell has an outline of its own, which ends with the cell.
    scopes: list[tuple[Frame | None, list[Entry]]] = [(None, [])]
    path: tuple[str, ...] = ()
    for index, line in enumerate(lines):
        changed = _enter(scopes, [frame for frame in line.frames if frame.label])
        entry, following = at_line.get(index, (None, None))
        if entry:
            stack = scopes[-1][1]
            keep = _title_depth(stack, entry, following) if entry.scheme == UNNUMBERED else _depth(stack, entry)
            stack[min(keep, _DEEPEST) :] = [entry]
        if entry or changed:
            path = tuple(
                title
                for frame, stack in scopes
                for title in (frame.label if frame else "", *(above.title for above in stack))
                if title
            )
        line.piece.headings = () if line.paragraphs[0][1].placeless else path
        if entry and entry.only_title:
            line.piece.kind = ChunkKind.HEADING
            line.piece.headings = path if entry.title else (*path, " ".join(line.piece.text.split()))


def _enter(scopes: list[tuple[Frame | None, list[Entry]]], frames: list[Frame]) -> bool:
    shared = 0
    while shared < min(len(frames), len(scopes) - 1) and scopes[shared + 1][0] == frames[shared]:
        shared += 1
    if shared == len(frames) == len(scopes) - 1:
        return False
    scopes[shared + 1 :] = [(frame, []) for frame in frames[shared:]]
    return True


def _depth(stack: list[Entry], entry: Entry) -> int:
    """How many open entries stay open above a numbered one."""
    alike = [depth for depth, above in enumerate(stack) if above.scheme == entry.scheme]
    if alike and entry.scheme.startswith("dotted"):
        return alike[-1]
    if entry.number > 1 and alike:
        return _sibling(stack, alike, entry)
    # A title in between starts the new list, and has already closed what it should.
    titled = alike and any(above.scheme == UNNUMBERED and above.title for above in stack[alike[-1] :])
    if alike and not titled and not _encloses(stack[alike[-1]], entry):
        return alike[-1]
    depth = len(stack)
    while depth and _gives_way(stack[depth - 1], entry):
        depth -= 1
    return depth


def _sibling(stack: list[Entry], alike: list[int], entry: Entry) -> int:
    before = [depth for depth in alike if stack[depth].number + 1 == entry.number]
    if len(before) > 1:
        # Two lists could go on with this number. The outer does, unless it goes on later or looks different.
        outer = stack[before[-2]]
        goes_on_later = outer.successor is not None and outer.successor > entry.index
        unlike = outer.level != entry.level or bool(outer.title) != bool(entry.title)
        return before[-1] if goes_on_later or unlike else before[-2]
    if before:
        return before[0]
    same_look = [depth for depth in alike if stack[depth].level == entry.level]
    depth = (same_look or alike)[-1]
    # A stray number in a sentence does not close a section.
    return len(stack) if not entry.title and stack[depth].title and stack[depth].number >= entry.number else depth


def _encloses(above: Entry, entry: Entry) -> bool:
    """Whether a list that starts again from one lies inside the open item of the same scheme."""
    if not above.title:
        return _goes_on(above, entry)
    return (
        not entry.title
        or _goes_on(above, entry)
        or (entry.index - above.index <= _AT_ONCE and above.number > 1)
        or (above.level is not None and (entry.level or 99) > above.level)
        or bool(above.number > 1 and outline_words().enclosure.search(above.title))
    )


def _gives_way(above: Entry, entry: Entry) -> bool:
    if above.scheme == UNNUMBERED:
        return entry.scheme in DIVISIONS or (entry.scheme == "annex" and bool(entry.title))
    if _RANK[above.scheme] <= _RANK[entry.scheme]:
        return False
    return entry.scheme in DIVISIONS or not (_goes_on(above, entry) or (above.title and not entry.title))


def _goes_on(above: Entry, entry: Entry) -> bool:
    return above.successor is not None and above.successor > entry.index


def _title_depth(stack: list[Entry], entry: Entry, following: Entry | None) -> int:
    """An unnumbered title may be a chapter or a mere caption, so it closes only what has visibly ended."""
    keep = len(stack)
    known = not entry.title or outline_words().known_title.fullmatch(entry.title)
    # A list that starts under the title shows that open lists of its rank, or lower, are over.
    starts_afresh = _RANK.get(following.scheme, 99) if following and following.number == 1 else 99
    if following and following.scheme in DIVISIONS:
        starts_afresh = 99
    for depth in range(len(stack) - 1, -1, -1):
        above = stack[depth]
        if above.scheme in DIVISIONS or (above.title and _goes_on(above, entry)):
            break
        outranked = above.level is not None and entry.level is not None and above.level >= entry.level
        if above.scheme == UNNUMBERED:
            if not above.title and keep > depth + 1:
                continue
            deeper = above.level is not None and (entry.level or 99) > above.level
            if above.title and entry.title and deeper and not known:
                break
            keep = depth
        elif entry.index - above.index <= 1 and above.only_title:
            break
        elif outranked or min(starts_afresh, _RANK["arabic"] if entry.level else 99) <= _RANK[above.scheme]:
            keep = depth
        elif above.title and _RANK[above.scheme] < _RANK["arabic"] and not (entry.level or known):
            break
    return keep
