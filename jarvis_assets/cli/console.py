"""Options and output that the commands share. Results go to standard output, all else to standard error."""

import json
import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import click

from jarvis_assets.core.errors import InputError


def _go_offline(_context: click.Context, _option: click.Parameter, offline: bool) -> None:
    if offline:
        os.environ["JARVIS_OFFLINE"] = "1"


class DateType(click.ParamType):
    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> object:
        from jarvis_assets.core.dates import parse_date

        try:
            return parse_date(str(value))
        except InputError as error:
            self.fail(str(error), param, ctx)


DATE = DateType()
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
offline_option = click.option(
    "--offline", is_flag=True, expose_value=False, callback=_go_offline, help="Make no call beyond this machine."
)


def say(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def steps_shown() -> Iterator[Callable[[str], None]]:
    """Names each step of a run as it starts, and again every ten seconds while it lasts."""
    steps: list[str] = []
    ended = threading.Event()

    def show(step: str) -> None:
        if not step.endswith("_gates"):
            steps.append(step.replace("_", " "))
            # Bad input fails in the first step, and a script then gets its one message alone.
            if len(steps) > 1 or sys.stderr.isatty():
                say(f"  {steps[-1]}")

    def keep_showing() -> None:
        for seconds in count(10, 10):
            if ended.wait(10):
                return
            if steps:
                say(f"  {steps[-1]} ({seconds} s)")

    threading.Thread(target=keep_showing, daemon=True).start()
    try:
        yield show
    finally:
        ended.set()


def print_json(document: object) -> None:
    click.echo(json.dumps(document, ensure_ascii=False, indent=2, default=str))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        click.echo("  ".join(padded).rstrip())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
