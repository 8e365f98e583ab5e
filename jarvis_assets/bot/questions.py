"""Replies to free text, and /rate."""

import logging
from dataclasses import replace
from zoneinfo import ZoneInfo

from jarvis_assets.bot.answering import FINDERS, gather
from jarvis_assets.bot.feedback import rating_buttons
from jarvis_assets.bot.model_answer import short_answer
from jarvis_assets.bot.requests import REQUESTS
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.understanding import Question, readings, several, understand
from jarvis_assets.bot.unused import unused
from jarvis_assets.bot.waiting import WAIT_MINUTES
from jarvis_assets.bot.wording import tell
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.wording import in_lines
from jarvis_assets.profiles.safe_context import SafeContext, safe_context
from resources.errors import ResourceError
from resources.messaging.telegram.records import Outgoing
from resources.models.client import Models
from resources.models.records import Role
from resources.profile_store.events import log_event
from resources.profile_store.feedback import feedback_of
from resources.profile_store.preferences import preferences_of
from resources.profile_store.targets import targets_of

LONGEST_QUESTION = 500
_MODEL_LIMITS = {"llm_budget_calls": 3, "llm_attempts": 1}
_MODEL_SECONDS = 60
_TAKE_DETAILS = ("banks", "due", "set_target", "pause")
_log = logging.getLogger(__name__)


def rate(turn: Turn, argument: str) -> list[Outgoing]:
    question = _understood(turn, argument[:LONGEST_QUESTION])
    return turn.reply(in_lines(*gather(turn, question, "rate", cautious=False).facts))


def answer(turn: Turn, typed: str) -> list[Outgoing]:
    if len(typed) > LONGEST_QUESTION:
        return turn.reply(tell("answer.too_long", most=LONGEST_QUESTION))
    question = _understood(turn, typed)
    if question.touches("off_limits"):
        return turn.reply(tell("answer.off_limits"))
    if asked := several(question):
        return _answers(turn, typed, question, asked)
    intents = readings(question)
    if not intents[1:]:
        return _answers(turn, typed, question, intents)
    token = turn.waiting.keep(turn.sender, typed, turn.language)
    choices = [[(_label(question, intent), f"meant {token} {intent}")] for intent in intents]
    return turn.reply(tell("answer.which"), choices)


def reading_pressed(turn: Turn, data: str) -> list[Outgoing]:
    token, _, intent = data.partition(" ")
    if not (kept := turn.waiting.find(turn.sender, token)) or intent not in (*FINDERS, *REQUESTS):
        return turn.reply(tell("answer.forgotten", minutes=WAIT_MINUTES))
    typed, language = kept
    return _answers(replace(turn, language=language), typed, _understood(turn, typed), [intent])


def _understood(turn: Turn, typed: str) -> Question:
    return understand(typed, turn.pair, turn.now.astimezone(ZoneInfo(turn.zone)).date())


def _label(question: Question, intent: str) -> Text:
    if intent == "rate" and (question.sums or question.past):
        return tell("reading.sum" if question.sums else "reading.past_rate")
    return tell(f"reading.{intent}")


def _answers(turn: Turn, typed: str, question: Question, intents: list[str]) -> list[Outgoing]:
    replies = [reply for intent in intents for reply in _answer_as(turn, typed, question, intent)]
    if not question.pair or not replies or not {*FINDERS, *_TAKE_DETAILS}.intersection(intents):
        return replies
    if intents == ["set_target"] and not any(reply.buttons for reply in replies):
        return replies
    # A target is worked out from a sum or a percentage, and the person sees the level before agreeing to it.
    if "set_target" in intents and not question.levels:
        question = replace(question, sums=(), percents=())
    elif "set_target" in intents and question.touches("replaces"):
        question = replace(question, levels=question.levels[-1:])
    # A bank's latest decision, with its date, answers for any period that reaches today.
    if "policy" in intents:
        question = replace(question, times=tuple(when for when in question.times if when.last != question.today))
    said = "\n".join(reply.text for reply in replies)
    declined = tell("answer.no_advice")[turn.language] in said
    notes = [note[turn.language] for note in unused(question, said, of_future=not declined)]
    return [*replies[:-1], replace(replies[-1], text="\n".join([replies[-1].text, *notes]))]


def _answer_as(turn: Turn, typed: str, question: Question, intent: str) -> list[Outgoing]:
    if intent in REQUESTS:
        return REQUESTS[intent](turn, question)
    with turn.transaction() as connection:
        chosen = preferences_of(connection, turn.user_id)
        own = [each.level for each in targets_of(connection, turn.user_id) if each.pair == question.pair]
        given = feedback_of(connection, turn.user_id)
    evidence = gather(turn, question, intent, cautious=chosen.risk_level == "low")
    if not evidence.facts:
        return turn.reply(tell("answer.unknown"))
    opening = [tell("answer.no_advice")] if evidence.declines_advice else []
    # Whoever has no profile has not been shown /privacy. A request for advice is not put to a model at all.
    if turn.profile and chosen.allows_model and not evidence.declines_advice:
        reader = safe_context(turn.profile, chosen, own[-1] if own else None, given)
        # A conversion would tell the amount, and so would its result.
        shared = gather(turn, replace(question, sums=()), intent, cautious=False) if question.sums else evidence
        opening += _by_model(turn, typed, shared.facts, reader) if shared.facts else []
    with turn.transaction() as connection:
        log_event(connection, turn.user_id, "question", evidence.topic, turn.now)
    facts = [tell("answer.bullet", fact=fact) for fact in evidence.facts]
    buttons = rating_buttons(turn.now.isoformat(), "answer", evidence.topic) if turn.profile else ()
    return turn.reply(in_lines(*opening, *(facts if facts[1:] else evidence.facts)), buttons)


def _by_model(turn: Turn, question: str, facts: list[Text], reader: SafeContext) -> list[Text]:
    """Whatever goes wrong with the model, the facts are still sent."""
    try:
        loaded = Models.load(turn.home)
        if not loaded.model_for(Role.ANALYST):
            return []
        if not _within_allowance(turn):
            return [tell("answer.model_spent")]
        patience = {"llm_timeout_seconds": min(loaded.settings.llm_timeout_seconds, _MODEL_SECONDS)}
        # With no folder there is no cache, so neither prompt nor reply is written anywhere.
        models = Models(loaded.lineup, loaded.settings.model_copy(update=_MODEL_LIMITS | patience))
        text = short_answer(models, question, [fact[turn.language] for fact in facts], reader, turn.language)
    except ResourceError:
        # A provider's error may repeat the prompt, so it is not logged.
        _log.warning("The model gave no answer. Check its settings with: jarvis doctor")
        return [tell("answer.model_failed")]
    return [tell("answer.by_model", text=text)] if text else []


def _within_allowance(turn: Turn) -> bool:
    settings, allowance = turn.settings, turn.model_answers
    own = allowance.take(turn.sender, settings.telegram_model_answers_each, turn.now)
    return own and allowance.take("everyone", settings.telegram_model_answers_in_all, turn.now)
