"""/cost, /due and /bank. A sum is used for its one answer, and goes into no store, log or button."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from jarvis_assets.actions.fx_bills import checked_bill
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.wording import folded, named_in, tell, words
from jarvis_assets.core.dates import find_dates, parse_date
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.boards import bank_named
from jarvis_assets.fx.costs import USUAL_SUM, cost_text, read_sum
from jarvis_assets.fx.countdown_text import countdown_lines
from jarvis_assets.fx.policy import any_of
from jarvis_assets.fx.presets import Rate
from jarvis_assets.fx.wording import in_lines, name_of
from jarvis_assets.store.fx.countdowns import Countdowns
from jarvis_assets.store.fx.market import Market
from jarvis_assets.store.fx.pricing import costing_at
from resources.messaging.telegram.records import Outgoing
from resources.profile_store.bills import bills_of, find_bill, remove_bill, save_bill
from resources.profile_store.database import ProfileStore
from resources.profile_store.recipients import save_recipient
from resources.sources.market.banks import BANKS

_OFF = ("off", "none", "clear", "remove", "cancel", "取消", "删除", "清除", "关闭", "无")
_IN_FIGURES = re.compile(r"(?<![\d.,])(?:\d\d?[-/.]\d\d?[-/.]20\d\d|20\d\d[01]\d[0-3]\d)(?![\d.,])")
_MONTH_AND_DAY = re.compile(r"(?<![\d.,/-])\d\d?([-/.])\d\d?(?![\d.,/-]| ?[万千kw])")
_WITHOUT_YEAR = re.compile(
    r"(?P<zh>(?<![\d.,])[\d一二三四五六七八九十]{1,2} ?月 ?[\d一二三四五六七八九十]{1,3}) ?[日号]?"
    r"|(?<![\d.,])\d\d?(?:st|nd|rd|th)? [a-z]{3,9}\b|\b[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?(?![\d.k]|,\d)"
)


def due(turn: Turn, argument: str) -> list[Outgoing]:
    pair, typed = without_currency(turn, argument)
    preset = turn.presets.for_pair(pair)
    if preset is None:
        followed = (each.rate.pair for each in turn.presets.usable.values() if each.rate)
        return turn.reply(tell("due.no_pair", pairs=", ".join(dict.fromkeys(followed))))
    if typed in _OFF:
        with turn.transaction() as connection:
            return turn.reply(tell("due.removed" if remove_bill(connection, turn.user_id, pair) else "due.none"))
    today = preset.today(turn.now)
    with turn.transaction() as connection:
        bill = find_bill(connection, turn.user_id, pair)
    try:
        day, rest = _read_day(typed, today)
        amount = read_sum(rest, pair[:3]) if rest else None
        bill = checked_bill(preset, turn.user_id, day, None, today) if day else bill
    except InputError:
        return turn.reply(tell("due.how"))
    if bill is None or bill.due_on < today:
        return turn.reply(tell("due.none") + tell("due.how"))
    if day:
        with turn.transaction() as connection:
            turn.enrolled(connection)
            save_bill(connection, bill)
    countdowns = Countdowns(Market.open(turn.home), ProfileStore.of(turn.home), preset, turn.now)
    countdown = countdowns.to(bill._replace(amount=amount))
    notes = [tell("due.set", day=max(countdown.transfer.remind_on, today))] if day else []
    notes += [tell("due.sum_not_kept")] if amount else []
    notes += _about_profile(turn) if day else []
    text = in_lines(*countdown_lines(countdown, turn.zone), *([Text.same(""), *notes] if notes else []))
    return turn.reply(text, [[(tell("due.remove"), f"due {pair[:3]} off")]])


def bank(turn: Turn, argument: str) -> list[Outgoing]:
    named = bank_named(argument)
    if named not in BANKS and argument.strip().lower() not in _OFF:
        choices = [[(name_of("source", each), f"bank {each}")] for each in BANKS]
        return turn.reply(
            in_lines(*_own_bank(turn), tell("bank.which")), [*choices, [(tell("bank.none"), "bank none")]]
        )
    with turn.transaction() as connection:
        save_recipient(connection, replace(turn.enrolled(connection), bank=named))
    done = tell("bank.set", bank=name_of("source", named)) if named else tell("bank.removed")
    return turn.reply(in_lines(done, *([] if turn.profile else [tell("profile.created")])))


def cost(turn: Turn, argument: str) -> list[Outgoing]:
    pair, typed = without_currency(turn, argument)
    try:
        amount = read_sum(typed, pair[:3]) if typed else None
    except InputError:
        return turn.reply(tell("cost.how"))
    return turn.reply(cost_answer(turn, amount, pair))


def cost_answer(turn: Turn, amount: Decimal | None = None, pair: str | None = None) -> Text:
    """What `amount` of the pair's first currency costs at each bank now, cheapest first. Free text is routed here."""
    pair = pair or turn.pair
    if not pair.endswith("/CNY"):
        return tell("cost.only_yuan")
    preset, market = turn.presets.for_pair(pair), Market.open(turn.home)
    with market.warehouse.connect():
        market.load_pairs([pair])
        costing = costing_at(market, (preset and preset.rate) or Rate(pair=pair), amount or USUAL_SUM, turn.now)
    return cost_text(costing, turn.zone, turn.profile.bank if turn.profile else None)


def without_currency(turn: Turn, typed: str) -> tuple[str, str]:
    """The pair that a command's argument names, or else the person's own, and the rest of the argument."""
    text, currencies = folded(typed), words().currencies
    foreign = [code for code in named_in(text, currencies) if code != "CNY"]
    if not foreign:
        return turn.pair, text
    return f"{foreign[0]}/CNY", any_of(currencies[foreign[0]]).sub(" ", text).strip()


def bill_lines(turn: Turn) -> list[Text]:
    """For /my_profile."""
    with turn.transaction() as connection:
        own = bills_of(connection, turn.user_id)
    return [*_own_bank(turn), *(tell("due.held", currency=each.pair[:3], day=each.due_on) for each in own)]


def _own_bank(turn: Turn) -> list[Text]:
    own = turn.profile and turn.profile.bank
    return [tell("bank.held", bank=name_of("source", own))] if own else []


def _about_profile(turn: Turn) -> list[Text]:
    if turn.profile is None:
        return [tell("profile.created")]
    return [tell("status.paused")] if turn.profile.paused else []


def _read_day(text: str, today: date) -> tuple[date | None, str]:
    """The date in folded text, and the rest. One with no year is the next such day."""

    def rest(start: int, end: int) -> str:
        return f"{text[:start]} {text[end:]}".strip(" ,;、。")

    for mention in find_dates(text):
        # In "15 feb 2000" the last number is a sum.
        if mention.exact and mention.year >= today.year - 1:
            return mention.exact, rest(mention.start, mention.end)
    if found := _IN_FIGURES.search(text):
        return parse_date(found[0]), rest(*found.span())
    if found := _MONTH_AND_DAY.search(text):
        days = (parse_date(f"{found[0]}{found[1]}{year}") for year in (today.year, today.year + 1))
        return next(day for day in days if day >= today), rest(*found.span())
    for found in _WITHOUT_YEAR.finditer(text):
        for year in (today.year, today.year + 1):
            with suppress(InputError):
                day = parse_date(f"{year}年{found['zh']}日" if found["zh"] else f"{found[0]} {year}")
                if day >= today:
                    return day, rest(*found.span())
    return None, text
