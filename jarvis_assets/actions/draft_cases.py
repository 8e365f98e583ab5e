"""A draft check kept as a case, so that it can be listed, reopened and erased."""

from collections.abc import Sequence
from pathlib import Path

from jarvis_assets.core.errors import InputError
from resources.cases.register import Case, CaseRegister, case_id_for, describe_files
from resources.home.layout import Home
from resources.wording.messages import Message, about

WORKFLOW = "verify"


def register_draft(home: Home, draft: Path, against: Sequence[Path], by: str | None = None) -> Case:
    """The draft is the case's first file."""
    files = describe_files([draft, *against])
    if len(files) < 2:
        raise InputError(about(draft.name, Message("file.own_evidence")))
    case_id = case_id_for(draft.stem, WORKFLOW, *(f"{file.name}/{file.digest}" for file in files))
    return CaseRegister(home).register(WORKFLOW, case_id, draft.stem, files, by=by)


def check_draft_case(home: Home, case_id: str) -> None:
    """Leaves the case done, or failed with the reason."""
    from jarvis_assets.defs.platform import on_platform, run_case
    from jarvis_assets.defs.verification.checking import JOB, verify_definitions

    run_case(home, WORKFLOW, on_platform(verify_definitions()).resolve_job_def(JOB), case_id)
