"""Files become a tender case the same way, whichever way they came in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from resources.cases import Case, CaseRegister, Status, case_id_for, describe_files, readable_name
from resources.errors import ResourceError
from resources.home import Home
from resources.inbox import files_in
from resources.settings import Settings

WORKFLOW = "tender"
PARTITIONS = "tender_cases"


class InboxSettings(Settings):
    inbox_mode: Literal["fast", "enhanced"] = "fast"


def register_tender(
    home: Home, paths: Sequence[Path], options: Mapping[str, str] | None = None, previous: str | None = None
) -> Case:
    """The id follows from the content, so a changed file is a new case and the earlier review stays."""
    found = [file for path in paths for file in files_in(path)]
    if not found:
        raise ResourceError(f"{paths[0]}: the folder holds no files")
    files = describe_files(found)
    first = paths[0].resolve()
    title = readable_name(first.name if first.is_dir() else paths[0].stem)
    case_id = case_id_for(title, *sorted(f"{file.name}/{file.digest}" for file in files))
    return CaseRegister(home).register(WORKFLOW, case_id, title, files, options, previous)


def register_refused(home: Home, path: Path, reason: str) -> Case:
    """A drop that could not even be copied in still shows as a failed case."""
    cases, title = CaseRegister(home), readable_name(path.stem)
    case = cases.register(WORKFLOW, case_id_for(title, reason), title)
    return cases.update(case, status=Status.FAILED, error=reason)
