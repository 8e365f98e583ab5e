"""Whether a tender has the same findings and facts in whatever format it was saved.

python -m evals.tender_formats COPIES DOCX...

LibreOffice saves each file in the other formats, into the folder COPIES, where they are kept for the next run.
"""

import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.tender.chain import judge_tender
from jarvis_assets.tender.library import Library, load_library
from resources.office import office_program

FILTERS = {"pdf": "pdf", "doc": "doc", "rtf": "rtf", "odt": "odt", "html": "html", "txt": "txt:Text (encoded):UTF8"}


def save_copies(files: list[Path], folder: Path) -> None:
    if not (program := office_program()):
        raise SystemExit("LibreOffice is not installed")
    with tempfile.TemporaryDirectory() as profile:
        for suffix, name in FILTERS.items():
            if missing := [str(file) for file in files if not (folder / f"{file.stem}.{suffix}").exists()]:
                options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--outdir", str(folder)]
                subprocess.run([program, "--convert-to", name, *options, *missing], check=True, capture_output=True)


def read_as(path: Path, library: Library, cache: Path) -> dict[str, Counter[str]]:
    """Each finding as its rule and verdict, and each fact as its name and value, white space aside."""
    (document,) = read_documents(path, cache=cache)
    source, chunks = source_of("tender", "formats", document), chunks_of("tender", "formats", document)
    judged = judge_tender([source], chunks, library, today=datetime.now(UTC).date())
    return {
        "findings": Counter(f"{point.rule_id}:{verdict.outcome}" for point, verdict in judged.findings()),
        "facts": Counter({f"{fact.name}:{''.join(fact.display.split())}" for fact in judged.tender.facts}),
    }


def main(folder: Path, files: list[Path]) -> None:
    save_copies(files, folder)
    library, tallies = load_library(), defaultdict[str, Counter[str]](Counter)
    for file in files:
        original = read_as(file, library, folder / "cache")
        for suffix in FILTERS:
            for kind, copy in read_as(folder / f"{file.stem}.{suffix}", library, folder / "cache").items():
                lost, added = original[kind] - copy, copy - original[kind]
                tally = tallies[f"{kind} in {suffix}"]
                tally.update(files=1, alike=not (lost or added), of=original[kind].total(), lost=lost.total())
                tally.update(added=added.total(), formal=sum(added[key] for key in added if key.endswith(":upheld")))
                if lost or added:
                    print(f"{file.stem}.{suffix}\tlost {list(lost.elements())}\tadded {list(added.elements())}")
    for name, tally in sorted(tallies.items()):
        print(name, dict(tally))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
