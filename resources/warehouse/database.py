"""The DuckDB file behind its lock. One process has it open at a time, briefly."""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
from dagster_duckdb import DuckDBResource
from filelock import FileLock, Timeout

from resources.errors import ResourceError
from resources.home.files import move, patiently, remove
from resources.home.held import is_open
from resources.wording.messages import Message

LONGEST_WAIT_SECONDS = 600
CONNECTION_CONFIG = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "threads": "1",
    # Trying every method on each column is most of the cost of storing a case, and the file comes out no smaller.
    "force_compression": "dictionary",
}
# Files stay readable by DuckDB 1.x clients. Small row groups, since each write recompresses a table's last one.
FILE_OPTIONS = "storage_version 'v1.0.0', row_group_size 2048"
_idle: deque[duckdb.DuckDBPyConnection] = deque(maxlen=1)


def literal(text: object) -> str:
    """For the few statements that take no parameters."""
    return "'{}'".format(str(text).replace("'", "''"))


def memory_connection() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(":memory:", config=dict(CONNECTION_CONFIG))
    # The machine's own zone is kept for the views that count by day.
    connection.execute("set variable local_zone = current_setting('TimeZone'); set TimeZone = 'UTC'")
    # Where DuckDB takes the process for a notebook, it would draw a slow query's progress on standard output.
    connection.execute("set enable_progress_bar = false")
    return connection


@contextmanager
def _lent_connection() -> Iterator[duckdb.DuckDBPyConnection]:
    """Starting DuckDB costs more than most queries, so an engine with nothing attached is kept for the next one."""
    try:
        connection = _idle.pop()
    except IndexError:
        connection = memory_connection()
    with ExitStack() as closing:
        yield closing.enter_context(connection)
        # An engine that was shut off from files cannot be opened to them again.
        if connection.execute("select current_setting('enable_external_access')").fetchall()[0][0]:
            closing.pop_all()
            _idle.append(connection)


class LockedDuckDB(DuckDBResource):
    """Waits its turn on a sidecar lock, and lets go of the file whatever happens."""

    @contextmanager
    def get_connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with _lent_connection() as connection, self.attached(connection):
            connection.execute("use warehouse")
            yield connection

    @contextmanager
    def lock(self) -> Iterator[None]:
        try:
            with FileLock(f"{self.database}.lock", is_singleton=True, timeout=LONGEST_WAIT_SECONDS, poll_interval=0.01):
                yield
        except Timeout as error:
            raise ResourceError(Message("store.held", path=self.database)) from error

    @contextmanager
    def attached(self, connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
        """The file as database `warehouse` of an in-memory connection."""
        with self.lock():
            try:
                self._create(connection)
                attach = f"attach {literal(self.database)} as warehouse ({FILE_OPTIONS})"
                patiently(Path(self.database), lambda: connection.execute(attach), passes=self._is_being_read)
            except duckdb.IOException as error:
                # DuckDB's own message names the program and process that holds the file.
                advice = "If a notebook has it open, close that and give it a copy: jarvis sql --snapshot FILE"
                raise ResourceError(
                    Message("store.unopened", path=self.database, why=str(error), advice=advice)
                ) from error
            try:
                yield
                connection.execute("use memory; detach warehouse")
            except BaseException as error:
                connection.close()
                if isinstance(error, duckdb.IOException | duckdb.TransactionException | duckdb.FatalException):
                    raise ResourceError(Message("store.unwritten", path=self.database, why=str(error))) from error
                raise

    def _is_being_read(self, error: BaseException) -> bool:
        """On Windows even a program that only reads the file, such as a scanner, keeps DuckDB out."""
        return isinstance(error, duckdb.IOException) and is_open(Path(self.database))

    def _create(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Under another name first: a file cut short while its header is written would never open again."""
        if not Path(self.database).exists():
            partial = Path(f"{self.database}.partial")
            remove(partial)
            connection.execute(f"attach {literal(partial)} as created ({FILE_OPTIONS}); detach created")
            move(partial, Path(self.database))
