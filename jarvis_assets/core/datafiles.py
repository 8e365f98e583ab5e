"""Shipped and user-written TOML files, validated on load."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import tomli  # Compiled, and so three times as fast as tomllib on the rule files.
from pydantic import BaseModel, ConfigDict, ValidationError

from jarvis_assets.core.errors import InputError
from resources.home.text import decode_text
from resources.wording.failures import invalid_file
from resources.wording.messages import Message


class DataFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


Schema = TypeVar("Schema", bound=BaseModel)


def load_shipped(path: Path, schema: type[Schema]) -> Schema:
    return _parse(path, path.read_text(encoding="utf-8"), schema)


def shipped(path: Path, schema: type[Schema]) -> Callable[[], Schema]:
    """Gives a shipped file's contents. It is read on the first call, so that importing costs nothing."""
    return cache(lambda: load_shipped(path, schema))


def load_users(path: Path, schema: type[Schema]) -> Schema:
    """A file that a person saved, in whatever encoding their editor chose."""
    return _parse(path, decode_text(path.read_bytes()), schema)


def _parse(path: Path, text: str, schema: type[Schema]) -> Schema:
    try:
        return schema.model_validate(tomli.loads(text))
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise InputError(Message("own_file.syntax", path=path, why=str(error))) from error
    except ValidationError as error:
        raise InputError(invalid_file(path, error)) from error
