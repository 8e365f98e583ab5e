"""The best passages for a question: by words, by the structure of filings and, if given, by meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jarvis_assets.retrieval.index import Entry, FileIndex
from jarvis_assets.retrieval.questions import Question, Statement, phrases, read_question, shipped_topics
from jarvis_assets.retrieval.ranking import best_first, bm25, fuse
from jarvis_assets.retrieval.terms import searchable

Similarity = Callable[[str, Sequence[FileIndex]], Sequence[float]]
"""How near in meaning each passage of the files is to a question."""

_TITLE_WEIGHT = 0.4
_ROW_WEIGHT = 0.15
_FILE_WEIGHT = 0.5
_SEMANTIC_WEIGHT = 0.5
_ROWS_OF_A_STATEMENT = 3
_LONGEST_TITLE = 60


@dataclass(frozen=True)
class Hit:
    file: str
    entry: Entry
    score: float


def search_files(text: str, files: Sequence[FileIndex], top: int, similarity: Similarity | None = None) -> list[Hit]:
    """Best first. A page gives a second passage only after every other matching page has given one."""
    question = read_question(text)
    owners = [number for number, file in enumerate(files) for _ in file.entries]
    entries = [entry for file in files for entry in file.entries]
    pages: dict[tuple[int, int | str], list[int]] = defaultdict(list)
    for place, entry in enumerate(entries):
        pages[owners[place], entry.page or f"#{place}"].append(place)

    scores = _lexical_scores(question, entries, list(pages.values()))
    if len(files) > 1:
        fits = _file_fits(question, files)
        scores = [score * (1 + _FILE_WEIGHT * fits[owner]) for score, owner in zip(scores, owners, strict=True)]
    if similarity and entries:
        nearest = best_first(similarity(text, files))
        scores = fuse([(best_first(scores), 1), (nearest, _SEMANTIC_WEIGHT)], len(entries))

    leaders = {max(places, key=scores.__getitem__) for places in pages.values()}
    order = sorted(best_first(scores), key=lambda place: place not in leaders)
    return [Hit(files[owners[place]].name, entries[place], scores[place]) for place in order[:top]]


def _lexical_scores(question: Question, entries: Sequence[Entry], pages: Sequence[list[int]]) -> list[float]:
    own = _scaled(bm25([entry.words for entry in entries], question.terms))
    of_page = _scaled(bm25(["".join(entries[place].words for place in page) for page in pages], question.terms))
    titled = _scaled(bm25([entry.titles for entry in entries], dict.fromkeys(question.titles, 1.0)))
    itemized = _scaled(bm25([entry.rows for entry in entries], dict.fromkeys(question.rows, 1.0)))
    scores = [0.0] * len(entries)
    for page, page_score in zip(pages, of_page, strict=True):
        for place in page:
            scores[place] = (
                (own[place] + page_score) / 2 + _TITLE_WEIGHT * titled[place] + _ROW_WEIGHT * itemized[place]
            )
    for name, weight in question.statements.items():
        fits = _scaled(
            [_statement_fit(shipped_topics().statements[name], [entries[at] for at in page]) for page in pages]
        )
        for page, fit in zip(pages, fits, strict=True):
            for place in page:
                scores[place] += weight * fit**2
    return scores


def _statement_fit(statement: Statement, page: Sequence[Entry]) -> float:
    """How many of a statement's usual rows a page has under its title. A parent's own statement counts for less."""
    # Spaces are left out because a PDF's link targets put one inside titles: "Balance Shee t".
    wanted = [title.replace(" ", "") for title in phrases(statement.titles)]
    lines = "\n".join(entry.titles for entry in page).replace(" ", "")
    titles = [
        line
        for title in wanted
        if title in lines
        for line in lines.split("\n")
        if title in line and len(line) < _LONGEST_TITLE
    ]
    if not titles:
        return 0
    rows = sum(any(row in entry.rows for entry in page) for row in phrases(statement.rows))
    consolidated = any(mark in title for title in titles for mark in ("consolid", "合并", "综合"))
    return 0 if rows < _ROWS_OF_A_STATEMENT else rows * (1 if consolidated else 0.7)


def _file_fits(question: Question, files: Sequence[FileIndex]) -> list[float]:
    """Whether a file is about the company and the year asked for, which its single pages seldom say."""
    covers = [searchable(file.name) + "".join(entry.words for entry in file.entries[:2]) for file in files]
    named = _scaled(bm25(covers, question.terms))
    latest = str(max(question.years, default=""))
    return [score + (latest == _main_year(file)) for score, file in zip(named, files, strict=True)]


def _main_year(file: FileIndex) -> str | None:
    years = Counter(year for entry in file.entries for year in re.findall(r" (20\d\d)\b", entry.words))
    return max(years, key=years.__getitem__, default=None)


def _scaled(scores: Sequence[float]) -> list[float]:
    highest = max(scores, default=0) or 1
    return [score / highest for score in scores]
