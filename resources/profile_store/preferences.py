"""What a person chose for themselves, and the question that they have yet to answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from resources.profile_store.database import Connection, stamp

QUESTION_OPEN_FOR = timedelta(minutes=30)


@dataclass(frozen=True)
class Preferences:
    purpose: str | None = None
    risk_level: str | None = None
    threshold_pct: Decimal | None = None
    """Unusual moves smaller than this are not sent."""
    style: str | None = None
    """None leaves it to what their feedback shows."""
    privacy_level: str = "standard"
    """Or "no_model", or "strict", which also turns off events and inference."""

    @property
    def is_strict(self) -> bool:
        return self.privacy_level == "strict"

    @property
    def allows_model(self) -> bool:
        return self.privacy_level == "standard"


def preferences_of(connection: Connection, user_id: str) -> Preferences:
    row = connection.execute("select * from preferences where user_id = ?", (user_id,)).fetchone()
    if row is None:
        return Preferences()
    threshold = Decimal(row["threshold_pct"]) if row["threshold_pct"] else None
    return Preferences(row["purpose"], row["risk_level"], threshold, row["style"], row["privacy_level"])


def save_preferences(connection: Connection, user_id: str, chosen: Preferences) -> None:
    threshold = str(chosen.threshold_pct) if chosen.threshold_pct else None
    connection.execute(
        "insert or replace into preferences values (?, ?, ?, ?, ?, ?)",
        (user_id, chosen.purpose, chosen.risk_level, threshold, chosen.style, chosen.privacy_level),
    )


def open_question(connection: Connection, user_id: str, now: datetime) -> str | None:
    query = "select step from open_questions where user_id = ? and asked_at > ?"
    row = connection.execute(query, (user_id, stamp(now - QUESTION_OPEN_FOR))).fetchone()
    return row[0] if row else None


def leave_question_open(connection: Connection, user_id: str, step: str, now: datetime) -> None:
    connection.execute("insert or replace into open_questions values (?, ?, ?)", (user_id, step, stamp(now)))


def close_question(connection: Connection, user_id: str) -> None:
    connection.execute("delete from open_questions where user_id = ?", (user_id,))
