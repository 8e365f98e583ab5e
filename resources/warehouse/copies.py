"""Fresh copies of the warehouse: for notebooks, for backups, and to drop the bytes of deleted rows."""

from pathlib import Path

from resources.errors import ResourceError
from resources.warehouse.database import FILE_OPTIONS, literal
from resources.warehouse.store import Warehouse


def snapshot(warehouse: Warehouse, target: Path) -> None:
    """Through DuckDB: opening the live file by other means drops DuckDB's own lock on it."""
    if target.resolve() == Path(warehouse.file.database).resolve():
        raise ResourceError(f"{target}: that is the warehouse itself; name another file")
    _copy(warehouse, target).replace(target)


def rewrite(warehouse: Warehouse) -> None:
    """Deleted text stays in a DuckDB file through every checkpoint and vacuum; only a new file is free of it."""
    live = Path(warehouse.file.database)
    with warehouse.file.lock():
        _copy(warehouse, live).replace(live)


def _copy(warehouse: Warehouse, target: Path) -> Path:
    partial = target.with_name(f"{target.name}.partial")
    for leftover in (partial, partial.with_name(f"{partial.name}.wal")):
        leftover.unlink(missing_ok=True)
    with warehouse.connect() as connection:
        connection.execute(f"attach {literal(partial)} as copied ({FILE_OPTIONS})")
        connection.execute("copy from database warehouse to copied; detach copied")
    return partial
