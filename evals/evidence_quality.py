"""How often `jarvis search` finds the evidence page and `jarvis verify` gives the labelled verdict.

python -m evals.evidence_quality {search,verify} SET [--only PREFIX,...] [--without PREFIX,...]

SET holds files/, search.jsonl (file, kind, question, pages) and claims.jsonl (file, kind, text, true).
Prefixes select files by name. Misses are printed first, then the counts.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from click.testing import CliRunner

from jarvis_assets.cli.main import jarvis
from jarvis_assets.verification.records import Finding, worst

Label = dict[str, Any]


def answer(*arguments: object) -> Any:
    result = CliRunner().invoke(jarvis, [*map(str, arguments), "--json"], catch_exceptions=False)
    if result.exit_code:
        raise SystemExit(result.stderr)
    return json.loads(result.stdout)


def search_outcomes(file: Path, labels: list[Label]) -> Iterator[str]:
    for label in labels:
        pages = [passage["page"] for passage in answer("search", label["question"], file, "--top", 5)["passages"]]
        hit = not set(pages).isdisjoint(label["pages"])
        if not hit:
            print("missed", file.name, label["pages"], pages, label["question"][:120], sep="\t")
        yield f"{label['kind']} {'hit' if hit else 'missed'}"


def verify_outcomes(file: Path, labels: list[Label]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "draft.txt"
        draft.write_text("\n\n".join(label["text"] for label in labels), encoding="utf-8")
        claims = answer("verify", draft, "--against", file)["claims"]
    for label in labels:
        parts = [claim for claim in claims if claim["text"] in label["text"]]
        whole = [claim for claim in parts if claim["text"] == label["text"]]
        verdict = worst(Finding(claim["verdict"]) for claim in whole or parts)
        if verdict != (Finding.SUPPORTED if label["true"] else Finding.CONTRADICTED):
            print(verdict, label["true"], file.name, label["text"][:160], sep="\t")
        yield f"{label['kind']} {'true' if label['true'] else 'false'} {verdict}"


def main() -> None:
    tasks = {"search": ("search.jsonl", search_outcomes), "verify": ("claims.jsonl", verify_outcomes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("set", type=Path)
    parser.add_argument("--only", type=lambda text: tuple(text.split(",")), default=("",))
    parser.add_argument("--without", type=lambda text: tuple(text.split(",")), default=())
    arguments = parser.parse_args()
    listing, outcomes = tasks[arguments.task]
    labels = map(json.loads, (arguments.set / listing).read_text(encoding="utf-8").splitlines())
    counts: Counter[str] = Counter()
    for name, group in groupby(sorted(labels, key=lambda label: label["file"]), key=lambda label: label["file"]):
        if name.startswith(arguments.only) and not name.startswith(arguments.without):
            counts.update(outcomes(arguments.set / "files" / name, list(group)))
    print(json.dumps(dict(sorted(counts.items()))))


if __name__ == "__main__":
    main()
