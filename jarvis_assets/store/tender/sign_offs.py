"""Where a tender stands on its way to approval. All of it is read from the case's history."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.history import Event
from jarvis_assets.core.records import Record
from jarvis_assets.store.history import changes_since
from jarvis_assets.store.tables import HISTORY
from resources.cases.publishing import released_file
from resources.cases.register import Case, CaseRegister
from resources.home.layout import Home
from resources.warehouse.store import Store

SUBJECT = "sign-off"


class Step(StrEnum):
    SUBMITTED = "submitted"
    RECALLED = "recalled"
    CHECKED = "checked"
    RETURNED = "returned"
    APPROVED = "approved"
    REVOKED = "revoked"


class Stage(StrEnum):
    DRAFT = "draft"
    CHECKING = "checking"
    APPROVING = "approving"
    RETURNED = "returned"
    LAPSED = "lapsed"
    """Changed after it was submitted."""
    APPROVED = "approved"
    CHANGED = "changed"
    """Changed after it was approved."""


PENDING = (Stage.CHECKING, Stage.APPROVING)


class Details(Record):
    """What a step records beside who, when and the note."""

    content: str = ""
    """The digest of the review that the step was taken on."""
    checker: str = ""
    approver: str = ""
    version: int = 0
    files: dict[str, str] = {}  # noqa: RUF012
    """The digests of an approved version's files, by name."""


def details_of(event: Event) -> Details:
    return Details.model_validate_json(event.details)


@dataclass(frozen=True)
class Version:
    approval: Event
    revocation: Event | None

    @property
    def number(self) -> int:
        return details_of(self.approval).version

    @property
    def files(self) -> dict[str, str]:
        return details_of(self.approval).files


@dataclass(frozen=True)
class SignOff:
    steps: Sequence[Event] = ()
    is_changed: bool = False
    """Since the last step."""

    @property
    def stage(self) -> Stage:
        match self.steps[-1].kind if self.steps else Step.RECALLED:
            case Step.RECALLED:
                return Stage.DRAFT
            case Step.RETURNED | Step.REVOKED:
                return Stage.RETURNED
            case Step.APPROVED:
                return Stage.CHANGED if self.is_changed else Stage.APPROVED
            case _ if self.is_changed:
                return Stage.LAPSED
            case Step.SUBMITTED if self.asked.checker:
                return Stage.CHECKING
        return Stage.APPROVING

    def last(self, step: Step) -> Event | None:
        return next((event for event in reversed(self.steps) if event.kind == step), None)

    @property
    def asked(self) -> Details:
        """Whom the last submission named."""
        return details_of(submission) if (submission := self.last(Step.SUBMITTED)) else Details()

    @property
    def submitter(self) -> str:
        return account_of(self.last(Step.SUBMITTED))

    @property
    def awaited(self) -> str:
        """The login of the checker or approver who has it now."""
        return {Stage.CHECKING: self.asked.checker, Stage.APPROVING: self.asked.approver}.get(self.stage, "")

    @property
    def versions(self) -> list[Version]:
        revoked = {details_of(event).version: event for event in self.steps if event.kind == Step.REVOKED}
        approvals = (event for event in self.steps if event.kind == Step.APPROVED)
        return [Version(event, revoked.get(details_of(event).version)) for event in approvals]

    @property
    def in_force(self) -> Version | None:
        """The approved version, while the case is still as it was approved."""
        return self.versions[-1] if self.stage == Stage.APPROVED else None


def account_of(event: Event | None) -> str:
    return event.actor.account if event and event.actor else ""


def sign_off_of(store: Store, cases: CaseRegister, case: Case) -> SignOff:
    return sign_offs(store, cases, [case])[case.case_id]


def sign_offs(store: Store, register: CaseRegister, cases: Sequence[Case]) -> dict[str, SignOff]:
    with store.connect():
        where = "subject_id = ? and case_id in (select unnest(?::varchar[])) order by number"
        events = store.select(HISTORY, where, [SUBJECT, [case.case_id for case in cases]])
        steps = grouped(events, lambda event: event.case_id)
        return {case.case_id: _sign_off(store, register, case, steps[case.case_id]) for case in cases}


def _sign_off(store: Store, cases: CaseRegister, case: Case, steps: list[Event]) -> SignOff:
    if not steps:
        return SignOff()
    differs = content_digest(cases.home, case) != details_of(steps[-1]).content
    return SignOff(steps, differs or bool(changes_since(store, cases, case, steps[-1].happened_at)))


def content_digest(home: Home, case: Case) -> str:
    """Of all that the released review says. A run that comes to the same result leaves it as it was."""
    path = released_file(home, case.workflow, case.case_id, "review.json")
    try:
        return _digest(path, path.stat().st_mtime_ns) if case.has_result else ""
    except (FileNotFoundError, ValueError):
        return ""


@lru_cache(maxsize=10_000)
def _digest(path: Path, written_at: int) -> str:
    said = {name: value for name, value in json.loads(path.read_bytes()).items() if name != "manifest"}
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()
