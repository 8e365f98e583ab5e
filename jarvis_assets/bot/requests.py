"""Free text that a command answers. Nothing changes until the person has seen how it was read and agreed."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.actions.fx_bills import FURTHEST_DUE_DAYS
from jarvis_assets.bot import bills, briefs, profile, questionnaire, targets
from jarvis_assets.bot.answering import gather, rate_facts
from jarvis_assets.bot.bills import cost_answer
from jarvis_assets.bot.reading.money import HOME, Level
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.understanding import OFF_TOPIC, Question
from jarvis_assets.bot.wording import tell
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.boards import bank_named
from jarvis_assets.fx.calendars import transfer_days
from jarvis_assets.fx.costs import LARGEST_SUM, USUAL_SUM, cost_at
from jarvis_assets.fx.market_records import RateQuote
from jarvis_assets.fx.policy import any_of, lexicon
from jarvis_assets.fx.wording import in_lines, name_of, shown, zone_name
from jarvis_assets.store.fx.pricing import boards_at
from resources.messaging.telegram.records import Outgoing
from resources.sources.market.banks import BANKS
from resources.sources.market.records import Kind

_SETTINGS = ("quiet", "time_zone", "threshold", "style", "topics", "follow")
_MOST_OFFERS = 2
_DEAREST_HUNDRED = 2000


def _banks(turn: Turn, question: Question) -> list[Outgoing]:
    if question.pair is None:
        return turn.reply(tell("gap.no_pair"))
    replies = turn.reply(Text.same(question.working)) if question.working else []
    for pair in question.pairs[:_MOST_OFFERS]:
        own = tuple(each for each in question.sums if each.currency in pair)[:_MOST_OFFERS]
        for at in range(len(own) or 1):
            replies += _boards(turn, replace(question, sums=own[at : at + 1]), pair)
    return replies


def _boards(turn: Turn, question: Question, pair: str) -> list[Outgoing]:
    asked = (("other_bank", "gap.other_bank"), ("buying_rate", "gap.selling_only"))
    notes = [tell(gap) for detail, gap in asked if question.touches(detail)]
    if (when := question.past) and not when.is_vague:
        notes.append(tell("gap.boards_now_only"))
    amount, currency = question.sums[0] if question.sums else (None, None)
    rates = rate_facts(turn, pair)
    if rates and when and when.first == when.last:
        notes.append(rates.past(when.first))
    quotes = boards_at(rates.market, rates.pair, turn.now).usable if rates else []
    if amount and currency == HOME:
        if rates and quotes:
            bought = (tell("answer.bullet", fact=rates.converted(amount, HOME, each)) for each in quotes)
            return turn.reply(in_lines(*notes, *bought))
        amount = None
    if amount and amount > LARGEST_SUM:
        return turn.reply(tell("cost.how"))
    named = [each for each in quotes if any_of(lexicon().banks.get(each.source, ())).search(question.text)]
    difference = _difference(named, rates.recent_quote(Kind.MID) if rates else None, amount or USUAL_SUM)
    own = bank_named(question.text) if question.touches("own_bank") else None
    offer = [[(tell("request.my_bank", bank=name_of("source", own)), f"bank {own}")]] if own and own in BANKS else []
    return turn.reply(in_lines(*notes, cost_answer(turn, amount, pair), *difference), offer)


def _difference(named: list[RateQuote], mid: RateQuote | None, amount: Decimal) -> list[Text]:
    """Between the two banks that are named, or between the one and the mid rate."""
    pair = [mid, *named] if mid and len(named) == 1 else named
    if len(pair) != 2 or (extra := cost_at(amount, pair[1]) - cost_at(amount, pair[0])) <= 0:
        return []
    cheaper, dearer = (name_of("source", each.source) for each in pair)
    key = "fact.between_banks" if pair is named else "fact.over_mid"
    return [tell(key, cheaper=cheaper, dearer=dearer, extra=f"{extra:,.2f}")]


def _set_target(turn: Turn, question: Question) -> list[Outgoing]:
    if question.pair is None:
        return turn.reply(tell("gap.no_pair"))
    levels = list(question.levels) or _implied_levels(turn, question, question.pair)
    if levels[1:] and question.touches("replaces"):
        levels = levels[-1:]
    at_a_bank = question.touches("bank") or question.touches("bank_price")
    named = bank_named(question.text) or ("cheapest" if question.touches("which") else "bank")
    wishes = [f"{question.pair} {side or ''} {level:f} {named if at_a_bank else ''}" for level, side in levels]
    offers = [reply for wish in wishes[:_MOST_OFFERS] or [""] for reply in targets.offer_target(turn, wish)]
    return offers + (targets.list_targets(turn) if wishes and question.touches("replaces") else [])


def _implied_levels(turn: Turn, question: Question, pair: str) -> list[Level]:
    """From "if it drops 2%", from "when 20000 costs under 90000 yuan", or from 450, a bank's price of 100 units."""
    sides = [side for side in ("below", "above") if question.touches(side)]
    side = sides[0] if len(sides) == 1 else None
    if question.percents and (rates := rate_facts(turn, pair)) and (quote := rates.quote()):
        moved = {"below": 1 - question.percents[0] / 100, "above": 1 + question.percents[0] / 100}
        return [Level(Decimal(shown(quote.value * by)), way) for way, by in moved.items() if side in (None, way)]
    sums = {each.currency: each.value for each in question.sums}
    if sums.keys() == set(pair.split("/")):
        return [Level(Decimal(shown(sums[pair[4:]] / sums[pair[:3]])), side)]
    prices = [each.value for each in question.sums if each.value < _DEAREST_HUNDRED]
    return [Level(price / 100 if price > 100 else price, side) for price in prices]


