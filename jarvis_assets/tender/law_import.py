"""Recognises which instrument an imported text is, and searches the law."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import plain
from jarvis_assets.retrieval.ranking import best_first, bm25
from jarvis_assets.retrieval.terms import query_terms, searchable
from jarvis_assets.tender.law import Instrument, Law
from jarvis_assets.tender.law_texts import LawText, split_articles

_TITLE = re.compile(r"[^。，；\[\]()]{4,60}(?:法|法典|条例|细则|规定|通知|意见|决定|规则|指引)")
_LABEL = re.compile(r"第\s?\w{1,8}?\s?条|\w{1,3}、")


@dataclass(frozen=True)
class Provision:
    """An article as search shows it."""

    authority: str | None
    name: str
    text: str
    official: bool
    """False for a gist."""


def law_text_of(file: str, lines: Sequence[str], law: Law, instrument_id: str | None = None) -> LawText:
    opening, articles = split_articles(lines)
    titles = [line for line in opening.splitlines() if _TITLE.fullmatch(line)]
    if instrument_id and instrument_id not in law.instruments:
        raise InputError(f"{instrument_id}: no such instrument; `jarvis law list` shows the ids before each #")
    if len(articles) < 2 or not (titles or instrument_id):
        raise InputError(f"{file}: not a legal text, which has a title and then articles numbered from 第一条 or 一、")
    instrument = law.instruments[instrument_id] if instrument_id else _recognised(file, opening, articles, law)
    title = instrument.name if instrument else f"《{titles[-1]}》"
    return LawText(title=title, file=file, instrument=instrument.id if instrument else None, articles=articles)


def search_law(question: str, law: Law, top: int) -> list[Provision]:
    """Imported articles and, where an article's text was not imported, its gist. Best first."""
    provisions = [
        Provision(name if (name := f"{text.instrument}#{number}") in law else None, text.title + label[0], words, True)
        for text in law.texts
        for number, words in text.articles.items()
        if (label := _LABEL.match(words))
    ]
    provisions += [Provision(each.id, each.name, each.gist, False) for each in law.values() if each.text is None]
    scores = bm25([searchable(f"{each.name}\n{each.text}") for each in provisions], query_terms(question))
    return [provisions[index] for index in best_first(scores)[:top]]


def _recognised(file: str, opening: str, articles: dict[str, str], law: Law) -> Instrument | None:
    lines = {plain(line) for line in opening.splitlines()}
    named = [each for each in law.instruments.values() if any(map(lines.__contains__, _spellings(each)))]
    if len(named) < 2:
        return named[0] if named else None
    # Versions share a title. The last article says when this one came into force.
    days = {mention.exact for mention in find_dates(list(articles.values())[-1])}
    dated = [each for each in named if each.in_force_from in days]
    if len(dated) != 1:
        raise InputError(f"{file}: could be {' or '.join(each.id for each in named)}; say which with --as")
    return dated[0]


def _spellings(instrument: Instrument) -> list[str]:
    names = (instrument.title, instrument.title and f"财政部{instrument.title}", instrument.number)
    return [plain(name) for name in names if name]
