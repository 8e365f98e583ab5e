"""A research case: its insight cards, its report, how it went and what it cost."""

from collections.abc import Sequence

from starlette.responses import Response

from jarvis_assets.actions.research_cases import new_case, queue_case, research_document
from jarvis_assets.core.records import Outcome
from jarvis_assets.desk.evidence import Cited
from jarvis_assets.desk.research_events import research_events
from jarvis_assets.desk.states import UNDER_WAY, State, States, stages_of
from jarvis_assets.desk.uploads import uploaded
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.desk.wording import LANGUAGES
from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.research.report.dossier import Card
from jarvis_assets.store.decisions import latest_decisions
from jarvis_assets.store.research.tables import RESEARCH
from resources.cases.register import Case, Status
from resources.cases.research_intake import PlanFiles
from resources.warehouse.store import Store

VIEWS = ("insights", "report", "work")


def begin(visit: Visit) -> Response:
    language = visit.typed("language") if visit.typed("language") in LANGUAGES else None
    with uploaded(visit, "files") as paths:
        case = new_case(
            visit.home,
            visit.typed("subject"),
            paths,
            as_of=visit.typed_date("as_of"),
            language=language,
            afresh=False,
            by=visit.person.login,
        )
    if States(visit.desk).of(case) not in (*UNDER_WAY, State.PLAN, State.DONE):
        queue_case(visit.home, case)
    return visit.go(address_of(case))


def start(visit: Visit, case: Case) -> None:
    """A failed case that has its plan goes on from where it stopped."""
    planned = PlanFiles(visit.home, case.case_id).draft.exists()
    queue_case(visit.home, case, approved=planned and case.status == Status.FAILED)


def show(visit: Visit, case: Case) -> Response:
    view, store = visit.asked("view") if visit.asked("view") in VIEWS else VIEWS[0], visit.warehouse
    with store.connect():
        cards = _cards(store, case.case_id)
        stored = store.read(RESEARCH.reports, case.case_id)[0]
        report = stored.model_copy(update={"blocks": tuple(_with_spans(block, cards) for block in stored.blocks)})
        cited = Cited.load(store, case, {card.insight.claim_id: card.all_citations for card in cards}, report)
        decisions = latest_decisions(store, case.case_id)
        usage = store.query("select * from marts.model_usage where case_id = ? order by all", [case.case_id])
    return visit.page(
        "research",
        case=case,
        views=VIEWS,
        view=view,
        cards=cards,
        report=report,
        cited=cited,
        decisions=decisions,
        usage=usage,
        gaps=research_document(visit.home, case.case_id)["gaps"],
        stages=stages_of(case, State.DONE),
        events=research_events(visit, case, State.DONE) if view == "work" else {},
    )


def _with_spans(block: Block, cards: Sequence[Card]) -> Block:
    """A report stored without spans names only the claim, whose objections cite other rows than its statement."""
    card = next((card for card in cards if card.insight.claim_id in block.claim_ids), None)
    if card is None or block.citations or not block.source_ids or block.kind == BlockKind.QUOTE:
        return block
    objections = (each.citations for each in card.challenges if block.text in each.objection)
    return block.model_copy(update={"citations": next(objections, card.insight.citations)})


def _cards(store: Store, case_id: str) -> list[Card]:
    """Those that hold come first, and the overturned last."""
    verdicts = {verdict.claim_id: verdict for verdict in store.read(RESEARCH.verdicts, case_id)}
    challenges, rounds = store.read(RESEARCH.falsification_records, case_id), store.read(RESEARCH.rounds, case_id)
    insights = store.read(RESEARCH.insights, case_id) + store.read(RESEARCH.followup_insights, case_id)
    cards = [Card.of(insight, verdicts[insight.claim_id], challenges, rounds) for insight in insights]
    return sorted(cards, key=lambda card: (not card.stands, list(Outcome).index(card.verdict.outcome)))


ROUTES = [route("/research", begin, "POST")]
