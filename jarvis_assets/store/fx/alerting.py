"""From stored rates and news to messages in the outbox."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from jarvis_assets.fx.alerts import follow, followed_source, unseen, unusual_move
from jarvis_assets.fx.boards import CHEAPEST
from jarvis_assets.fx.market_records import AlertDelivery, MarketEvent, RateQuote
from jarvis_assets.fx.messages import EVENT_WORTH_SENDING, event_message, target_message
from jarvis_assets.fx.policy import policy
from jarvis_assets.fx.presets import Preset, Presets
from jarvis_assets.fx.stories import important_news, not_yet_told
from jarvis_assets.store.fx.countdowns import queue_reminders
from jarvis_assets.store.fx.market import Market
from jarvis_assets.store.fx.pricing import boards_at
from jarvis_assets.store.fx.tables import FX
from resources.messaging.delivery.post import Post
from resources.profile_store import targets
from resources.profile_store.bills import record_target_fired
from resources.profile_store.recipients import find_recipient, subscribers
from resources.sources.market.records import Kind

_STORY_MEMORY = timedelta(days=4)


def current_quote(market: Market, preset: Preset, kind: str, now: datetime, bank: str = CHEAPEST) -> RateQuote | None:
    """The quote that targets of this kind follow now, if any is recent enough."""
    if preset.rate is None:
        return None
    if kind == Kind.BANK_SELL:
        return boards_at(market, preset.rate.pair, now).quote_of(bank)
    latest = market.latest_quotes(preset.rate.pair, now)
    source = followed_source(latest, kind, preset.rate.alert_sources, now)
    return next((quote for quote in latest if (quote.source, quote.kind) == (source, kind)), None)


def find_events(market: Market, presets: Sequence[Preset], now: datetime) -> list[MarketEvent]:
    events = []
    with market.warehouse.connect():
        articles = market.news(now - _STORY_MEMORY, now + timedelta(hours=1))
        earlier = market.warehouse.select(FX.market_events, "occurred_at >= ?", [now - 2 * _STORY_MEMORY])
        for preset in presets:
            if quote := current_quote(market, preset, Kind.MID, now):
                moves = [move for move in market.moves(quote.pair, quote.observed_on) if move.source == quote.source]
                events += not_yet_told(filter(None, (unusual_move(preset, move) for move in moves[-1:])), earlier)
            # The rest of a flood is not lost: it follows at the next polls.
            events += not_yet_told(important_news(preset, articles, now), earlier)[: policy().alerts.news_at_once]
    return events


def send_alerts(market: Market, post: Post, presets: Presets, now: datetime) -> AlertDelivery:
    with post.store.transaction() as connection:
        series = targets.watched_series(connection)
    queued = sum(_queue_crossings(market, post, presets, each, now) for each in series)
    queued += _queue_events(market, post, presets, now) + queue_reminders(market, post, presets, now)
    return AlertDelivery(polled_at=now, queued=queued, **post.deliver(now))


def _queue_crossings(market: Market, post: Post, presets: Presets, series: targets.Series, now: datetime) -> int:
    preset = presets.for_pair(series.pair)
    latest = preset and current_quote(market, preset, series.kind, now, series.bank)
    if not preset or not latest:
        return 0
    with post.store.transaction() as connection:
        since = targets.checked_until(connection, series) or targets.first_set_at(connection, series) or now
    history = market.quotes(series.pair, latest.source, min(since.date() - timedelta(days=1), latest.observed_on))
    queued = 0
    # The states, the progress and the messages are written together, so a crash can neither lose nor repeat an alert.
    with post.store.transaction() as connection:
        checked = targets.checked_until(connection, series)
        quotes = [each for each in history if each.published_at <= now and (not checked or each.observed_at >= checked)]
        if series.bank == CHEAPEST:
            # The cheapest bank changes, and the boards' clocks are not in step, so only the present is looked at.
            quotes = [latest]
        if not quotes:
            return 0
        changed = []
        for target in targets.targets_on(connection, series):
            fired, armed = follow(target, unseen(target, quotes))
            if armed != target.armed:
                changed.append(target._replace(armed=armed))
            if fired and (recipient := find_recipient(connection, target.user_id)):
                messages = (target_message(target, quote, preset, recipient) for quote in fired)
                queued += sum(post.queue(connection, recipient, message, now) for message in messages)
                record_target_fired(connection, target.user_id, target.pair)
        targets.record_check(connection, series, min(quotes[-1].observed_at, now), changed)
    return queued


def _queue_events(market: Market, post: Post, presets: Presets, now: datetime) -> int:
    """Recent events are offered again at each poll, in case one ended between storing and queueing them."""
    events = market.warehouse.select(FX.market_events, "occurred_at >= ?", [now - EVENT_WORTH_SENDING])
    queued = 0
    with post.store.transaction() as connection:
        for preset in presets.usable.values():
            own_events = [event for event in events if event.preset == preset.name]
            for recipient in subscribers(connection, preset.name, with_owner=preset.own) if own_events else ():
                wanted = (
                    event_message(event, preset, recipient) for event in own_events if recipient.wants(event.topic)
                )
                queued += sum(post.queue(connection, recipient, message, now) for message in wanted)
    return queued
