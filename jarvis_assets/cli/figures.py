"""jarvis figures: financial figures from reports, spreadsheets and SEC company facts."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jarvis_assets.cli.console import DATE, FILE, json_option, offline_option, print_json, print_table, say
from jarvis_assets.core.errors import InputError
from jarvis_assets.financials.grids import Grid, Span, Value, guided_unit, history, peers, title_of
from jarvis_assets.financials.quarters import derived_quarters
from jarvis_assets.financials.ratios import derive_ratios
from jarvis_assets.financials.reading import read_financials
from jarvis_assets.financials.records import Figure, Financials, Guidance, Unit
from jarvis_assets.financials.wording import label
from resources.home.layout import Home

if TYPE_CHECKING:
    from resources.home.outputs import Output
    from resources.models.ocr import Ocr

PERIODS_SHOWN = 6
_SHOWN_POWER = {"zh": 4, "en": 6}
_SUFFIXES = {Unit.PERCENT: "%", Unit.TIMES: "x", Unit.DAYS: "d"}


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--as-of", type=DATE, help="Give only what had been filed by this day.")
@click.option("--ratios", "with_ratios", is_flag=True, help="Add growth, margins and ratios, each with its formula.")
@click.option("--parent", is_flag=True, help="Give the parent company's own statements instead of the group's.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Also write a spreadsheet (.xlsx).")
@click.option("--lang", type=click.Choice(["zh", "en"]), help="Of the tables. By default, that of the filings.")
@json_option
@offline_option
def figures(
    files: tuple[Path, ...],
    as_of: date | None,
    with_ratios: bool,
    parent: bool,
    out: Path | None,
    lang: str | None,
    as_json: bool,
) -> None:
    """Read financial figures from reports, spreadsheets or SEC company facts.

    Several files merge into one history for each company. What cannot be read with certainty is left out, and the
    reason is given.
    """
    if out and (out.suffix.lower() != ".xlsx" or out.resolve() in {file.resolve() for file in files}):
        raise InputError(f"{out}: --out needs a name that ends in .xlsx and is not one of the files read")
    home = Home.current()
    if out:
        _workbook(home, out).check()
    found = read_financials(files, ocr=partial(_load_ocr, home), cache=home.document_cache, as_of=as_of)
    if parent:
        found = Financials(filings=found.filings, figures=found.parent_figures, doubts=found.doubts)
    found = found.model_copy(update={"figures": (*found.figures, *derived_quarters(found.figures))})
    ratios = derive_ratios(found.figures) if with_ratios or out else []
    language = lang or ("zh" if found.filings and all(filing.language == "zh" for filing in found.filings) else "en")
    if out:
        from jarvis_assets.financials.export import to_workbook

        _workbook(home, out).write({out.name: to_workbook(found, ratios, language)})
        say(f"Wrote {out}")
    if as_json:
        derived = {"ratios": [ratio.model_dump(mode="json") for ratio in ratios]} if with_ratios else {}
        print_json(found.model_dump(mode="json", exclude={"parent_figures"}) | derived)
    else:
        _print(found, [*found.figures, *ratios], language)


def _workbook(home: Home, out: Path) -> "Output":
    from jarvis_assets.reporting.workbook import is_own_workbook
    from resources.home.outputs import Output

    return Output.file(home, out, is_own_workbook)


def _load_ocr(home: Home) -> "Ocr":
    from resources.models.ocr import Ocr

    return Ocr.load(home)


def _print(found: Financials, values: Sequence[Value], language: str) -> None:
    companies = list(dict.fromkeys(value.company for value in values))
    large = any(abs(value.value) >= 10**8 for value in values)
    power = _SHOWN_POWER[language] if large else 0
    currency = " / ".join(sorted({value.currency for value in values if value.currency}))
    scale = label("scale" if large else "whole", language, currency=currency or "?")
    for company in companies:
        click.echo(f"\n{company} ({scale})")
        grid = history(company, values, PERIODS_SHOWN)
        _print_grid(grid, [span.title(language) for span in grid.columns], power, language)
        _print_explanations(found, company, power, language)
        _print_operations(found, company, language)
    if len(companies) > 1:
        click.echo(f"\n{label('peers', language)} ({scale})")
        grid = peers(values)
        _print_grid(grid, [f"{span.company} {span.title(language)}" for span in grid.columns], power, language)
    if any(figure.restated or figure.from_ocr or figure.derived_from for figure in found.figures):
        click.echo(f"\n{label('marks', language)}")
    for doubt in found.doubts:
        subject = " ".join(str(part) for part in (doubt.metric, doubt.period_end) if part)
        say(": ".join(filter(None, (doubt.file, subject, doubt.reason))))


def _print_grid(grid: Grid, titles: list[str], power: int, language: str) -> None:
    rows = []
    for name, row in grid.rows:
        pages = dict.fromkeys(str(value.page) for value in row if isinstance(value, Figure) and value.page)
        cells = [_shown(value, power).rjust(14) if value else "" for value in row]
        rows.append([title_of(name, language), *cells, ", ".join(pages)])
    print_table([label("metric", language), *(title.rjust(14) for title in titles), label("page", language)], rows)


def _print_explanations(found: Financials, company: str, power: int, language: str) -> None:
    """The latest period's segments and non-recurring items."""
    own = [item for item in (*found.segments, *found.one_offs) if item.company == company]
    latest = max(((item.period_end, item.months) for item in own), default=None)
    segments = [
        [
            part.axis,
            part.name,
            _amount(part.revenue, power),
            _amount(part.operating_profit, power),
            part.gross_margin_pct,
            part.page,
        ]
        for part in found.segments
        if part.company == company and (part.period_end, part.months) == latest
    ]
    one_offs = [
        [item.name[:40], _amount(item.value, power), item.page]
        for item in found.one_offs
        if item.company == company and (item.period_end, item.months) == latest
    ]
    for title, header, rows in (
        ("segments", ("axis", "name", "revenue", "operating_profit", "gross_margin", "page"), segments),
        ("one_offs", ("name", "value", "page"), one_offs),
    ):
        if rows and latest:
            click.echo(f"\n{label(title, language)}, {latest[0]}")
            print_table([label(column, language) for column in header], rows)


