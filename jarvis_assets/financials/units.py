"""The unit of a table that prints none."""

import re
from collections import Counter
from datetime import date
from decimal import Decimal

from jarvis_assets.documents.document import SHEET_FORMATS, Document
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.documents.tables.headings import currency_of, power_of
from jarvis_assets.financials.classifying import Reading, Standing
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Unit

Place = tuple[str, date, int | None]
POWERS = (0, 3, 4, 6, 8, 9)
LARGE = 10**7
"""No statement in thousands or millions prints only numbers this large."""
_IN_PROSE = re.compile(r"[$£€¥] ?(\d{1,3}(?:,\d{3})*(?:\.\d+)?)(?!\d)\s?(thousand|m|b|k\b|(?=[.,]?\s[a-z(]))")
_PROSE_POWERS = {"": 0, "k": 3, "thousand": 3, "m": 6, "b": 9}
_HINTS_AT_SCALE = re.compile(r"(?i)thousand|million|(?<![\d,.])000|\b[km]\b|[千万亿]")
_NOT_THE_TABLES_UNIT = re.compile(r"(?i)^(?!.*except).*(?:shares|number)|\d[,.]\d|\| -?\d+ \|")
_IN_WHOLE_UNITS = re.compile(
    r"(?im)^(?:notes? )?(?:[a-z]{0,3}[$£€] ?){1,6}$|\b(?:expressed|stated|amounts|presented) in [a-z. ]{0,16}dollars"
)
_SHORT_LINE = 70


def settle_units(readings: list[Reading], tables: list[DatedTable], document: Document) -> None:
    """Gives each statement the unit that the rest of the file proves. One that stays None yields no figures."""
    is_sheet = document.format in SHEET_FORMATS
    for reading in readings:
        if reading.standing <= Standing.RECOGNIZED or is_sheet:
            _unit_from_page(reading.table, is_sheet)
    known = {
        key: (value.scaleb(reading.table.power), step.scaleb(reading.table.power))
        for reading in reversed(readings)
        if reading.table.power is not None
        for key, (value, step) in _amounts(reading).items()
    }
    unscaled = sum(bool(table.power) for table in tables) <= len(tables) / 10
    statements = [reading for reading in readings if reading.standing <= Standing.RECOGNIZED]
    for reading in statements:
        if reading.table.power is None:
            reading.table.power = _matching_power(reading, known)
    printed = {reading.table.power for reading in statements if reading.standing <= Standing.TITLED} - {None}
    for reading in statements:
        if reading.table.power is None:
            if len(printed) == 1 and reading.standing <= Standing.TITLED:
                reading.table.power = next(iter(printed))
            elif (repeated := _power_in_prose(reading, document)) is not None:
                reading.table.power = repeated
            elif is_sheet or _is_in_whole_units(reading, unscaled and not printed - {0}):
                reading.table.power = 0
    printed = {reading.table.power for reading in statements if reading.standing <= Standing.TITLED} - {None}
    for reading in statements:
        if reading.table.power is None and reading.standing <= Standing.TITLED and len(printed) == 1:
            reading.table.power = next(iter(printed))


def _unit_from_page(table: DatedTable, is_sheet: bool) -> None:
    """A PDF may draw the line with the unit last, and a sheet may put it in a note below."""
    translated = bool(table.layout and table.layout.translated)
    if table.power is not None and not translated:
        return
    lines = [folded(line) for line in table.rows[0].page.text.split("\n") if len(line) < _SHORT_LINE]
    lines = [line for line in lines if not _NOT_THE_TABLES_UNIT.search(line)] if is_sheet or len(lines) < 200 else []
    units = {(power, currency_of(line, None)) for line in lines if (power := power_of(line)) is not None}
    if translated:
        units = {(power, currency) for power, currency in units if currency not in (None, "USD")}
        if units or table.currency == "USD":
            table.power = table.currency = None
    if len({power for power, _ in units}) == 1:
        table.power = next(iter(units))[0]
        table.currency = table.currency or next((currency for _, currency in units if currency), None)


def _power_in_prose(reading: Reading, document: Document) -> int | None:
    """The power at which sentences such as "revenue rose to $4.2 million" repeat its rows."""
    said = [
        (
            page.text[max(0, match.start() - 120) : match.end() + 40].lower(),
            Decimal(match[1].replace(",", "")),
            _PROSE_POWERS[match[2]],
        )
        for page in document.pages
        for match in _IN_PROSE.finditer(page.text)
    ]
    votes: dict[int, set[Decimal]] = {power: set() for power in _PROSE_POWERS.values()}
    for (metric, *_), (value, _) in _amounts(reading).items():
        word = max(re.findall("[a-z]+", reading.rows[metric].caption.lower()), key=len, default=None)
        for sentence, number, scale in said:
            step = Decimal(1).scaleb(int(number.as_tuple().exponent))
            for power in votes if word and word in sentence and number >= 20 * step else ():
                if abs(abs(value).scaleb(power - scale) - number) <= step / 2:
                    votes[power].add(value)
    (best, power), (second, _) = sorted(((len(values), power) for power, values in votes.items()), reverse=True)[:2]
    return power if best >= 2 and best > 2 * second else None


def _is_in_whole_units(reading: Reading, nothing_is_scaled: bool) -> bool:
    """It is headed by a currency and no scale, or bears a currency sign in a filing that scales no table."""
    amounts = _amounts(reading).values()
    if amounts and min(abs(value) for value, _ in amounts) >= LARGE:
        return True
    heading = "\n".join(line.text for line in reading.table.above[-10:])
    signed = currency_of(f"{heading} {reading.table.rows[0].text} {reading.table.rows[-1].text}")
    in_tenths = any(step == Decimal("0.1") for _, step in amounts)
    said = _IN_WHOLE_UNITS.search(heading) or (nothing_is_scaled and signed)
    return bool(said) and not in_tenths and not _HINTS_AT_SCALE.search(heading)


def usual_power(readings: list[Reading]) -> int:
    best = min((reading.standing for reading in readings if reading.table.power is not None), default=None)
    powers = Counter(reading.table.power for reading in readings if reading.standing == best)
    return next((power for power, _ in powers.most_common() if power is not None), 0)


def _amounts(reading: Reading) -> dict[Place, tuple[Decimal, Decimal]]:
    return {
        (metric, column.end, column.months): (cell.value, cell.step)
        for metric in reading.rows
        if catalogue().metrics[metric].unit is Unit.MONEY
        for column, cell in reading.cells(metric).items()
        if cell.value and not cell.percent
    }


def _matching_power(reading: Reading, known: dict[Place, tuple[Decimal, Decimal]]) -> int | None:
    """The power at which at least two of its amounts equal those of tables that do print a unit."""
    matches = Counter(
        power
        for key, (value, step) in _amounts(reading).items()
        for power in (POWERS if key in known else ())
        if abs(value.scaleb(power) - known[key][0]) <= max(step.scaleb(power), known[key][1]) < abs(known[key][0]) / 10
    )
    return next((power for power, count in matches.most_common(1) if count >= 2), None)