def _due(turn: Turn, question: Question) -> list[Outgoing]:
    if question.pair is None:
        return turn.reply(tell("gap.no_pair"))
    currency, day = question.pair[:3], question.ahead
    priced = gather(turn, question.of_today(), "rate", cautious=False).facts if question.sums else []
    if day is None or question.touches("remove"):
        return (turn.reply(in_lines(*priced)) if priced else []) + bills.due(turn, currency)
    if (days := (day - question.today).days) > FURTHEST_DUE_DAYS:
        return turn.reply(tell("due.how"))
    transfer = transfer_days(question.pair, day)
    key = "request.due" if question.today <= transfer.send_by else "request.due_soon"
    offer = tell(key, day=day, days=days, remind_on=max(transfer.remind_on, question.today), send_by=transfer.send_by)
    facts = [tell("answer.bullet", fact=fact) for fact in priced]
    return turn.reply(in_lines(offer, *facts), [[(tell("request.keep_date"), f"due {currency} {day}")]])


def _settings(turn: Turn, question: Question) -> list[Outgoing]:
    step = next((step for step in _SETTINGS if question.touches(f"asks_{step}")), None)
    if step not in ("quiet", "threshold") and (question.touches("asks_hour") and question.touches("brief")):
        preset = turn.preset
        note = tell("request.brief_hour", hour=f"{preset.hour:%H:%M}", zone=zone_name(preset.time_zone))
        return turn.reply(note, [[(tell("field.quiet"), "update_profile quiet")]])
    button = (tell(f"field.{step}"), f"update_profile {step}") if step else (tell("chat.set_up"), "update_profile")
    return turn.reply(tell("request.settings"), [[button]])


def _confirmed(command: str) -> Callable[[Turn, Question], list[Outgoing]]:
    return lambda turn, _: turn.reply(tell(f"request.{command}"), [[(tell(f"request.do_{command}"), command)]])


def _command(handler: Callable[[Turn, str], list[Outgoing]]) -> Callable[[Turn, Question], list[Outgoing]]:
    return lambda turn, _: handler(turn, "")


REQUESTS: dict[str, Callable[[Turn, Question], list[Outgoing]]] = {
    "banks": _banks,
    "set_target": _set_target,
    "targets": _command(targets.list_targets),
    "due": _due,
    "pause": _confirmed("pause"),
    "resume": _confirmed("resume"),
    "settings": _settings,
    "language": _command(questionnaire.set_language),
    "profile": _command(profile.my_profile),
    "privacy": _command(profile.privacy),
    "erase": _command(profile.delete_profile),
    "brief": _command(briefs.brief),
    "help": _command(profile.help_text),
    "courtesy": lambda turn, _: turn.reply(tell("answer.courtesy")),
    OFF_TOPIC: lambda turn, _: turn.reply(tell("answer.unknown")),
}