def _print_operations(found: Financials, company: str, language: str) -> None:
    """The latest operating measures, and all guidance."""
    own = [measure for measure in found.measures if measure.company == company]
    latest = max((measure.period_end for measure in own), default=None)
    measures = [
        [each.name, each.period_end, f"{each.value.normalize():,f}", each.unit, each.page]
        for each in own
        if each.period_end == latest
    ]
    guidance = [
        [
            each.name,
            Span(company, each.period_end, each.months).title(language),
            _range(each),
            guided_unit(each, language),
            each.page,
        ]
        for each in found.guidance
        if each.company == company
    ]
    for title, rows in (("measures", measures), ("guidance", guidance)):
        if rows:
            click.echo(f"\n{label(title, language)}")
            print_table([label(column, language) for column in ("name", "period", "value", "unit", "page")], rows)


def _range(guidance: Guidance) -> str:
    low, high = (None if end is None else f"{end.normalize():,f}" for end in (guidance.low, guidance.high))
    return f"≤ {high}" if low is None else f"≥ {low}" if high is None else low if low == high else f"{low} ~ {high}"


def _amount(value: Decimal | None, power: int) -> str:
    return "" if value is None else f"{value.scaleb(-power).quantize(Decimal('0.1' if power else 1), ROUND_HALF_UP):,f}"


def _shown(value: Value, power: int) -> str:
    if value.unit is Unit.MONEY:
        text = _amount(value.value, power)
    else:
        number = value.value if isinstance(value, Figure) else value.value.quantize(Decimal("0.01"), ROUND_HALF_UP)
        text = f"{number:,f}{_SUFFIXES.get(value.unit, '')}"
    return text + (
        "r" * value.restated + "o" * value.from_ocr + "d" * bool(value.derived_from)
        if isinstance(value, Figure)
        else ""
    )
