"""The embedded fictional company, researched through the real graph."""

from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path

from jarvis_assets.actions.research_cases import new_case
from jarvis_assets.actions.research_runs import research_case
from jarvis_assets.samples.company import SUBJECT, write_company_report
from resources.cases.publishing import EDITED
from resources.cases.register import Case
from resources.home.files import move, scratch_folder, unused_name, write_whole
from resources.home.layout import Home

AS_OF = date(2025, 6, 30)


def in_samples(home: Home, write: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """Puts what `write` makes among the home's samples. One that differs, as someone tried an edit, is set aside."""
    with scratch_folder() as scratch:
        contents = {home.folder("samples") / path.name: path.read_bytes() for path in write(scratch)}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            move(path, unused_name(path.with_name(EDITED + path.name)))
        if not path.exists():
            write_whole(path, content)
    return list(contents)


def research_sample(home: Home) -> Case:
    """With the planted gain, the report overturns "profit improved". Returns the case, done or failed."""
    reports = in_samples(home, lambda folder: [write_company_report(folder, one_off_gain=True)])
    return research_case(home, new_case(home, SUBJECT, reports, as_of=AS_OF).case_id)
