"""Whose targets, bank and due date a visitor sees: an account's own, or else those of the command line."""

from datetime import UTC, date, datetime

from jarvis_assets.desk.visits import Visit
from jarvis_assets.fx.countdown_text import countdown_lines
from jarvis_assets.fx.presets import Preset
from jarvis_assets.store.fx.countdowns import Countdowns
from jarvis_assets.store.fx.market import Market
from resources.messaging.delivery.channel import DESK
from resources.profile_store.database import Connection, ProfileStore
from resources.profile_store.recipients import OWNER, Recipient, enrol, owner


def payer_id(visit: Visit) -> str:
    return f"{DESK}:{visit.person.id}" if visit.person.has_account else OWNER


def enrolled(visit: Visit, connection: Connection) -> Recipient:
    """An account subscribes to nothing, since it reads the briefs here. Its alerts are shown here too."""
    if not visit.person.has_account:
        return owner(connection)
    return enrol(connection, Recipient(payer_id(visit), DESK, language=visit.say.language, presets=()))


def due_lines(visit: Visit, preset: Preset, day: date) -> list[str]:
    """For the brief of that day. Empty unless they have a payment that was not past by then."""
    as_of = preset.read_at(day, datetime.now(UTC))
    countdown = Countdowns(Market(visit.warehouse), ProfileStore.of(visit.home), preset, as_of).of(payer_id(visit))
    return [line[visit.say.language] for line in countdown_lines(countdown, preset.time_zone)] if countdown else []
