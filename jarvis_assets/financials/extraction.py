"""Everything that one filing says in figures."""

from collections import Counter

from jarvis_assets.documents.document import SHEET_FORMATS, Document
from jarvis_assets.documents.tables.finding import tables_of
from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.documents.tables.headings import currency_of
from jarvis_assets.documents.tables.lines import lines_of
from jarvis_assets.financials.captions import metric_named
from jarvis_assets.financials.classifying import Reading, Standing, readings_of
from jarvis_assets.financials.concentration import concentration_of
from jarvis_assets.financials.currencies import bare_dollar, reporting_currency
from jarvis_assets.financials.dated import DatedTable, joined
from jarvis_assets.financials.filing import calendar_of, filing_of
from jarvis_assets.financials.guidance import guidance_of
from jarvis_assets.financials.measures import measures_of
from jarvis_assets.financials.one_offs import one_offs_of
from jarvis_assets.financials.per_share import in_cents, share_counts
from jarvis_assets.financials.plausibility import diluted_as_basic, per_share_checked, returns_checked
from jarvis_assets.financials.quarterly import printed_quarters
from jarvis_assets.financials.reconciling import key_of, reconcile
from jarvis_assets.financials.records import Doubt, Figure, Filing, Financials, Unit
from jarvis_assets.financials.segments import segments_of
from jarvis_assets.financials.sheets import in_original, turned
from jarvis_assets.financials.statement_lines import statement_lines
from jarvis_assets.financials.statements import Setting, read_figures
from jarvis_assets.financials.units import settle_units, usual_power
from jarvis_assets.financials.wording import worded
from jarvis_assets.financials.xbrl import inline_figures

EXPECTED = ("revenue", "net_income", "operating_cash_flow", "total_assets", "eps_diluted")
"""The absence of any of these is explained."""


def financials_of(document: Document) -> Financials:
    is_sheet = document.format in SHEET_FORMATS
    named = reporting_currency(document)
    lines = lines_of(turned(document) if is_sheet else document, _names_a_metric if is_sheet else None)
    found = tables_of(lines, bare_dollar(named))
    calendar = calendar_of(document, found)
    filing = filing_of(document, calendar, named)
    doubts = [
        Doubt(file=filing.file, reason=worded("unread", locator=gap.locator, reason=gap.reason))
        for gap in document.gaps
    ]
    if calendar is None:
        return Financials(filings=(filing,), doubts=(*doubts, Doubt(file=filing.file, reason=worded("no_period"))))
    tables = joined([DatedTable(table, calendar) for table in found])
    readings = readings_of(tables)
    settle_units(readings, tables, document)
    filing = filing.model_copy(update={"currency": _usual_currency(readings, document, filing)})
    setting = Setting(filing, calendar, usual_power(readings), filing.currency)
    figures, disputed, believed = _checked_figures(document, tables, readings, setting)
    consolidated = [figure for figure in figures if figure.scope is Scope.CONSOLIDATED]
    return Financials(
        filings=(filing,),
        figures=(
            *consolidated,
            *printed_quarters(tables, consolidated, setting),
            *(concentration_of(document, setting) if consolidated else ()),
        ),
        parent_figures=tuple(figure for figure in figures if figure.scope is Scope.PARENT),
        segments=tuple(segments_of(tables, consolidated, setting)),
        one_offs=tuple(one_offs_of(tables, believed, setting)),
        lines=tuple(statement_lines(believed, setting)),
        measures=tuple(measures_of(document, tables, setting)),
        guidance=tuple(guidance_of(document, setting)),
        doubts=(*doubts, *disputed, *_absences(consolidated, disputed, readings, filing)),
    )


