"""The entry point. A command's module is imported only when it runs, so that --help answers at once."""

import atexit
import gc
import importlib
import os

import click

from jarvis_assets import __version__
from jarvis_assets.cli.console import set_encodings
from jarvis_assets.core.errors import InputError
from resources.errors import ResourceError

# Command -> the module that defines it under the same name, and its line in --help.
COMMANDS = {
    "demo": ("demo", "Run every workflow on the embedded samples"),
    "up": ("up", "Start the desk, the Dagster UI, the inboxes and the schedules"),
    "review": ("review", "Review tender files"),
    "add": ("review", "Register a tender case without running it"),
    "decide": ("decide", "Accept, dismiss or reopen a finding, or correct a fact"),
    "history": ("history", "Show who did what with a case"),
    "records": ("records", "Fill in a reviewed tender's two statutory records"),
    "approved": ("approved", "List, check and copy a tender's approved versions"),
    "challenge": ("challenge", "Answer a supplier's challenge to a tender"),
    "redraft": ("redraft", "Make and review the next draft from the accepted wording"),
    "link": ("linking", "Make a case the next draft of another"),
    "unlink": ("linking", "Part a case from its earlier draft"),
    "rules": ("rules", "List, show and test tender rules"),
    "law": ("law", "Import and search official legal texts"),
    "standards": ("standards", "List withdrawn standards, and import your own list"),
    "figures": ("figures", "Read financial figures from filings"),
    "search": ("search", "Find the passages that answer a question"),
    "verify": ("verify", "Check a draft's statements against files"),
    "research": ("research", "Research a company or an industry"),
    "memory": ("memory", "List and retire what research has learned"),
    "fx": ("fx", "Exchange rates, alerts and briefs"),
    "bot": ("bot", "Run the Telegram bot"),
    "worker": ("worker", "Review tenders as one of several workers"),
    "cases": ("cases", "List the cases"),
    "users": ("users", "Make and change an office's accounts"),
    "explain": ("explain", "Trace a verdict to its evidence"),
    "sql": ("sql", "Run a read-only query on the warehouse"),
    "forget": ("forget", "Erase a case"),
    "backup": ("backup", "Save the home to one file"),
    "restore": ("backup", "Bring a backup back"),
    "doctor": ("doctor", "Check the set-up"),
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f"jarvis_assets.cli.{COMMANDS[cmd_name][0]}"), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (InputError, ResourceError) as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error


@click.group(cls=LazyGroup)
@click.version_option(__version__)
def jarvis() -> None:
    """Tender review, company research and FX briefs, each traced to its evidence."""


def main() -> None:
    set_encodings()
    # Importing Dagster makes millions of objects that never die; looking through them costs a fifth of a review.
    gc.set_threshold(200_000, 20, 20)
    # NumPy only measures pictures here, and its idle threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would look through every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    atexit.register(gc.freeze)
    jarvis(prog_name="jarvis")
