"""A person's own query: one `select`, with no way to write or to reach other files."""

import threading
from typing import Any

import duckdb

from resources.errors import ResourceError
from resources.warehouse.store import Warehouse

LONGEST_SECONDS = 60
MOST_ROWS = 100_000


def read_only_query(warehouse: Warehouse, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    with warehouse.connect() as connection:
        # Every writer waits while this runs.
        timer = threading.Timer(LONGEST_SECONDS, connection.interrupt)
        timer.start()
        try:
            if [statement.type for statement in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                raise ResourceError("The query must be one SELECT, DESCRIBE or SHOW statement: jarvis sql only reads")
            connection.execute("set enable_external_access = false")
            result = connection.execute(sql)
            rows = result.fetchmany(MOST_ROWS + 1)
        except duckdb.InterruptException as error:
            raise ResourceError(f"The query took over {LONGEST_SECONDS} seconds; use --snapshot FILE") from error
        except duckdb.Error as error:
            raise ResourceError(f"The query failed: {error}") from error
        finally:
            timer.cancel()
        if len(rows) > MOST_ROWS:
            raise ResourceError(f"The query gives over {MOST_ROWS:,} rows; add a LIMIT, or use --snapshot FILE")
        return [column[0] for column in result.description], rows
