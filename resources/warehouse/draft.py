"""A scratch warehouse that holds one case while its graph runs.

The real warehouse is opened twice: to check the case out, and to replace it in one transaction. So a killed run
leaves the earlier review whole, and runs on all cores, or on other machines, hardly wait for each other.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol

import duckdb

from resources.warehouse.database import literal, memory_connection
from resources.warehouse.migrations import create_tables, create_views, prepare
from resources.warehouse.store import Store, Warehouse
from resources.warehouse.tables import Catalog, RowType, Table


class Writer(Protocol):
    """Moves cases between the real warehouse and database `memory` of a connection."""

    def check_out(self, connection: duckdb.DuckDBPyConnection, tables: list[str], case_ids: list[str]) -> None: ...

    def check_in(self, connection: duckdb.DuckDBPyConnection, tables: list[str], case_id: str) -> None: ...


@dataclass(frozen=True)
class LocalWriter:
    warehouse: Warehouse

    def check_out(self, connection: duckdb.DuckDBPyConnection, tables: list[str], case_ids: list[str]) -> None:
        with self._attached(connection):
            copy_cases(connection, "warehouse", "memory", tables, case_ids)

    def check_in(self, connection: duckdb.DuckDBPyConnection, tables: list[str], case_id: str) -> None:
        with self._attached(connection):
            copy_cases(connection, "memory", "warehouse", tables, [case_id])

    @contextmanager
    def _attached(self, connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
        with self.warehouse.file.attached(connection):
            connection.execute("use warehouse")
            prepare(connection, self.warehouse.catalog, self.warehouse.file.database)
            yield


def copy_cases(
    connection: duckdb.DuckDBPyConnection, origin: str, target: str, tables: Sequence[str], case_ids: Sequence[str]
) -> None:
    """Replaces the cases' rows in one transaction."""
    chosen = f"case_id in ({', '.join(map(literal, case_ids))})"
    connection.begin()
    # Most tables hold nothing of a new case, and one query that says so is cheaper than a statement for each.
    names = [f"{database}.{table}" for database in (origin, target) for table in tables]
    asked = " union all ".join(f"(select {literal(name)} from {name} where {chosen} limit 1)" for name in names)
    holding = {name for (name,) in connection.execute(asked).fetchall()} if names else set()
    for table in tables:
        if f"{target}.{table}" in holding:
            connection.execute(f"delete from {target}.{table} where {chosen}")
        if f"{origin}.{table}" in holding:
            connection.execute(f"insert into {target}.{table} by name select * from {origin}.{table} where {chosen}")
    connection.commit()


class Draft(Store):
    def __init__(self, catalog: Catalog, writer: Writer, case_ids: list[str], *, as_stored: bool = False) -> None:
        """The first id is the case to work on; the others are only read.

        With `as_stored`, rows read back as they would from the warehouse, which drops a decimal's trailing zeros.
        """
        self.catalog = catalog
        self._writer = writer
        self._as_stored = as_stored
        self._case_id = case_ids[0]
        self._changed: list[str] = []
        self._writes: Counter[str] = Counter()
        self._written: dict[tuple[str, str], list[Any]] = {}
        self._in_hand: dict[tuple[str, str], list[Any]] = {}
        self._connection = memory_connection()
        create_tables(self._connection, catalog)
        create_views(self._connection, catalog)
        writer.check_out(self._connection, [str(table) for table in catalog.tables], case_ids)

    def connect(self) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
        return nullcontext(self._connection)

    def replace(self, table: Table[RowType], case_id: str, rows: Sequence[RowType]) -> None:
        # The IO manager stores what an asset returns, even if the asset has stored and committed it already.
        if self._written.get((str(table), case_id)) == list(rows):
            return
        super().replace(table, case_id, rows)
        self._written[str(table), case_id] = list(rows)
        self._changed.append(str(table))
        self._writes[str(table)] += 1
        self._in_hand[str(table), case_id] = super().read(table, case_id) if self._as_stored else list(rows)

    def read(self, table: Table[RowType], case_id: str) -> list[RowType]:
        """Nobody else writes to a draft, so rows are converted once."""
        if (str(table), case_id) not in self._in_hand:
            self._in_hand[str(table), case_id] = super().read(table, case_id)
        return list(self._in_hand[str(table), case_id])

    def revision(self, tables: Iterable[str]) -> int:
        """Rises whenever one of them is written."""
        return sum(self._writes[table] for table in tables)

    def commit(self, only: Table[Any] | None = None) -> None:
        tables = sorted({table for table in self._changed if only is None or table == str(only)})
        self._changed.clear()
        if tables:
            self._writer.check_in(self._connection, tables, self._case_id)

    def close(self) -> None:
        self._connection.close()
