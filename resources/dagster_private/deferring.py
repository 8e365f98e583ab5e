"""Imports that Dagster's storages make and a run never uses, put off until they are used."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

UNUSED_BY_RUNS = (
    # Loads every SQL dialect, Mako and Pygments, and serves only to create or migrate a storage.
    "alembic.command",
    "alembic.config",
    "alembic.runtime.environment",
    "alembic.runtime.migration",
    "alembic.script",
    # Loads structlog and Rich.
    "dagster._daemon.freshness",
)


class _Name:
    """Stands for a function or class, which Dagster calls but neither subclasses nor tests for."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return getattr(import_module(self._module), self._name)(*arguments, **named)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(getattr(import_module(self._module), self._name), attribute)


class _Module(ModuleType):
    def __getattr__(self, name: str) -> _Name:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Name(self.__name__, name)


@contextmanager
def deferring_unused() -> Iterator[None]:
    """Within this, `from module import name` gives a stand-in. Afterwards the modules import as usual."""
    stand_ins = {name: _Module(name) for name in UNUSED_BY_RUNS if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            del sys.modules[name]
