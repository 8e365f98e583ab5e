"""One story counted once, however many outlets carry it, and what a rule can tell from its headline."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.text import fold_width, plain
from jarvis_assets.fx.decisions import read_decision
from jarvis_assets.fx.market_records import Article, MarketEvent
from jarvis_assets.fx.policy import advice_in, any_of, any_term, lexicon, policy
from jarvis_assets.fx.presets import Preset, Subject
from resources.sources.market.records import NewsItem

_SAME_STORY_OVERLAP = 0.55
_SAME_STORY_WITHIN = timedelta(hours=48)
_COMMON_WORDS = re.compile(r"\b(the|an?|as|at|to|of|in|on|for|and|after|amid|with|by|is|its|says?)\b")
_WORDS = re.compile(r"[a-z]+|\d+(?:\.\d+)?|(?=([\u4e00-\u9fff]{2}))")
_SUBJECT_TO_VERB = 24
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Story:
    articles: tuple[Article, ...]
    """Earliest first."""

    @property
    def lead(self) -> Article:
        return min(self.articles, key=tier_of)

    @property
    def published_at(self) -> datetime:
        """A reprint does not make a story new again."""
        return self.articles[0].published_at or _UNDATED

    @property
    def outlets(self) -> int:
        return len({article.site or article.publisher for article in self.articles})


def article_of(item: NewsItem) -> Article:
    identity = item.url.partition("#")[0] or f"{plain(item.title)} {item.published_at}"
    # Some feeds link every item to one page.
    return Article(item_id=content_id("fx", identity, plain(item.title)), **item._asdict())


def stories_of(articles: Iterable[Article]) -> list[Story]:
    """Dated articles, grouped by the words that their headlines share."""
    groups: list[list[Article]] = []
    headlines: list[set[str]] = []
    by_word: dict[str, list[int]] = defaultdict(list)
    dated = (article for article in articles if article.published_at)
    for article in sorted(dated, key=lambda article: (article.published_at or _UNDATED, article.item_id)):
        words = _words(article.title)
        # Only the latest groups under each word are tried, which keeps a flood of items linear.
        candidates = sorted({index for word in words for index in by_word[word][-30:]})
        index = next((i for i in candidates if _same_story(article, words, groups[i][0], headlines[i])), None)
        if index is None:
            for word in words:
                by_word[word].append(len(groups))
            groups.append([article])
            headlines.append(words)
        else:
            groups[index].append(article)
    return [Story(tuple(group)) for group in groups]


def tier_of(article: Article) -> int:
    if article.bank:
        return 1
    return 4 if any(f".{article.site}".endswith(f".{site}") for site in policy().major_sites) else 6


def relevance(article: Article, preset: Preset) -> float:
    """0 to 1. A term in the headline counts twice as much as one in the opening."""
    terms = any_term(preset.terms)
    in_title, in_text = (
        {term.lower() for term in terms.findall(fold_width(text))} for text in (article.title, article.text[:600])
    )
    return min((2 * len(in_title) + len(in_text - in_title)) / 4, 1)


def category_of(headline: str) -> str:
    return next((name for name, words in lexicon().categories.items() if any_of(words).search(headline)), "news_event")


def movement(text: str) -> int:
    """1 if the text speaks only of rising, -1 if only of falling, and otherwise 0."""
    return bool(any_of(lexicon().rises).search(text)) - bool(any_of(lexicon().falls).search(text))


def direction_of(headline: str, subjects: Sequence[Subject]) -> tuple[int, tuple[str, ...]]:
    """Read only where the first subject named is plainly said to have risen or fallen."""
    headline = fold_width(headline)
    named = [(found, subject) for subject in subjects if (found := any_term(subject.terms).search(headline))]
    if not named or any_of(lexicon().hedges).search(headline):
        return 0, ()
    found, subject = min(named, key=lambda pair: pair[0].start())
    # In "dollar rises against the yuan" and "美元兑人民币上涨" the verb is not the yuan's.
    if re.search(
        r"(against|versus|vs\.?|兑|对|/)\s*(the )?(\w+ )?$", headline[: found.start()], re.IGNORECASE | re.ASCII
    ):
        return 0, subject.entities
    after = re.split(r"[,;:，；]| (?:as|after|amid|while|but|on|despite) ", headline[found.end() :])[0]
    return subject.sign * movement(after[:_SUBJECT_TO_VERB]), subject.entities


def important_news(preset: Preset, articles: Sequence[Article], now: datetime) -> list[MarketEvent]:
    """A central bank's decision, or a relevant story that several outlets carry. Most important first."""
    oldest = now - timedelta(hours=policy().alerts.oldest_news_hours)
    events = []
    for story in sorted(stories_of(articles), key=lambda story: (tier_of(story.lead), -story.outlets)):
        lead = story.lead
        if not oldest <= story.published_at <= now + timedelta(hours=1) or advice_in(lead.title):
            continue
        decision = read_decision(lead.text) if lead.bank in preset.banks else None
        widely_carried = story.outlets >= preset.thresholds.important_news_outlets and relevance(lead, preset) >= 0.5
        if decision or widely_carried:
            identity = (lead.bank, story.published_at.date()) if decision else (story.articles[0].item_id,)
            events.append(
                MarketEvent(
                    event_id=content_id("fx", *identity),
                    preset=preset.name,
                    kind="news",
                    topic="policy_signal" if decision else category_of(lead.title),
                    occurred_at=story.published_at,
                    source=lead.publisher,
                    title=lead.title,
                    url=lead.url,
                    decision=lead.text[decision.start : decision.end] if decision else "",
                    item_ids=tuple(article.item_id for article in story.articles),
                )
            )
    return events


def not_yet_told(events: Iterable[MarketEvent], earlier: Sequence[MarketEvent]) -> list[MarketEvent]:
    """A story may gain an earlier report, and with it a new id; it is still the story that was told."""
    told = {(event.preset, name) for event in earlier for name in (event.event_id, *event.item_ids)}
    return [
        event for event in events if told.isdisjoint((event.preset, name) for name in (event.event_id, *event.item_ids))
    ]


def _words(headline: str) -> set[str]:
    text = _COMMON_WORDS.sub(" ", fold_width(headline).lower())
    return {found[1] or found[0].removesuffix("s") for found in _WORDS.finditer(text)}


def _same_story(article: Article, words: set[str], first: Article, first_words: set[str]) -> bool:
    if (article.published_at or _UNDATED) - (first.published_at or _UNDATED) > _SAME_STORY_WITHIN:
        return False
    if article.bank and first.bank:
        return article.bank == first.bank and words == first_words
    if movement(article.title) * movement(first.title) < 0:
        return False
    return len(words & first_words) / len(words | first_words) >= _SAME_STORY_OVERLAP
