"""Every table and view of the warehouse."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from dbt_like_sql.loader import Name, Query, buildable, models
from jarvis_assets.core.ids import content_id
from jarvis_assets.store.fx.tables import FX
from jarvis_assets.store.research.tables import RESEARCH
from jarvis_assets.store.tables import DECISIONS, HISTORY, CaseTables
from jarvis_assets.store.tender.fills import FILLS
from jarvis_assets.store.tender.tables import ANSWERS, PROTESTS, TENDER
from jarvis_assets.store.verification import VERIFY
from resources.home.layout import Home
from resources.warehouse.store import Warehouse
from resources.warehouse.tables import Catalog, Table


def concepts_of(catalog: Catalog) -> dict[str, list[Name]]:
    concepts: dict[str, list[Name]] = {}
    for table in catalog.tables:
        concepts.setdefault(table.concept or table.name, []).append((table.schema, table.name))
    return concepts


@cache
def whole_catalog() -> Catalog:
    every_table = [table for tables in (TENDER, RESEARCH, FX, VERIFY) for table in tables.all()]
    every_table += [PROTESTS, ANSWERS, HISTORY]
    return replace(_catalog(every_table, list(models().values())), fills=FILLS)


@cache
def draft_catalog(tables: CaseTables) -> Catalog:
    """One workflow's tables, and the staging views that its gates read."""
    # stg_verdicts reads the second verdicts too, in every workflow.
    held = dict.fromkeys([*tables.all(), TENDER.enhanced_verdicts])
    return _catalog(held, [model for model in models().values() if model.folder == "staging"])


def open_warehouse(home: Home) -> Warehouse:
    return Warehouse(home, whole_catalog())


def _catalog(tables: Iterable[Table[Any]], queries: list[Query]) -> Catalog:
    def views() -> dict[str, str]:
        concepts = concepts_of(catalog)
        return {f"{model.folder}.{model.name}": model.sql(concepts) for model in buildable(queries, concepts)}

    catalog = Catalog((*tables, DECISIONS), views, content_id(*(query.template for query in queries)))
    return catalog
