"""Takes a supplier's letter into a case, and records what the officer says about it."""

import shutil
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

from jarvis_assets.actions.papers import papers_folder
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import Actor
from jarvis_assets.documents.evidence import source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.store.catalog import open_warehouse
from jarvis_assets.store.history import append_event
from jarvis_assets.store.tender.tables import ANSWERS, PROTESTS
from jarvis_assets.tender.protests.handling import Handling
from jarvis_assets.tender.protests.letters import read_letter
from jarvis_assets.tender.protests.records import Answer, Particulars, Protest
from jarvis_assets.tender.review import Review
from resources.cases.register import Case, CaseRegister
from resources.home.files import digest_of_file, remove
from resources.home.held import require_closed
from resources.home.layout import Home
from resources.models.ocr import Ocr
from resources.warehouse.store import Store
from resources.wording.messages import Message

LONGEST_TEXT = 5000


def protests_of(store: Store, case_id: str) -> list[Protest]:
    return sorted(store.read(PROTESTS, case_id), key=lambda protest: protest.number)


def numbered_protest(store: Store, case_id: str, number: int) -> Protest:
    if found := store.select(PROTESTS, "case_id = ? and number = ?", [case_id, number]):
        return found[0]
    raise InputError(Message("letter.unknown", case=case_id, number=number))


def handling_of(store: Store, review: Review, protest: Protest) -> Handling:
    answers = store.select(ANSWERS, "case_id = ? and protest = ?", [protest.case_id, protest.number])
    return Handling(review, protest, sorted(answers, key=lambda answer: answer.decided_at))


def take_letter(home: Home, case: Case, path: Path, by: Actor | None = None) -> Protest:
    """The same file again is the same letter. Its text is not cached, so that erasing the case erases it."""
    store, digest = open_warehouse(home), digest_of_file(path)
    if digest in {file.digest for file in case.files}:
        raise InputError(Message("letter.is_tender", name=path.name))
    with CaseRegister(home).alone(case.workflow, case.case_id):
        CaseRegister(home).get(case.case_id, case.workflow)
        stored = protests_of(store, case.case_id)
        if known := next((protest for protest in stored if protest.digest == digest), None):
            return known
        protest = _read(home, case, path, digest, max((each.number for each in stored), default=0) + 1)
        _letter_folder(home, case, protest).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, _letter_folder(home, case, protest) / path.name)
        with store.transaction():
            _note(store, protest, "letter_taken", by)
            store.append(PROTESTS, [protest])
    return protest


def _read(home: Home, case: Case, path: Path, digest: str, number: int) -> Protest:
    documents = read_documents(path, ocr=Ocr.load(home))
    pieces = [piece for document in documents for piece in document.pieces]
    gaps = [gap for each in documents for gap in source_of(case.workflow, case.case_id, each).gaps if gap.material]
    if not pieces:
        raise InputError(Message("letter.unread", name=path.name, reason=gaps[0].reason if gaps else ""))
    return Protest(
        case_id=case.case_id,
        number=number,
        file=path.name,
        digest=digest,
        letter=read_letter(path.name, pieces),
        gaps=tuple(gaps),
        from_ocr=any(piece.from_ocr for piece in pieces),
    )


def give_particulars(
    store: Store, protest: Protest, given: Mapping[str, object], by: Actor | None = None, seen: datetime | None = None
) -> Protest:
    """Those that are not named stay as they were."""
    new = Particulars.model_validate(protest.particulars.model_dump() | dict(given))
    _require_order(new.posted_on, new.received_on, "before_posted")
    _require_order(new.obtained_on, new.received_on, "before_obtained")
    _require_order(new.received_on, new.published_on, "before_received")
    _require_short(new.supplier, new.replier)
    changed = [f"{name}={value or ''}" for name, value in new if value != getattr(protest.particulars, name)]
    protest = protest.model_copy(update={"particulars": new})
    if changed:
        with store.transaction():
            _note(store, protest, "particulars_given", by, "\n".join(changed), seen)
            store.append(PROTESTS, [protest], overwrite=True)
    return protest


def record_answer(store: Store, answer: Answer, by: Actor | None = None, seen: datetime | None = None) -> None:
    _require_short(answer.reason, answer.basis, *(change.wording for change in answer.changes))
    with store.transaction():
        event = append_event(
            store,
            answer.case_id,
            "answered",
            by,
            subject_id=f"letter/{answer.protest}/{answer.complaint}",
            subject=f"{answer.protest}.{answer.complaint}",
            value=answer.response,
            note=answer.reason,
            seen=seen,
        )
        store.append(ANSWERS, [answer.model_copy(update={"decided_at": event.happened_at, "decided_by": event.actor})])


def remove_letter(home: Home, case: Case, protest: Protest, by: Actor | None = None) -> None:
    """With its answers, and the drafts that the case keeps. The history still tells of them."""
    kept = [_letter_folder(home, case, protest), *papers_folder(home, case).glob(f"*challenge-{protest.number}[-.]*")]
    require_closed(*kept)
    store = open_warehouse(home)
    with store.transaction() as connection:
        _note(store, protest, "letter_removed", by)
        connection.execute(f"delete from {PROTESTS} where case_id = ? and number = ?", [case.case_id, protest.number])
        connection.execute(f"delete from {ANSWERS} where case_id = ? and protest = ?", [case.case_id, protest.number])
    for path in kept:
        remove(path)


def _note(
    store: Store, protest: Protest, kind: str, by: Actor | None, value: str = "", seen: datetime | None = None
) -> None:
    number = str(protest.number)
    append_event(
        store, protest.case_id, kind, by, subject_id=f"letter/{number}", subject=number, value=value, seen=seen
    )


def _letter_folder(home: Home, case: Case, protest: Protest) -> Path:
    return home.case_folder(case.workflow, case.case_id) / "letters" / str(protest.number)


def _require_order(first: date | None, second: date | None, fault: str) -> None:
    if first and second and first > second:
        raise InputError(Message(f"letter.{fault}", first=first, second=second))


def _require_short(*texts: str | None) -> None:
    if (longest := max(len(text or "") for text in texts)) > LONGEST_TEXT:
        raise InputError(Message("typed.long_text", length=longest, most=LONGEST_TEXT))
