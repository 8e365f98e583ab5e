"""The SQL models as assets. They are views, so materializing one only reports on it."""

import dagster as dg

from dbt_like_sql.loader import Query, buildable, models
from jarvis_assets.defs.workflow import ledger
from jarvis_assets.store.catalog import concepts_of, whole_catalog
from jarvis_assets.store.tables import DECISIONS
from resources.warehouse.io_manager import PREVIEW_ROWS, markdown_table
from resources.warehouse.store import Warehouse


def _asset(model: Query) -> dg.AssetsDefinition:
    concepts = concepts_of(whole_catalog())
    view = f"{model.folder}.{model.name}"

    @dg.asset(
        key=[model.folder, model.name],
        deps=[dg.AssetKey(parent) for parent in model.parents(concepts)],
        description=f"{model.description}\n\n```sql\n{model.sql(concepts)}```",
        group_name=model.folder,
        kinds={"duckdb", "sql"},
        metadata={"dagster/table_name": view},
    )
    def report_on_view(warehouse: dg.ResourceParam[Warehouse]) -> dg.MaterializeResult:
        with warehouse.connect():
            columns = warehouse.query(f"describe {view}")
            (counted,) = warehouse.query(f"select count(*) as n from {view}")
            preview = warehouse.query(f"select * from {view} limit {PREVIEW_ROWS}")
        schema = dg.TableSchema([dg.TableColumn(column["column_name"], column["column_type"]) for column in columns])
        return dg.MaterializeResult(
            metadata={
                "dagster/row_count": counted["n"],
                "dagster/column_schema": schema,
                "preview": dg.MetadataValue.md(markdown_table(preview)),
            }
        )

    return report_on_view


def sql_definitions() -> dg.Definitions:
    decisions = ledger(DECISIONS, "What people accepted, dismissed or corrected. No run replaces it.", DECISIONS.schema)
    return dg.Definitions(assets=[decisions, *map(_asset, buildable(models().values(), concepts_of(whole_catalog())))])
