"""Assets as tables: a list of rows in, one partition replaced."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dagster as dg
from pydantic import BaseModel

from resources.warehouse.store import Store
from resources.warehouse.tables import Table

PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 80


class TableIOManager(dg.IOManager):
    """A partition is a case. An unpartitioned asset is appended to by its table's natural key."""

    def __init__(self, store: Store, on_stored: Callable[[str], None] = lambda name: None) -> None:
        self._store = store
        self._on_stored = on_stored

    def handle_output(self, context: dg.OutputContext, obj: list[BaseModel]) -> None:
        table = self._store.catalog.table(*context.asset_key.path)
        if context.has_asset_partitions:
            self._store.replace(table, context.asset_partition_key, obj)
            counts = {"dagster/partition_row_count": len(obj)}
        else:
            counts = {"new_rows": self._store.append(table, obj)}
        preview = markdown_table([row.model_dump(mode="json", exclude={"case_id"}) for row in obj[:PREVIEW_ROWS]])
        context.add_output_metadata({**counts, "preview": dg.MetadataValue.md(preview)})
        self._on_stored(table.name)

    def load_input(self, context: dg.InputContext) -> list[BaseModel]:
        table = self._store.catalog.table(*context.asset_key.path)
        if not context.has_asset_partitions:
            return self._store.select(table)
        return self._store.read(table, context.asset_partition_key)


def table_metadata(table: Table[Any]) -> dict[str, Any]:
    columns = [dg.TableColumn(name, kind) for name, kind in table.columns.items()]
    return {"dagster/table_name": str(table), "dagster/column_schema": dg.TableSchema(columns)}


def markdown_table(rows: Sequence[Mapping[str, object]]) -> str:
    if not rows:
        return "No rows."
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    """The UI renders Markdown and fetches its images, so documents' punctuation is escaped."""
    text = " ".join(("" if value is None else str(value)).split())
    shown = text[:PREVIEW_CHARACTERS] + "…" * (len(text) > PREVIEW_CHARACTERS)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", shown)
