"""Setting, listing and removing targets."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from jarvis_assets.actions.fx_targets import new_target
from jarvis_assets.bot.answering import rate_facts
from jarvis_assets.bot.rate_facts import RateFacts
from jarvis_assets.bot.turn import Turn
from jarvis_assets.bot.understanding import understand
from jarvis_assets.bot.wording import folded, has_cue, tell
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.alerts import follow
from jarvis_assets.fx.boards import DEFAULT_BANK, bank_named
from jarvis_assets.fx.market_records import RateQuote
from jarvis_assets.fx.messages import followed_by, rate_line
from jarvis_assets.fx.wording import in_lines, name_of, shown
from resources.messaging.telegram.records import Outgoing
from resources.profile_store import targets as stored
from resources.profile_store.targets import Target

MOST_TARGETS = 20
_LEVEL = re.compile(r"(?<![\d.,-])\d{1,6}(?:[.,]\d{1,6})?(?![\d%]|[.,]\d)", re.ASCII)
_ONE_UNIT = re.compile(r"(?<![\d.])1 ?(?=[a-z]{3}\b|澳|英镑)", re.ASCII)


class Wish(NamedTuple):
    pair: str | None
    bank: str
    """Empty for the mid rate."""
    direction: str | None
    """None leaves it to the side of the rate on which the level lies."""
    level: Decimal


def read_wish(turn: Turn, typed: str) -> Wish | None:
    """None unless the text holds exactly one level."""
    text = re.sub(r"(?<=\d)[。点](?=\d)", ".", folded(typed))
    levels = [Decimal(number.replace(",", ".")) for number in _LEVEL.findall(_ONE_UNIT.sub("", text))]
    if len(levels) != 1 or not levels[0]:
        return None
    directions = [cue for cue in ("below", "above") if has_cue(cue, text)]
    own_bank = (turn.profile and turn.profile.bank) or DEFAULT_BANK
    bank = bank_named(text) or (own_bank if has_cue("bank", text) or re.search(r"\bbank\b", text) else "")
    pair = understand(text, turn.pair, turn.now.date()).pair
    return Wish(pair, bank, directions[0] if len(directions) == 1 else None, levels[0])


def set_target(turn: Turn, argument: str) -> list[Outgoing]:
    wish = read_wish(turn, argument)
    return turn.reply(grant(turn, wish)[1] if wish else tell("target.how"))


def offer_target(turn: Turn, typed: str) -> list[Outgoing]:
    """For "tell me when it reaches 4.5". Free text sets nothing until the person has seen how it was read."""
    wish = read_wish(turn, typed)
    checked = _checked(turn, wish) if wish else tell("target.how")
    if isinstance(checked, Text):
        return turn.reply(checked)
    data = f"target {checked.pair} {checked.direction} {checked.level:f} {checked.bank}".strip()
    offer = [tell("target.offer", target=described(checked))]
    rates = rate_facts(turn, checked.pair)
    if rates and (quote := _followed(rates, checked.bank)) and follow(checked, [quote])[0]:
        offer += [rate_line(quote, turn.zone) + tell("target.already_there")]
    return turn.reply(in_lines(*offer), [[(tell("target.set_it"), data)]])


def grant(turn: Turn, wish: Wish) -> tuple[bool, Text]:
    """Whether the target was set, and what to tell them."""
    checked = _checked(turn, wish)
    if isinstance(checked, Text):
        return False, checked
    with turn.transaction() as connection:
        recipient = turn.enrolled(connection)
        if len(stored.targets_of(connection, turn.user_id)) >= MOST_TARGETS:
            return False, tell("target.too_many", most=MOST_TARGETS)
        target = stored.add_target(connection, checked)
    notes = [tell("target.set", target=described(target))]
    if rates := rate_facts(turn, target.pair):
        quote = _followed(rates, target.bank)
        if not target.bank:
            notes.append(rates.current())
        else:
            no_board = tell("target.no_board", bank=name_of("source", target.bank))
            notes.append(rate_line(quote, turn.zone) if quote else no_board)
        if quote and follow(target, [quote])[0]:
            notes.append(tell("target.already_there"))
    if recipient.paused:
        notes.append(tell("status.paused"))
    if turn.profile is None:
        notes.append(tell("profile.created"))
    return True, in_lines(*notes)


def list_targets(turn: Turn, _: str = "") -> list[Outgoing]:
    with turn.transaction() as connection:
        own = stored.targets_of(connection, turn.user_id)
    if not own:
        return turn.reply(tell("target.none") + tell("target.how"))
    buttons = [[(tell("target.remove", target=described(each)), f"remove {each.target_id}")] for each in own]
    return turn.reply(in_lines(*target_lines(own)), buttons)


def remove_pressed(turn: Turn, data: str) -> list[Outgoing]:
    with turn.transaction() as connection:
        named = [each for each in stored.targets_of(connection, turn.user_id) if str(each.target_id) == data]
        if not named:
            return turn.reply(tell("target.gone"))
        stored.remove_target(connection, turn.user_id, named[0].target_id)
    return turn.reply(tell("target.removed", target=described(named[0])))


def target_lines(own: Sequence[Target]) -> list[Text]:
    return [tell("target.waiting" if each.armed else "target.fired", target=described(each)) for each in own]


def described(target: Target) -> Text:
    base, counter = target.pair.split("/")
    kind = followed_by(target)
    return tell(f"target.{target.direction}", base=base, quote=counter, level=f"{target.level:f}", kind=kind)


def _followed(rates: RateFacts, bank: str) -> RateQuote | None:
    return rates.board(bank) if bank else rates.quote()


def _checked(turn: Turn, wish: Wish) -> Target | Text:
    """The target, or why there can be none."""
    rates = rate_facts(turn, wish.pair) if wish.pair and turn.presets.for_pair(wish.pair) else None
    quote = rates and (_followed(rates, wish.bank) or rates.quote())
    if not rates or not rates.preset or not quote:
        followed = (each.rate.pair for each in turn.presets.usable.values() if each.rate)
        return tell("target.no_pair", pairs=", ".join(dict.fromkeys(followed)))
    if wish.bank and not rates.pair.endswith("/CNY"):
        return tell("cost.only_yuan")
    direction = wish.direction or ("below" if wish.level <= quote.value else "above")
    try:
        return new_target(rates.market, rates.preset, turn.user_id, direction, wish.level, turn.now, bank=wish.bank)
    except InputError:
        return tell("target.far", level=f"{wish.level:f}", example=shown(quote.value)[:-2]) + rates.current()
