"""Figures as a workbook: a sheet for each company's history, the peers, and every value with its source."""

from collections.abc import Sequence

from jarvis_assets.core.records import Record
from jarvis_assets.financials.grids import Grid, Value, guided_unit, history, name_of, peers, title_of
from jarvis_assets.financials.records import Figure, Financials, Guidance, OneOff, Ratio, Segment, Unit
from jarvis_assets.financials.wording import label
from jarvis_assets.reporting.workbook import Cell, Sheet, to_xlsx

_WHEN = ("company", "period_start", "period_end")
_LISTINGS = {
    "figures": (*_WHEN, "metric", "value", "unit", "file", "page", "line", "checks", "earlier", "ocr"),
    "ratios": (*_WHEN, "metric", "value", "unit", "formula", "inputs"),
    "segments": (*_WHEN, "axis", "name", "revenue", "operating_profit", "gross_margin", "unit", "file", "page"),
    "one_offs": (*_WHEN, "name", "value", "unit", "file", "page"),
    "measures": (*_WHEN, "name", "value", "unit", "file", "page", "line"),
    "guidance": (*_WHEN, "name", "low", "high", "unit", "file", "page", "line"),
    "doubts": ("file", "metric", "period_end", "page", "reason"),
}


def to_workbook(financials: Financials, ratios: Sequence[Ratio], language: str) -> bytes:
    values: list[Value] = [*financials.figures, *ratios]
    companies = list(dict.fromkeys(value.company for value in values))
    sheets = [_grid_sheet(company, history(company, values), language) for company in companies]
    if len(companies) > 1:
        sheets.append(_grid_sheet(label("peers", language), peers(values), language, by_company=True))
    for name, columns in _LISTINGS.items():
        items = ratios if name == "ratios" else getattr(financials, name)
        if items or name == "figures":
            rows = [[_cell(item, column, language) for column in columns] for item in items]
            sheets.append(Sheet(label(name, language), [label(column, language) for column in columns], rows))
    return to_xlsx(sheets)


def unit_of(value: Value) -> str:
    return (
        "%" if value.unit is Unit.PERCENT else value.currency or ("" if value.unit is Unit.MONEY else value.unit.value)
    )


def _grid_sheet(name: str, grid: Grid, language: str, by_company: bool = False) -> Sheet:
    columns = [
        f"{span.company} {span.title(language)}" if by_company else span.title(language) for span in grid.columns
    ]
    rows: list[list[Cell]] = [
        [
            title_of(key, language),
            " / ".join(dict.fromkeys(unit_of(value) for value in row if value)),
            *(value.value if value else None for value in row),
        ]
        for key, row in grid.rows
    ]
    return Sheet(name, [label("metric", language), label("unit", language), *columns], rows)


def _cell(item: Record, column: str, language: str) -> Cell:
    match item, column:
        case Figure() | Ratio(), "metric":
            return title_of(name_of(item), language)
        case Figure() | Ratio(), "unit":
            return unit_of(item)
        case Guidance(), "unit":
            return guided_unit(item, language)
        case Segment() | OneOff(), "unit":
            return item.currency
        case Segment(), "gross_margin":
            return item.gross_margin_pct
        case Figure(), "line" if item.derived_from:
            return " - ".join(f"{term.value:f} ({term.name}, {term.file} p. {term.page})" for term in item.derived_from)
        case Figure(), "checks":
            return "; ".join(item.checks)
        case Figure(), "earlier":
            return "; ".join(f"{old.value:f}" for old in item.earlier)
        case Figure(), "ocr":
            return "OCR" if item.from_ocr else ""
        case Ratio(), "inputs":
            return "; ".join(f"{term.name} = {term.value:f}" for term in item.inputs)
    return str(getattr(item, column) or "") if column.startswith("period_") else getattr(item, column)
