"""/update_profile: one question at a time. Each answer is saved as it is given."""

import re
from dataclasses import replace
from datetime import time
from decimal import Decimal
from functools import cache
from itertools import chain
from zoneinfo import available_timezones

from jarvis_assets.bot.targets import grant, read_wish
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.wording import folded, has_cue, named_in, phrases, tell, words
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.wording import in_lines, listed
from jarvis_assets.profiles.inference import BRIEF
from jarvis_assets.profiles.safe_context import LONGEST_PURPOSE
from resources.messaging.telegram.records import Outgoing
from resources.profile_store.events import clear_events
from resources.profile_store.preferences import (
    Preferences,
    close_question,
    leave_question_open,
    preferences_of,
    save_preferences,
)
from resources.profile_store.recipients import Recipient, save_recipient

STEPS = (
    "language", "follow", "purpose", "target", "threshold", "risk_level", "style", "topics", "time_zone", "quiet",
    "privacy_level",
)  # fmt: skip
_UNSET = "none"
_LARGEST_THRESHOLD_PCT = 20
_CLOCK = r"([01]?\d|2[0-4])(?:[:点]([0-5]\d)?)? ?(am|pm)?"


def update_profile(turn: Turn, argument: str) -> list[Outgoing]:
    """Begins with the question that is named, if one is."""
    names = {folded(phrases("field")[step][language]): step for step in STEPS for language in ("en", "zh")}
    return _ask(turn, names.get(folded(argument).replace("_", " "), STEPS[0]))


def set_language(turn: Turn, argument: str) -> list[Outgoing]:
    if (value := _choice(turn, "language", folded(argument))) is None:
        return turn.reply(
            tell("ask.language"), [[(label, f"language {code}") for code, label in _options(turn, "language")]]
        )
    _save(turn, "language", value)
    return replace(turn, language=value).reply(tell("ask.language_set"))


def answer_pressed(turn: Turn, data: str) -> list[Outgoing]:
    step, _, value = data.partition(" ")
    # A client may send any data, and only typed text is screened.
    if turn.profile and step in STEPS and value in ("skip", *dict(_options(turn, step))):
        return take_answer(turn, step, value)
    return turn.reply(tell("chat.old_button"))


def cancel(turn: Turn, _: str = "") -> list[Outgoing]:
    with turn.transaction() as connection:
        close_question(connection, turn.user_id)
    return turn.reply(tell("ask.stopped"))


def take_answer(turn: Turn, step: str, typed: str) -> list[Outgoing]:
    text = folded(typed)
    if has_cue("cancel", text):
        return cancel(turn)
    if has_cue("skip", text):
        return _next(turn, step)
    if step == "target":
        wish = read_wish(turn, text)
        is_set, note = grant(turn, wish) if wish else (False, tell("ask.not_understood"))
        return _next(turn, step, note) if is_set else _ask(turn, step, note)
    value = _choice(turn, step, text) or _typed_value(step, typed.strip(), text)
    if value is None:
        return _ask(turn, step, tell("ask.not_understood"))
    _save(turn, step, value)
    with turn.transaction() as connection:
        turn = replace(turn, profile=turn.enrolled(connection), language=value if step == "language" else turn.language)
    return _next(turn, step)


def answers_shown(turn: Turn, recipient: Recipient, chosen: Preferences) -> list[Text]:
    values = _values(recipient, chosen)
    return [
        tell("profile.field", name=tell(f"field.{step}"), value=_label(turn, step, value))
        for step, value in values.items()
    ]


def _next(turn: Turn, step: str, *notes: Text) -> list[Outgoing]:
    if step != STEPS[-1]:
        return _ask(turn, STEPS[STEPS.index(step) + 1], *notes)
    with turn.transaction() as connection:
        close_question(connection, turn.user_id)
        saved = answers_shown(turn, turn.enrolled(connection), preferences_of(connection, turn.user_id))
    return turn.reply(in_lines(tell("ask.finished"), *saved))


def _ask(turn: Turn, step: str, *notes: Text) -> list[Outgoing]:
    with turn.transaction() as connection:
        values = _values(turn.enrolled(connection), preferences_of(connection, turn.user_id))
        leave_question_open(connection, turn.user_id, step, turn.now)
    question = [tell("ask.step", number=STEPS.index(step) + 1, of=len(STEPS), question=tell(f"ask.{step}"))]
    if step in values:
        question.append(tell("ask.now", value=_label(turn, step, values[step])))
    options = [(label, f"answer {step} {value}") for value, label in _options(turn, step)]
    rows = [options[start : start + 2] for start in range(0, len(options), 2)]
    rows.append([(tell("ask.skip"), f"answer {step} skip"), (tell("ask.cancel"), "cancel")])
    return turn.reply(in_lines(*chain(*((note, Text.same("")) for note in notes)), *question), rows)


