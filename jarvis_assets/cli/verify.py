"""jarvis verify: each statement of a draft, checked against files."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jarvis_assets.cli.console import FILE, FOLDER, json_option, offline_option, print_json, say
from jarvis_assets.core.errors import InputError
from resources.home import Home

if TYPE_CHECKING:
    from jarvis_assets.documents.pages_records import PagedDocument
    from jarvis_assets.verification.records import Check
    from jarvis_assets.verification.report import DraftCheck

MOST_STATEMENTS = 20_000
_COLOURS = {"contradicted": "red", "outdated": "yellow", "supported": "green"}


@click.command()
@click.argument("draft", type=FILE)
@click.argument("more", metavar="--against FILE...", nargs=-1, type=FILE)
@click.option("--against", required=True, multiple=True, type=FILE, help="The files that the draft should agree with.")
@click.option("--out", type=FOLDER, help="Write the report here and, for a Word or PDF draft, a copy with comments.")
@click.option(
    "--strict", is_flag=True, help="Exit 1 if anything is contradicted or outdated, or a number unverifiable."
)
@click.option("--judge", is_flag=True, help="Send unverifiable prose, with passages, to the configured model.")
@offline_option
@json_option
def verify(
    draft: Path,
    more: tuple[Path, ...],
    against: tuple[Path, ...],
    out: Path | None,
    strict: bool,
    judge: bool,
    as_json: bool,
) -> None:
    """Check every statement and table cell of DRAFT (Markdown, text, Word or PDF) against the files."""
    result = _check(Home.current(), draft, list(dict.fromkeys((*against, *more))), judge)
    for gap in result.unread:
        say(f"Not read: {gap.file}, {gap.locator}: {gap.reason}")
    if out:
        _write(result, draft, out)
    if as_json:
        print_json(result.as_json())
    else:
        _print(result)
    if strict and not result.is_sound:
        raise SystemExit(1)


def _check(home: Home, draft: Path, files: Sequence[Path], judge: bool) -> "DraftCheck":
    from jarvis_assets.documents.reading import read_documents
    from jarvis_assets.verification.checking import check_statements
    from jarvis_assets.verification.drafts import statements_of
    from jarvis_assets.verification.evidence import read_evidence
    from jarvis_assets.verification.report import DraftCheck, Unread
    from resources.ocr import Ocr

    ocr = Ocr.load(home)
    # A draft is unpublished and changes with every run, so nothing of it is cached.
    document, *others = read_documents(draft, ocr=ocr)
    if others:
        raise InputError(f"{draft.name}: an archive holds several drafts; check them one at a time")
    placed = statements_of(document.pieces)
    if len(placed) > MOST_STATEMENTS:
        raise InputError(f"{draft.name}: more than {MOST_STATEMENTS:,} statements; check it in parts")
    evidence = read_evidence(files, ocr=ocr, cache=home.document_cache)
    checks = check_statements([each.statement for each in placed], evidence)
    if judge:
        checks = _judged(home, checks, evidence.documents)
    unread = [Unread(document.name, gap.locator, gap.reason) for gap in document.gaps if gap.material]
    unread += [Unread(source.name, gap.locator, gap.reason) for source in evidence.documents for gap in source.gaps]
    return DraftCheck(document, placed, [path.name for path in files], checks, unread)


def _judged(home: Home, checks: Sequence["Check"], documents: Sequence["PagedDocument"]) -> list["Check"]:
    from jarvis_assets.core.records import Source
    from jarvis_assets.retrieval.passages import passages_of
    from jarvis_assets.verification.judging import judge_prose
    from resources.models.client import Models
    from resources.models.records import Role

    models = Models.load(home)
    if not models.model_for(Role.REVIEWER):
        cause = "; ".join(models.lineup.left_out) or "set JARVIS_LLM_BASE_URL and JARVIS_LLM_MODEL"
        raise InputError(f"--judge needs a model: {cause}")
    say(f"Sending unverifiable sentences and passages to {', '.join(models.recipients(Role.REVIEWER))}")
    chunks = []
    for each in documents:
        source = Source(
            case_id="", source_id=each.digest, name=each.name, digest=each.digest, format=each.format, characters=0
        )
        chunks += passages_of("verify", source, each)
    judged, failures = judge_prose(checks, chunks, models)
    for failure in failures:
        say(f"Left unverifiable: {failure}")
    return judged


def _print(result: "DraftCheck") -> None:
    for check in result.checks:
        click.secho(f"{result.say(check.verdict)}  {check.locator}", fg=_COLOURS.get(check.verdict), bold=True)
        for line in (check.text, f"→ {check.reason}"):
            click.echo("  " + "".join(filter(str.isprintable, " ".join(line.split()))))
    click.echo(f"\n{result.summary}")


def _write(result: "DraftCheck", draft: Path, out: Path) -> None:
    from jarvis_assets.reporting.render import to_html, to_markdown
    from resources.files import write_whole

    report = result.as_report()
    contents = {
        "verify.json": json.dumps(result.as_json(), ensure_ascii=False, indent=2).encode(),
        "verify.md": to_markdown(report).encode(),
        "verify.html": to_html(report).encode(),
    }
    if result.document.format in ("docx", "pdf"):
        contents[f"{draft.stem}.checked.{result.document.format}"] = _commented(result, draft)
    if any((out / name).resolve() == draft.resolve() for name in contents):
        raise InputError(f"{draft}: the report would overwrite the draft; choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        write_whole(out / name, content)
        say(f"Wrote {out / name}")


def _commented(result: "DraftCheck", draft: Path) -> bytes:
    from jarvis_assets.documents.markup_docx import mark_docx
    from jarvis_assets.documents.markup_pdf import mark_pdf

    mark = mark_docx if result.document.format == "docx" else mark_pdf
    marked = mark(draft, result.marks(), when=datetime.now(UTC))
    if marked.unplaced:
        say(f"{len(marked.unplaced)} comments found no place in the draft; the report has them all.")
    return marked.content
