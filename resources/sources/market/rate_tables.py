"""The tables of the ECB, the RBA, FRED and the banks. Each reader returns None for a table that is not its own."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal

from resources.sources.market.cells import days_of, moment_on
from resources.sources.market.currencies import CHINESE_NAMES, ECB_CODES, FRED_PAIRS
from resources.sources.market.grid import Grid, Table, heading
from resources.sources.market.publishers import BEIJING, daily, fred_release
from resources.sources.market.records import Contents, FormatError, Kind, Observation

_FRED_ID = re.compile(r"[A-Z][A-Z0-9_]{2,29}")
_CASH_RATE_SERIES = {"ARBAMPCNCRT": "cash_rate", "FIRMMCRTD": "cash_rate"}


def read_ecb_history(grid: Grid, at: int, only: Collection[str] = ECB_CODES) -> Contents | None:
    """A column for each currency, in units per euro."""
    names = [heading(cell).upper() for cell in grid[at]]
    if "DATE" not in names or len(ECB_CODES.intersection(names)) < 2:
        return None
    table = Table(grid, at)
    columns = [(column, f"EUR/{name}") for column, name in enumerate(names) if name in only]
    for line, day, row in table.dated_rows(names.index("DATE")):
        for column, series in columns:
            if (value := table.number(line, row[column])) is not None:
                table.contents.observations.append(daily("ecb", Kind.MID, series, day, value))
    return table.contents


def read_ecb_rows(grid: Grid, at: int) -> Contents | None:
    """A row for each currency and day: the data service's CSV, or the XML as a spreadsheet flattens it."""
    names = {heading(cell) for cell in grid[at]}
    if not (names >= {"currency", "timeperiod", "obsvalue"} or names >= {"currency", "time", "rate"}):
        return None
    table = Table(grid, at)
    currency, frequency = table.names.index("currency"), table.column("freq")
    for line, day, row in table.dated_rows(table.column("timeperiod", "time") or 0):
        code = heading(row[currency]).upper()
        if len(code) != 3 or (frequency is not None and heading(row[frequency]) != "d"):
            table.skip(line, "not a daily rate of a currency")
        elif (value := table.number(line, row[table.column("obsvalue", "rate") or 0])) is not None:
            table.contents.observations.append(daily("ecb", Kind.MID, f"EUR/{code}", day, value))
    return table.contents


def read_rba_table(grid: Grid, at: int) -> Contents | None:
    """F11.1 exchange rates, and the cash rate from A2 or F1."""
    names = [heading(cell).upper() for cell in grid[at]]
    if "SERIESID" not in names:
        return None
    table, dates = Table(grid, at), names.index("SERIESID")
    units = next((row for row in table.above if row[dates:] and heading(row[dates]) == "units"), [])
    codes = {column: heading(unit).upper() for column, unit in enumerate(units)}
    codes |= {column: "CNY" for column, name in enumerate(names) if name == "FXRCR"}
    rates = [column for column, name in enumerate(names) if name.startswith("FXR") and len(codes.get(column, "")) == 3]
    cash = [column for column, name in enumerate(names) if name in _CASH_RATE_SERIES]
    if not rates and not cash:
        raise FormatError("an RBA table with neither exchange rates nor the cash rate; F11.1, A2 and F1 are read")
    found = table.contents.observations
    for line, day, row in table.dated_rows(dates):
        for column in rates:
            if (value := table.number(line, row[column])) is not None:
                found.append(daily("rba", Kind.MID, f"AUD/{codes[column]}", day, value))
        for column in cash:
            if " to " in row[column].lower():
                table.skip(line, f"“{row[column]}” is a range, not a rate")
            elif (value := table.number(line, row[column])) is not None:
                found.append(daily("rba", Kind.INDICATOR, _CASH_RATE_SERIES[names[column]], day, value))
    return table.contents