def _options(turn: Turn, step: str) -> list[tuple[str, Text]]:
    if step == "target":
        return []
    presets = {name: preset.title for name, preset in turn.presets.usable.items()} if step == "follow" else {}
    return list((presets | phrases(step)).items())


def _choice(turn: Turn, step: str, text: str) -> str | None:
    options = _options(turn, step)
    return next((value for value, label in options if text in map(folded, (value, label.en, label.zh))), None)


def _typed_value(step: str, typed: str, text: str) -> str | None:
    if step == "purpose" and len(typed) <= LONGEST_PURPOSE and not text.endswith("?"):
        return " ".join(typed.split())
    if step == "threshold" and (found := re.fullmatch(r"(\d\d?(?:[.,]\d\d?)?) ?%?", text, re.ASCII)):
        percent = found[1].replace(",", ".")
        return percent if 0 < Decimal(percent) <= _LARGEST_THRESHOLD_PCT else None
    if step == "topics":
        return ",".join(topic for topic in named_in(text, words().topics) if topic != BRIEF) or None
    if step == "time_zone":
        return _zones().get(text.replace(" ", "_")) or next(iter(named_in(text, words().time_zones)), None)
    if step == "quiet" and (found := re.fullmatch(rf"{_CLOCK} ?(?:[-–~到至]|to) ?{_CLOCK}", text, re.ASCII)):
        return f"{_clock(*found.groups()[:3])}-{_clock(*found.groups()[3:])}"
    return None


def _clock(hour: str, minute: str | None, half: str | None) -> str:
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour) % 24
    return f"{hours:02}:{minute or '00'}"


@cache
def _zones() -> dict[str, str]:
    """By full name and by city."""
    return {key.lower(): name for name in sorted(available_timezones()) for key in (name.rpartition("/")[2], name)}


def _save(turn: Turn, step: str, value: str) -> None:
    given = None if value == _UNSET else value
    with turn.transaction() as connection:
        recipient, chosen = turn.enrolled(connection), preferences_of(connection, turn.user_id)
        match step:
            case "language":
                recipient = replace(recipient, language=given)
            case "time_zone":
                recipient = replace(recipient, time_zone=given)
            case "follow":
                recipient = replace(recipient, presets=(given,) if given else ())
            case "topics":
                everything = [topic for topic in words().topics if topic != BRIEF]
                topics = everything if given == "all" else given.split(",") if given else []
                recipient = replace(recipient, topics=tuple(topics))
            case "quiet":
                start, end = map(time.fromisoformat, given.split("-")) if given else (None, None)
                # Without a zone of their own, quiet hours would follow the server's clock.
                recipient = replace(recipient, quiet_from=start, quiet_until=end, time_zone=turn.zone)
            case "threshold":
                chosen = replace(chosen, threshold_pct=Decimal(given) if given else None)
            case _:
                chosen = replace(chosen, **{step: given})  # type: ignore[arg-type]
        save_recipient(connection, recipient)
        save_preferences(connection, turn.user_id, chosen)
        if chosen.is_strict:
            clear_events(connection, turn.user_id)
        turn.relearn(connection)


def _values(recipient: Recipient, chosen: Preferences) -> dict[str, str | None]:
    quiet = f"{recipient.quiet_from:%H:%M}-{recipient.quiet_until:%H:%M}" if recipient.quiet_from else None
    return {
        "language": recipient.language,
        "follow": ",".join(recipient.presets),
        "purpose": chosen.purpose,
        "threshold": str(chosen.threshold_pct or ""),
        "risk_level": chosen.risk_level,
        "style": chosen.style,
        "topics": ",".join(recipient.topics),
        "time_zone": recipient.time_zone,
        "quiet": quiet,
        "privacy_level": chosen.privacy_level,
    }


def _label(turn: Turn, step: str, value: str | None) -> Text:
    labels = dict(_options(turn, step))
    if not value:
        return labels.get(_UNSET, Text.same(turn.zone))
    parts = value.split(",") if step in ("topics", "follow") else [value]
    return listed([labels.get(part, Text.same(f"{part}%" if step == "threshold" else part)) for part in parts])