def _checked_figures(
    document: Document, tables: list[DatedTable], readings: list[Reading], setting: Setting
) -> tuple[list[Figure], list[Doubt], list[Reading]]:
    """The figures, the doubts, and the readings that were believed. A sheet's values may stand as typed."""
    is_sheet, filing = document.format in SHEET_FORMATS, setting.filing
    for reading in readings:
        if is_sheet and not reading.table.title:
            reading.standing, reading.table.power = Standing.SUMMARY, reading.table.power or 0
        scaled = reading.table.power is not None or reading.standing >= Standing.SUMMARY
        if scaled and (is_sheet or reading.table.currency or setting.currency):
            reading.figures = read_figures(reading, setting, every_metric=is_sheet and reading.statement is None)
    figures, disputed, believed = reconcile(readings, inline_figures(document, filing))
    figures = _with_revenue([in_original(figure, document) for figure in figures] if is_sheet else figures)
    figures, unsure = per_share_checked(figures, share_counts(tables), _cents(believed, filing))
    figures, misfits = returns_checked([*figures, *diluted_as_basic(figures, document)])
    return figures, [*disputed, *unsure, *misfits], believed


def _cents(readings: list[Reading], filing: Filing) -> dict[tuple[int | None, int], bool | None]:
    """Whether each row of earnings per share says that it is in cents. The mainland's are always in yuan."""
    return {
        (named.row.page.number, named.start): in_cents(named.row, reading.table)
        for reading in readings
        for metric, named in reading.rows.items()
        if metric.startswith("eps_") and (filing.language, filing.currency) != ("zh", "CNY")
    }


def _names_a_metric(caption: str) -> bool:
    return metric_named(caption) is not None


def _with_revenue(figures: list[Figure]) -> list[Figure]:
    """Brokers and insurers print only 营业总收入, which is then their revenue."""
    known = {(figure.scope, figure.period_start, figure.period_end) for figure in figures if figure.metric == "revenue"}
    totals = [figure for figure in figures if figure.metric == "total_operating_revenue"]
    if any(
        total.value != figure.value
        for total in totals
        for figure in figures
        if key_of(figure) == (total.scope, "revenue", *key_of(total)[2:])
    ):
        return figures
    lone = [total for total in totals if (total.scope, total.period_start, total.period_end) not in known]
    return figures + [total.model_copy(update={"metric": "revenue"}) for total in lone]


def _usual_currency(readings: list[Reading], document: Document, filing: Filing) -> str | None:
    named = Counter(
        reading.table.currency
        for reading in readings
        if reading.table.currency and reading.standing <= Standing.SUMMARY
        for _ in range(5 if reading.primary else 1)
    )
    if named:
        return named.most_common(1)[0][0]
    rows = " ".join(named.row.text for reading in readings[:20] for named in reading.rows.values())
    in_yuan = filing.language == "zh" and any("元" in page.text for page in document.pages)
    return currency_of(rows, bare_dollar(filing.currency)) or filing.currency or ("CNY" if in_yuan else None)


def _absences(figures: list[Figure], disputed: list[Doubt], readings: list[Reading], filing: Filing) -> list[Doubt]:
    if not figures and not readings:
        return [Doubt(file=filing.file, reason=worded("no_figures"))]
    accounted = {doubt.metric for doubt in disputed if doubt.period_end == filing.period_end}
    accounted |= {figure.metric for figure in figures if figure.period_end == filing.period_end}
    doubts = []
    for metric in EXPECTED:
        if metric not in accounted:
            reading = next(
                (reading for reading in readings if metric in reading.rows and reading.standing <= Standing.RECOGNIZED),
                None,
            )
            cause = _cause(reading, metric, filing) if reading else "not_found"
            page = reading.rows[metric].row.page.number if reading else None
            doubts.append(
                Doubt(file=filing.file, metric=metric, period_end=filing.period_end, page=page, reason=worded(cause))
            )
    return doubts


def _cause(reading: Reading, metric: str, filing: Filing) -> str:
    if reading.table.layout is None:
        return "no_columns"
    if not reading.cells(metric):
        return "blank_cell"
    if not reading.figures and reading.table.power is not None and not (reading.table.currency or filing.currency):
        return "no_currency"
    return "not_found" if any(figure.unit is Unit.MONEY for figure in reading.figures) else "no_unit"
