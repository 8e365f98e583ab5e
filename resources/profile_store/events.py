"""The short-lived record of what was done: people's actions, and the updates that were answered."""

from datetime import datetime, timedelta
from typing import NamedTuple

from resources.profile_store.database import Connection, stamp
from resources.profile_store.preferences import preferences_of

EVENTS_KEPT_FOR = timedelta(days=14)
# Telegram keeps an update for one day.
_UPDATES_KEPT_FOR = timedelta(days=2)


class Received(NamedTuple):
    key: str
    kind: str
    topic: str


def log_event(connection: Connection, user_id: str, action: str, topic: str, now: datetime) -> None:
    """Does nothing for someone who has no profile, or who chose the strict level."""
    if not preferences_of(connection, user_id).is_strict:
        connection.execute(
            "insert into events (user_id, action, topic, happened_at) "
            "select user_id, ?, ?, ? from recipients where user_id = ?",
            (action, topic, stamp(now), user_id),
        )


def clear_events(connection: Connection, user_id: str) -> None:
    connection.execute("delete from events where user_id = ?", (user_id,))


def last_received(connection: Connection, user_id: str) -> Received | None:
    """The latest alert, brief or answer that they are known to have had."""
    row = connection.execute(
        "select key, kind, topic, queued_at as at from outbox where user_id = ?1 and state = 'sent' "
        "union all select happened_at, iif(action = 'brief', 'brief', 'answer'), topic, happened_at from events "
        "where user_id = ?1 and topic != '' order by at desc limit 1",
        (user_id,),
    ).fetchone()
    return Received(*row[:3]) if row else None


def prune_events(connection: Connection, now: datetime) -> int:
    connection.execute("delete from answered_updates where answered_at < ?", (stamp(now - _UPDATES_KEPT_FOR),))
    connection.execute("delete from open_questions where asked_at < ?", (stamp(now - timedelta(days=1)),))
    return connection.execute("delete from events where happened_at < ?", (stamp(now - EVENTS_KEPT_FOR),)).rowcount


def was_answered(connection: Connection, bot_id: int, update_id: int) -> bool:
    query = "select 1 from answered_updates where bot_id = ? and update_id = ?"
    return connection.execute(query, (bot_id, update_id)).fetchone() is not None


def record_answered(connection: Connection, bot_id: int, update_id: int, now: datetime) -> None:
    connection.execute("insert or replace into answered_updates values (?, ?, ?)", (bot_id, update_id, stamp(now)))
