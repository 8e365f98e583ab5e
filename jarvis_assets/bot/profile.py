"""Starting, pausing, seeing and deleting a profile."""

from dataclasses import replace
from datetime import timedelta

from jarvis_assets.bot.answering import rate_facts
from jarvis_assets.bot.bills import bill_lines
from jarvis_assets.bot.questionnaire import answers_shown
from jarvis_assets.bot.targets import target_lines
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.wording import phrases, tell
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.messages import local_time
from jarvis_assets.fx.wording import in_lines, listed, zone_name
from jarvis_assets.profiles.inference import infer
from jarvis_assets.store.fx.market import Market
from jarvis_assets.store.fx.tables import FX
from resources.messaging.telegram.records import Outgoing
from resources.models.client import Models
from resources.models.records import Role
from resources.profile_store.erasing import erase_person, rows_held
from resources.profile_store.events import EVENTS_KEPT_FOR
from resources.profile_store.feedback import MOST_KEPT_EACH, RATINGS, feedback_of
from resources.profile_store.outbox import KEPT_FOR
from resources.profile_store.preferences import preferences_of
from resources.profile_store.recipients import save_recipient
from resources.profile_store.targets import targets_of

_WATCH_IS_LATE = timedelta(minutes=45)
_CONFIRM_WITHIN_SECONDS = 600
_BLANK = Text.same("")


def start(turn: Turn, _: str) -> list[Outgoing]:
    with turn.transaction() as connection:
        recipient = turn.enrolled(connection)
    preset = turn.preset
    welcome = [tell("chat.welcome", name=preset.title)]
    if recipient.paused:
        welcome.append(tell("status.paused"))
    elif recipient.presets:
        welcome.append(tell("chat.subscribed", hour=f"{preset.hour:%H:%M}", zone=zone_name(preset.time_zone)))
    other = "en" if turn.language == "zh" else "zh"
    choices = [(tell("chat.rate_now"), "rate"), (tell("chat.set_up"), "update_profile")]
    return turn.reply(
        in_lines(*welcome, _BLANK, _commands()), [choices, [(tell(f"language.{other}"), f"language {other}")]]
    )


def help_text(turn: Turn, _: str) -> list[Outgoing]:
    return turn.reply(_commands())


def status(turn: Turn, _: str) -> list[Outgoing]:
    rates = rate_facts(turn, turn.pair)
    polls = Market.open(turn.home).warehouse.select(FX.alert_deliveries, "true order by polled_at desc limit 1")
    notes = [rates.current()] if rates else []
    notes += [tell("status.checked", when=local_time(poll.polled_at, turn.zone)) for poll in polls]
    if not polls or turn.now - polls[0].polled_at > _WATCH_IS_LATE:
        notes.append(tell("status.not_watching"))
    if turn.profile is None:
        return turn.reply(in_lines(*notes, tell("profile.none")))
    with turn.transaction() as connection:
        own = targets_of(connection, turn.user_id)
    state = "paused" if turn.profile.paused else "quiet" if turn.profile.is_quiet(turn.now) else "on"
    return turn.reply(in_lines(*notes, tell(f"status.{state}"), *target_lines(own) or [tell("target.none")]))


def pause(turn: Turn, _: str) -> list[Outgoing]:
    return _set_paused(turn, paused=True)


def resume(turn: Turn, _: str) -> list[Outgoing]:
    return _set_paused(turn, paused=False)


def my_profile(turn: Turn, _: str) -> list[Outgoing]:
    if turn.profile is None:
        return turn.reply(tell("profile.none"))
    with turn.transaction() as connection:
        chosen, given = preferences_of(connection, turn.user_id), feedback_of(connection, turn.user_id)
        own, held = targets_of(connection, turn.user_id), rows_held(connection, turn.user_id)
    inferred = infer(given, chosen)
    learned = [tell("profile.short")] if inferred.style else []
    if inferred.muted_topics:
        learned.append(tell("profile.muted", topics=listed([tell(f"topics.{each}") for each in inferred.muted_topics])))
    counts = {rating: sum(each.rating == rating for each in given) for rating in RATINGS}
    sections = [
        tell("profile.chosen", id=turn.sender),
        *answers_shown(turn, turn.profile, chosen),
        *bill_lines(turn),
        *([tell("status.paused")] if turn.profile.paused else []),
        _BLANK,
        *([tell("profile.targets"), *target_lines(own)] if own else [tell("target.none")]),
        _BLANK,
        tell("profile.inferred"),
        *(learned or [tell("profile.inference_off" if chosen.is_strict else "profile.nothing_inferred")]),
        _BLANK,
        tell("profile.records", **counts, events=held["events"], outbox=held["outbox"], days=EVENTS_KEPT_FOR.days),
    ]
    return turn.reply(in_lines(*sections))


def privacy(turn: Turn, _: str) -> list[Outgoing]:
    """Names the models that are set now, and takes its periods from the code that enforces them."""
    with turn.transaction() as connection:
        chosen = preferences_of(connection, turn.user_id)
    models = Models.load(turn.home).recipients(Role.ANALYST)
    periods = {"event_days": EVENTS_KEPT_FOR.days, "message_days": KEPT_FOR.days, "ratings": MOST_KEPT_EACH}
    about_models = tell("privacy.model", models=", ".join(models)) if models else tell("privacy.no_model")
    level = tell("privacy.yours", level=tell(f"privacy_level.{chosen.privacy_level}"))
    return turn.reply(tell("privacy.text", **periods, models=about_models, level=level if turn.profile else _BLANK))


def delete_profile(turn: Turn, _: str) -> list[Outgoing]:
    if turn.profile is None:
        return turn.reply(tell("delete.nothing"))
    with turn.transaction() as connection:
        held = rows_held(connection, turn.user_id)
    choices = [(tell("delete.yes"), f"delete {turn.now.timestamp():.0f}"), (tell("delete.no"), "delete no")]
    return turn.reply(tell("delete.ask", **held), [choices])


def delete_pressed(turn: Turn, data: str) -> list[Outgoing]:
    if not data.isdecimal():
        return turn.reply(tell("delete.kept" if turn.profile else "delete.nothing"))
    # An old button shows an old list of what will go.
    if turn.profile and turn.now.timestamp() - int(data) > _CONFIRM_WITHIN_SECONDS:
        return delete_profile(turn, "")
    return turn.reply(tell("delete.done" if erase_person(turn.home, turn.user_id) else "delete.nothing"))


def _set_paused(turn: Turn, *, paused: bool) -> list[Outgoing]:
    if turn.profile is None:
        return turn.reply(tell("profile.none"))
    with turn.transaction() as connection:
        save_recipient(connection, replace(turn.enrolled(connection), paused=paused))
    return turn.reply(tell("status.paused" if paused else "status.on"))


def _commands() -> Text:
    return in_lines(
        *(tell("chat.command", name=name, line=line) for name, line in phrases("menu").items()),
        _BLANK,
        tell("chat.ask"),
    )
