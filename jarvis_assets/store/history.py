"""A case's history. Events are only ever added; they go when the case is erased."""

from datetime import UTC, datetime
from typing import Any

from jarvis_assets.core.history import Event, Overtaken, sealed
from jarvis_assets.core.records import Actor
from jarvis_assets.store.tables import HISTORY
from resources.cases.register import Case, CaseRegister
from resources.home.layout import Home
from resources.people.person import Person, local_person
from resources.warehouse.store import Store

_BEFORE_ACCOUNTS = """
with subjects as (
    select claim_id as subject_id, statement from staging.stg_claims where case_id = $case
    union select note_id, title from tender.notes where case_id = $case
)
select
    case_id, 0 as number, ruling as kind, decided_at as happened_at, note, true as alters,
    if(ruling = 'corrected', subject_key, subject_id) as subject_id,
    coalesce(statement, rules.title, subject_key) as subject, concat_ws(' → ', was, value) as value
from people.decisions left join subjects using (subject_id)
-- A later reading may have given the finding another id.
left join (select rule_id, title from tender.rule_results where case_id = $case) as rules
    on rules.rule_id = split_part(subject_key, ':', 1)
where case_id = $case and decided_by is null
union all by name
select
    case_id, 0 as number, 'answered' as kind, decided_at as happened_at, reason as note, false as alters,
    concat('letter/', protest, '/', complaint) as subject_id, concat(protest, '.', complaint) as subject,
    response as value
from tender.protest_answers
where case_id = $case and decided_by is null
order by happened_at
"""


def actor_of(person: Person) -> Actor:
    return Actor(name=person.name, account=person.login or "")


def computer_user() -> Actor:
    """Who acts at the command line."""
    return actor_of(local_person(Home.current()))


def append_event(
    store: Store, case_id: str, kind: str, actor: Actor | None = None, *, seen: datetime | None = None, **fields: Any
) -> Event:
    """Call it in the `store.transaction()` that makes the change, so that neither is stored without the other.

    `fields` are those of `Event`. With `seen`, the moment at which the person's page was made, it raises Overtaken if
    the subject has a later event.
    """
    with store.transaction():
        require_not_overtaken(store, case_id, fields.get("subject_id", ""), seen)
        events = store.select(HISTORY, "case_id = ? order by number desc limit 1", [case_id])
        number, actor = events[-1].number + 1 if events else 1, actor or computer_user()
        event = Event(case_id=case_id, number=number, kind=kind, happened_at=datetime.now(UTC), actor=actor, **fields)
        event = sealed(event, events[-1] if events else None)
        store.append(HISTORY, [event])
        return event


def require_not_overtaken(store: Store, case_id: str, subject_id: str, seen: datetime | None) -> None:
    where = "case_id = ? and subject_id = ? and happened_at > ? order by number desc limit 1"
    if seen and (later := store.select(HISTORY, where, [case_id, subject_id, seen])):
        raise Overtaken(later[0])


def history_of(store: Store, case_id: str) -> list[Event]:
    """Oldest first, beginning with the decisions that were stored before there was a history."""
    with store.connect():
        earlier = HISTORY.from_values(store.query(_BEFORE_ACCOUNTS, {"case": case_id}))
        return earlier + store.select(HISTORY, "case_id = ? order by number", [case_id])


def changes_since(store: Store, cases: CaseRegister, case: Case, moment: datetime) -> list[Event]:
    """What has altered the case's reports since then. A decision on an earlier draft counts, since it carries over."""
    where = "list_contains(?, case_id) and alters and happened_at > ? order by happened_at"
    return store.select(HISTORY, where, [cases.drafts(case), moment])
