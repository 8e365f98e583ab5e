"""From one update to its replies: who may speak, what is screened out, and which command answers."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from jarvis_assets.bot import bills, briefs, feedback, profile, questionnaire, questions, targets
from jarvis_assets.bot.limits import Allowance
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.waiting import Waiting
from jarvis_assets.bot.wording import folded, language_of, tell, words
from jarvis_assets.core.text import fold_width
from jarvis_assets.profiles.screen import sensitive_kind
from resources.home.layout import Home
from resources.messaging.telegram.records import Incoming, Outgoing
from resources.messaging.telegram.settings import TelegramSettings
from resources.profile_store.erasing import erase_person
from resources.profile_store.events import log_event
from resources.profile_store.preferences import close_question, open_question
from resources.profile_store.recipients import find_recipient

Handler = Callable[[Turn, str], list[Outgoing]]

COMMANDS: dict[str, Handler] = {
    "start": profile.start,
    "help": profile.help_text,
    "status": profile.status,
    "rate": questions.rate,
    "cost": bills.cost,
    "due": bills.due,
    "bank": bills.bank,
    "brief": briefs.brief,
    "target": targets.set_target,
    "targets": targets.list_targets,
    "pause": profile.pause,
    "resume": profile.resume,
    "my_profile": profile.my_profile,
    "update_profile": questionnaire.update_profile,
    "language": questionnaire.set_language,
    "cancel": questionnaire.cancel,
    "feedback": feedback.feedback,
    "privacy": profile.privacy,
    "delete_profile": profile.delete_profile,
}
BUTTONS: dict[str, Handler] = {
    **{name: COMMANDS[name] for name in ("rate", "target", "update_profile", "language", "cancel", "pause", "resume")},
    "meant": questions.reading_pressed,
    "answer": questionnaire.answer_pressed,
    "rating": feedback.rating_pressed,
    "due": bills.due,
    "bank": bills.bank,
    "remove": targets.remove_pressed,
    "delete": profile.delete_pressed,
}
_IN_GROUPS = ("rate", "help")
# Someone taken off the list keeps the right to see and erase what is held.
_ALWAYS_ALLOWED = ("my_profile", "privacy", "delete_profile", "delete")
_STRANGER_REPLIES_A_MINUTE = 3
_COMMAND = re.compile(r"/([a-zA-Z0-9_]+|[\u4e00-\u9fff]+)(?:@(\w+))?(.*)", re.DOTALL)


class Conversations:
    def __init__(self, home: Home, username: str):
        self._home = home
        self._username = username.lower()
        self._messages = Allowance(timedelta(minutes=1))
        self._warnings = Allowance(timedelta(minutes=1))
        self._model_answers = Allowance(timedelta(days=1))
        self.waiting = Waiting()

    def respond(self, update: Incoming, settings: TelegramSettings, now: datetime) -> list[Outgoing]:
        language = "zh" if update.language_code.startswith("zh") else "en"
        turn = Turn(self._home, settings, self._model_answers, self.waiting, update.sender, language, now)
        name, argument = self._addressed(update)
        if update.kind == "other" or name is None or not (update.is_private or name in COMMANDS):
            return []
        if update.is_private:
            with turn.transaction() as connection:
                known = find_recipient(connection, turn.user_id)
            turn = replace(turn, profile=known, language=(known and known.language) or language)
        if update.kind == "blocked":
            # They can no longer ask for it, so it is done for them.
            if turn.profile:
                erase_person(self._home, turn.user_id)
            return []
        if update.kind == "text":
            turn = replace(turn, language=language_of(update.text) or turn.language)
        allowed = settings.allows(update.sender) or (turn.profile is not None and name in _ALWAYS_ALLOWED)
        most = settings.telegram_messages_a_minute if allowed else _STRANGER_REPLIES_A_MINUTE
        # By the time of sending, so that messages which waited through a restart are not taken for a flood.
        if not self._messages.take(update.sender, most, update.sent_at):
            warn = allowed and self._warnings.take(update.sender, 1, update.sent_at)
            return turn.reply(tell("chat.too_fast")) if warn else []
        if not update.is_private:
            in_public = allowed and update.kind == "text" and name in _IN_GROUPS
            return COMMANDS[name](turn, argument) if in_public else turn.reply(tell("chat.private_only"))
        if not allowed:
            return turn.reply(tell("chat.stranger_known" if turn.profile else "chat.stranger", id=update.sender))
        return _in_private(turn, update, name, argument)

    def _addressed(self, update: Incoming) -> tuple[str | None, str]:
        """The command or button, and what follows. The name is "" for free text, and None if another bot is meant."""
        if update.kind == "button":
            name, _, data = update.text.partition(" ")
            return name or "?", data
        command = _COMMAND.fullmatch(fold_width(update.text).strip())
        if command is None:
            return _aliases().get(folded(update.text), ""), ""
        if command[2] and command[2].lower() != self._username:
            return None, ""
        typed = folded(command[1])
        # Chinese is written without a space after the command.
        alias = max(
            (each for each in _aliases() if not each.isascii() and typed.startswith(each)), key=len, default=typed
        )
        return _aliases().get(alias, alias), f"{typed[len(alias) :]}{command[3]}".strip()


def _in_private(turn: Turn, update: Incoming, name: str, argument: str) -> list[Outgoing]:
    if update.kind == "media":
        return turn.reply(tell("chat.text_only"))
    if update.kind == "text" and (kind := sensitive_kind(update.text)):
        return turn.reply(tell("screen.refused", what=tell(f"screen.{kind}")))
    if update.kind == "button":
        return BUTTONS[name](turn, argument) if name in BUTTONS else turn.reply(tell("chat.old_button"))
    with turn.transaction() as connection:
        step = open_question(connection, turn.user_id, turn.now)
        if name in COMMANDS and update.text.lstrip()[0] in "/／":
            step = None
        if not step:
            close_question(connection, turn.user_id)
        if name in COMMANDS and not step and name != "brief":
            log_event(connection, turn.user_id, name, "", turn.now)
    if step and turn.profile:
        turn = replace(turn, language=turn.profile.language or turn.language)
        return questionnaire.take_answer(turn, step, update.text)
    if name:
        return COMMANDS[name](turn, argument) if name in COMMANDS else turn.reply(tell("chat.unknown_command"))
    return questions.answer(turn, update.text.strip())


def _aliases() -> dict[str, str]:
    return {alias: name for name, others in words().commands.items() for alias in others}
