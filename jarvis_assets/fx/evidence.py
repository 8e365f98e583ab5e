"""Puts series, statements and stories into the evidence store, each with its source and category."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from jarvis_assets.core.ids import content_id, digest_of
from jarvis_assets.core.records import Gap
from jarvis_assets.core.sentences import sentence_spans
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.brief_records import BriefChunk, BriefSource, Reading
from jarvis_assets.fx.decisions import is_statement, read_decision
from jarvis_assets.fx.dossier import Dossier
from jarvis_assets.fx.market_records import Article
from jarvis_assets.fx.presets import Preset
from jarvis_assets.fx.stories import category_of, relevance, stories_of, tier_of
from jarvis_assets.fx.wording import name_of, quoted, say, shown

MOST_STORIES = 40
_LONGEST_SENTENCE = 1500
_PASSAGE_CHARACTERS = 450
_STORY_CHARACTERS = 1500
_MARKET_DATA = ("yahoo", "er-api", "frankfurter")

Passage = tuple[str, str]
"""A locator and its text."""


def gather(
    case_id: str,
    preset: Preset,
    day: date,
    readings: Sequence[Reading],
    articles: Sequence[Article],
    unreachable: Mapping[str, str],
) -> Dossier:
    shelf = _Shelf(case_id, preset.as_of(day))
    named = (words for driver in preset.drivers for words in (driver.name, driver.unit))
    words_of_preset = filter(None, (preset.title, preset.up, preset.down, *named, *preset.watch))
    notes = "\n".join(f"{words.en} {words.zh}" for words in words_of_preset)
    shelf.add("preset", Text.same(f"preset {preset.name}"), [("title and notes", notes)], "data_gap", 7, None)
    stored = [reading.model_copy(update={"chunk_id": _add_series(shelf, preset, reading)}) for reading in readings]
    _add_statements(shelf, preset, articles)
    _add_stories(shelf, preset, articles)
    for name, error in unreachable.items():
        gap = Gap(gap_id=content_id("fx", case_id, name, error), locator=name, reason=error)
        shelf.add("unreachable", Text.same(name), [], "data_gap", 7, None, gaps=(gap,))
    return Dossier(case_id, preset, day, shelf.sources, shelf.chunks, stored)


class _Shelf:
    def __init__(self, case_id: str, as_of: datetime) -> None:
        self.case_id, self.as_of = case_id, as_of
        self.sources: list[BriefSource] = []
        self.chunks: list[BriefChunk] = []

    def add(
        self,
        role: str,
        name: Text,
        passages: Sequence[Passage],
        category: str,
        tier: int,
        published_at: datetime | None,
        **fields: Any,
    ) -> None:
        text = "\n".join(words for _, words in passages)
        source_id = content_id("fx", self.case_id, role, name.en, published_at, text)
        if any(source.source_id == source_id for source in self.sources):
            return
        shared: dict[str, Any] = {"case_id": self.case_id, "source_id": source_id, "tier": tier}
        fields |= {"role": role, "format": role, "digest": digest_of(text.encode()), "characters": len(text)}
        self.sources.append(BriefSource(name=name.en, name_zh=name.zh, published_at=published_at, **shared, **fields))
        shared |= {"file": name.en, "category": category, "published_at": published_at or self.as_of}
        self.chunks += [
            BriefChunk(chunk_id=content_id(source_id, place), position=place, locator=locator, text=words, **shared)
            for place, (locator, words) in enumerate(passages)
        ]


def _add_series(shelf: _Shelf, preset: Preset, reading: Reading) -> str:
    driver = next((each for each in preset.drivers if each.key == reading.series and reading.role == "driver"), None)
    publisher = name_of("source", reading.source)
    what = driver.name if driver else say("evidence.pair", pair=reading.series, kind=say(f"kind.{reading.kind}"))
    name = say("evidence.series", publisher=publisher, what=what)
    category = driver.category if driver else "data_gap" if reading.role == "quarantined" else "fx_price"
    text = " ".join(_observation(name.en, reading))
    tier = 3 if reading.source in _MARKET_DATA else 2
    shelf.add("series", name, [(reading.role, text)], category, tier, reading.published_at, publisher=publisher.en)
    return next(chunk.chunk_id for chunk in shelf.chunks if chunk.text == text)


def _observation(name: str, reading: Reading) -> Iterator[str]:
    unit = "" if reading.kind == "indicator" else f" {reading.series[4:]} per 1 {reading.series[:3]}"
    doubt = ", in quarantine" if reading.role == "quarantined" else ""
    yield f"{name}: {quoted(reading)}{unit} on {reading.observed_on}{doubt}."
    if reading.formula:
        yield f"Computed as {reading.formula}."
    for change in reading.changes:
        moved = "up" if reading.value > change.base_value else "down" if reading.value < change.base_value else "flat"
        size = "" if change.percent is None else f" {abs(change.percent):.2f}%"
        yield f"{change.days}-day change: {moved}{size} from {shown(change.base_value)} on {change.base_on}."
    if relation := reading.relation:
        measured = f"{relation.shown}, over {relation.count} {relation.step}s"
        yield f"Correlation of its changes with the rate's: {measured}."
    if reading.volatility_20d_pct is not None:
        yield f"20-day volatility: {reading.volatility_20d_pct:.1f}% a year."
    if reading.median_volatility_pct is not None:
        yield f"Its median over the year: {reading.median_volatility_pct:.1f}%."
    if reading.year:
        low, high = (pick(reading.year, key=lambda point: point.value) for pick in (min, max))
        ends = f"low {shown(low.value)} on {low.day}, high {shown(high.value)} on {high.day}"
        yield f"Since {reading.year[0].day}: {ends}."


def _add_statements(shelf: _Shelf, preset: Preset, articles: Sequence[Article]) -> None:
    oldest = shelf.as_of - timedelta(days=preset.windows.policy_days)
    for bank in preset.banks:
        own = [
            (each.published_at, each)
            for each in articles
            if each.bank == bank and each.published_at and is_statement(each)
        ]
        # Of two copies of one day's statement, the one whose decision can be read is kept.
        by_day = {
            at.date(): (at, each)
            for at, each in sorted(own, key=lambda pair: bool(read_decision(pair[1].text)))
            if at >= oldest
        }
        # A loan prime rate notice gives only the level, so the one before is needed to tell a change.
        for day in sorted(by_day, reverse=True)[: 2 if bank == "pboc" else 1]:
            published_at, article = by_day[day]
            name = say("evidence.statement", bank=name_of("source", bank))
            passages = _passages(article.text) or [("title", article.title)]
            fields = {"url": article.url or None, "publisher": article.publisher, "bank": bank}
            shelf.add("statement", name, passages, "policy_signal", 1, published_at, **fields)


def _add_stories(shelf: _Shelf, preset: Preset, articles: Sequence[Article]) -> None:
    oldest = shelf.as_of - timedelta(hours=preset.windows.news_hours)
    stories = stories_of(each for each in articles if not (each.bank in preset.banks and is_statement(each)))
    scored = [(relevance(story.lead, preset), story) for story in stories if story.published_at >= oldest]
    scored.sort(key=lambda pair: (pair[0], pair[1].outlets, pair[1].published_at), reverse=True)
    for score, story in scored[:MOST_STORIES]:
        lead = story.lead
        if score:
            passages = [("headline", lead.title), *_passages(lead.text[:_STORY_CHARACTERS])]
            fields = {"url": lead.url or None, "publisher": lead.publisher, "outlets": story.outlets}
            shelf.add(
                "story",
                Text.same(lead.title),
                passages,
                category_of(lead.title),
                tier_of(lead),
                story.published_at,
                **fields,
            )


def _passages(text: str) -> list[Passage]:
    """Whole sentences, a few at a time."""
    spans: list[tuple[int, int]] = []
    for first, last in sentence_spans(text):
        for start in range(first, last, _LONGEST_SENTENCE):
            end = min(start + _LONGEST_SENTENCE, last)
            if spans and end - spans[-1][0] <= _PASSAGE_CHARACTERS:
                start = spans.pop()[0]
            spans.append((start, end))
    return [(f"passage {number}", text[start:end]) for number, (start, end) in enumerate(spans, start=1)]