def read_fred_table(grid: Grid, at: int, series: str | None) -> Contents | None:
    names = [heading(cell) for cell in grid[at]]
    dates = next((names.index(name) for name in ("observationdate", "date") if name in names), None)
    if dates is None:
        return None
    certain = names[dates] == "observationdate"
    columns = {}
    for column, cell in enumerate(grid[at]):
        if names[column] == "value":
            columns[column] = named_series(series)
        elif column != dates and cell and (certain or names[column].upper() in FRED_PAIRS or _FRED_ID.fullmatch(cell)):
            columns[column] = cell.upper() if _FRED_ID.fullmatch(cell.upper()) else names[column].upper()
    if not columns:
        return None
    table = Table(grid, at)
    rows = list(table.dated_rows(dates))
    for column, name in columns.items():
        values = [(day, table.number(line, row[column])) for line, day, row in rows]
        table.contents.observations += fred_observations(name, values)
    return table.contents


def named_series(series: str | None) -> str:
    if not series:
        raise FormatError("the file does not say which FRED series it holds; name it with --series")
    return series


def fred_observations(series: str, values: Sequence[tuple[date, Decimal | None]]) -> list[Observation]:
    monthly = len(values) > 1 and all(day.day == 1 for day, _ in values)
    kind, name = (Kind.MID, FRED_PAIRS[series]) if series in FRED_PAIRS else (Kind.INDICATOR, series)
    return [
        daily("fred", kind, name, day, value, fred_release(series, day, monthly))
        for day, value in values
        if value is not None
    ]


def read_bank_board(grid: Grid, at: int) -> Contents | None:
    """Bank of China's board, in CNY per 100. Only the spot sell rate is kept: it is what a payer is charged."""
    if "货币名称" not in map(heading, grid[at]):
        return None
    table = Table(grid, at)
    name, sell = table.names.index("货币名称"), table.column("现汇卖出价")
    dates, times = table.column("发布日期", "发布时间"), table.column("发布时间")
    if sell is None or dates is None:
        raise FormatError("Bank of China's board has no column 现汇卖出价 or 发布日期; its layout may have changed")
    table.rows = [(line, row) for line, row in table.rows if row[sell]]
    for line, day, row in table.dated_rows(dates):
        code = CHINESE_NAMES.get(heading(row[name]))
        quoted_at = moment_on(day, row[dates if times is None else times], BEIJING)
        if code is None or quoted_at is None:
            table.skip(line, f"“{row[name][:40]}” is not a known currency" if quoted_at else "it has no time of day")
        elif (value := table.number(line, row[sell])) is not None:
            quote = Observation("boc", Kind.BANK_SELL, f"{code}/CNY", day, quoted_at, quoted_at, value / 100)
            table.contents.observations.append(quote)
    return table.contents


def read_bank_history(grid: Grid, at: int) -> Contents | None:
    """Collected quotes of several banks, with the pair in a heading such as spot_sell_cny_per_aud."""
    names = [heading(cell) for cell in grid[at]]
    pair = next(filter(None, (re.fullmatch(r"spotsell([a-z]{3})per([a-z]{3})", name) for name in names)), None)
    if not pair or "bank" not in names or "committime" not in names:
        return None
    table, series = Table(grid, at), f"{pair[2]}/{pair[1]}".upper()
    collected, printed = names.index("committime"), table.column("publishtime")
    stamps = {line: "" if printed is None else row[printed] for line, row in table.rows}
    stamp_days = dict(zip(stamps, days_of(list(stamps.values())), strict=True))
    for line, day, row in table.dated_rows(collected):
        stamped_on = stamp_days[line]
        quoted_at = moment_on(stamped_on, stamps[line], BEIJING) if stamped_on else None
        quoted_at = quoted_at or moment_on(day, row[collected], BEIJING)
        if quoted_at is None:
            table.skip(line, "it has no time of day")
        elif (value := table.number(line, row[names.index(pair[0])])) is not None:
            bank, local_day = heading(row[names.index("bank")]), quoted_at.astimezone(BEIJING).date()
            quote = Observation(bank, Kind.BANK_SELL, series, local_day, quoted_at, quoted_at, value)
            table.contents.observations.append(quote)
    return table.contents
