"""Profiles the subject and drafts the plan. The model that helps sees the subject's name, and never an upload."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from jarvis_assets.core.asking import Asker, ModelReply, brief, few, load_prompt
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.text import fold_width, plain
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.research.policy import matches, policy
from jarvis_assets.research.records import Dimension, Market, Plan, SubjectKind
from jarvis_assets.research.shelf import Item, names_match
from jarvis_assets.research.templates import DATA, GENERAL, Template, Topic, choose_template, mentions
from jarvis_assets.retrieval.terms import has_han
from resources.models.records import Role
from resources.sources.search.records import Listing

_MOST_ADDED = 3
_PROFILED_CHARACTERS = 250_000


@dataclass(frozen=True)
class Request:
    """What the user asked for. Whatever they left open is None."""

    case_id: str
    subject: str
    as_of: date
    language: str | None = None
    kind: SubjectKind | None = None
    market: Market | None = None
    peers: tuple[str, ...] = ()


class AddedDimension(ModelReply):
    key: Annotated[str, brief(30)]
    title: Annotated[str, brief(60)]
    query: Annotated[str, brief(100)]


class SubjectProfile(ModelReply):
    kind: SubjectKind
    market: Literal["a_share", "hong_kong", "us", "other", "private", "unknown"] = "unknown"
    ticker: Annotated[str, brief(10)] = ""
    template: Annotated[str, brief(30)] = GENERAL
    peers: Annotated[tuple[Annotated[str, brief(60)], ...], few(4)] = ()
    dimensions: Annotated[tuple[AddedDimension, ...], few(_MOST_ADDED)] = ()


class _Dimensions(DataFile):
    cues: dict[str, str]
    statements: dict[str, tuple[str, ...]]
    company: tuple[Topic, ...]
    private: tuple[Topic, ...]
    industry: tuple[Topic, ...]


def draft_plan(
    request: Request, uploads: Sequence[Item], templates: dict[str, Template], listing: Listing | None
) -> Plan:
    subject = request.subject
    text = "\n".join(item.text[:_PROFILED_CHARACTERS] for item in uploads[:3])
    chinese = has_han(subject) or (bool(uploads) and all(item.filing.language != "en" for item in uploads))
    is_filer = listing or any(item.is_filing and names_match(subject, item.filing) for item in uploads)
    sounds_like_industry = matches("industry", subject) and not is_filer
    kind = request.kind or (SubjectKind.INDUSTRY if sounds_like_industry else SubjectKind.COMPANY)
    market = Market(listing.market) if listing else _market_of(subject, uploads)
    plan = Plan(
        case_id=request.case_id,
        subject=subject,
        kind=kind,
        market=request.market or (market if kind == SubjectKind.COMPANY else Market.UNKNOWN),
        ticker=listing.code if listing else "",
        peers=request.peers,
        language=request.language or ("zh" if chinese else "en"),
        as_of=request.as_of,
        template=choose_template(templates, subject, text),
        dimensions=(),
        history_years=policy().history_years,
    )
    has_accounts = bool(listing) or any(item.is_filing for item in uploads)
    return plan.model_copy(update={"dimensions": standard_dimensions(plan, templates, has_accounts)})


def improve_plan(plan: Plan, request: Request, templates: dict[str, Template], asker: Asker, *, profiled: bool) -> Plan:
    """With `profiled`, filings or a registry have shown what the subject is, and the model cannot overrule them.

    Raises ModelFailure.
    """
    if not asker.model_for(Role.ANALYST):
        return plan
    question = load_prompt(DATA / "prompts" / "plan.toml").question(
        SubjectProfile,
        subject=plan.subject,
        as_of=plan.as_of,
        language=plan.language,
        templates=list(templates),
        dimensions_already_planned=[dimension.title for dimension in plan.dimensions],
    )
    answer = asker.ask(question)
    profile = answer.value
    peers = tuple(" ".join(peer.split()) for peer in profile.peers if 0 < len(peer.strip()) <= 60)
    changes: dict[str, object] = {
        "made_by": answer.model,
        "peers": plan.peers or peers[: policy().collection.most_peers],
    }
    if not profiled:
        changes |= {
            "kind": request.kind or profile.kind,
            "market": request.market or Market(profile.market),
            "ticker": profile.ticker if re.fullmatch(r"[A-Za-z0-9.-]{1,10}", profile.ticker) else "",
            "template": profile.template if profile.template in templates else plan.template,
        }
    plan = plan.model_copy(update=changes)
    standard = standard_dimensions(plan, templates, profiled or bool(plan.ticker))
    added = {each.key: each for each in map(_sound, profile.dimensions) if each}
    fresh = [each for key, each in added.items() if all(key != known.key for known in standard)]
    return plan.model_copy(update={"dimensions": (*standard, *fresh[:_MOST_ADDED])})


def standard_dimensions(plan: Plan, templates: dict[str, Template], has_accounts: bool) -> tuple[Dimension, ...]:
    known = _dimensions()
    if plan.kind == SubjectKind.INDUSTRY:
        topics = known.industry
    else:
        topics = known.company if has_accounts or plan.market not in (Market.PRIVATE, Market.UNKNOWN) else known.private
    by_key = {topic.key: topic for topic in (*topics, *templates[plan.template].dimensions)}
    return tuple(
        Dimension(key=key, title=t.title[plan.language], query=t.query[plan.language]) for key, t in by_key.items()
    )


def standard_keys(template: Template) -> set[str]:
    known = _dimensions()
    return {topic.key for topic in (*known.company, *known.private, *known.industry, *template.dimensions)}


def dropped_keys(plan: Plan, template: Template) -> set[str]:
    """The standard questions that a person took out of the plan."""
    known = _dimensions()
    usual = (*(known.industry if plan.kind == SubjectKind.INDUSTRY else known.company), *template.dimensions)
    return {each.key for each in usual} - {each.key for each in plan.dimensions} if plan.made_by == "user" else set()


def statements_for(dimension: Dimension) -> tuple[str, ...]:
    """The financial statements that a question needs: by its key or, for an added one, by the figures it names."""
    named = (catalogue().metrics[metric].statement for metric in metrics_named(dimension))
    return _dimensions().statements.get(dimension.key) or tuple(dict.fromkeys(named))


def metrics_named(dimension: Dimension) -> list[str]:
    """The longest name wins, so that "cost of sales" does not also ask for sales. A ratio asks for its parts."""
    asked = f"{dimension.title} | {dimension.query}".lower()
    known = catalogue()
    spellings = [(name.lower(), [key]) for key, metric in known.metrics.items() for name in metric.names if name]
    spellings += [(name.lower(), ratio.inputs) for ratio in known.ratios.values() for name in (ratio.en, ratio.zh)]
    found: list[str] = []
    for name, keys in sorted(spellings, key=lambda each: -len(each[0])):
        if name in asked and mentions(asked, name):
            found += (key for key in keys if key in known.metrics)
            asked = asked.replace(name, "|")
    return list(dict.fromkeys(found))


def words_for(dimension: Dimension) -> str:
    """What to look for within the case."""
    return f"{dimension.query} {_dimensions().cues.get(dimension.key, '')}"


_dimensions = shipped(DATA / "dimensions.toml", _Dimensions)


def _market_of(subject: str, uploads: Sequence[Item]) -> Market:
    code = fold_width(subject).lower()
    if re.fullmatch(r"\d{6}(?:\.\w\w)?", code):
        return Market.A_SHARE
    if re.fullmatch(r"\d{1,5}\.hk|\d{5}", code):
        return Market.HONG_KONG
    opening = "\n".join(item.text[:12_000] for item in uploads if item.is_filing)
    if any(item.document.format == "facts" for item in uploads):
        return Market.US
    return next((m for m in (Market.A_SHARE, Market.HONG_KONG, Market.US) if matches(m.value, opening)), Market.UNKNOWN)


def _sound(added: AddedDimension) -> Dimension | None:
    """A dimension's title is printed without a source, so it may ask something but state no number."""
    title, query = " ".join(added.title.split()), " ".join(added.query.split())
    if not plain(title) or not plain(query) or len(title) > 60 or len(query) > 100 or re.search(r"\d", title):
        return None
    return Dimension(key=added.key, title=title, query=query) if re.fullmatch(r"[a-z_]{2,30}", added.key) else None
