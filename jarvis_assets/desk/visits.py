"""One request as a page's function sees it. Those functions run in threads, never in the event loop."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from jarvis_assets import __version__
from jarvis_assets.core.dates import parse_date
from jarvis_assets.core.records import CELL_SEPARATOR, Actor
from jarvis_assets.desk.chores import Chores
from jarvis_assets.desk.file_names import formats_in_order, label_of
from jarvis_assets.desk.plots import plot_of
from jarvis_assets.desk.titles import titled
from jarvis_assets.desk.tries import Tries
from jarvis_assets.desk.wording import Wording
from jarvis_assets.reporting import layout
from jarvis_assets.store.catalog import open_warehouse
from jarvis_assets.store.history import actor_of
from jarvis_assets.store.tender.sign_offs import SignOff, sign_off_of
from resources.cases.publishing import released_by_name
from resources.cases.register import MOST_FILES, Case, CaseRegister
from resources.home.access_key import AccessKey
from resources.home.desk_settings import Access
from resources.home.layout import Home
from resources.people.accounts import Account, Accounts
from resources.people.audience import keeps, sees
from resources.people.person import SHARED, Person, Role, local_person
from resources.people.sessions import Sessions
from resources.warehouse.reading import only_cases
from resources.warehouse.store import Warehouse

LANGUAGE_COOKIE = "jarvis_language"
LARGEST_UPLOAD_BYTES = 500 * 1024 * 1024
ANYONE: Sequence[Role] = ()
ADMINISTRATORS = (Role.ADMINISTRATOR,)


@dataclass(frozen=True)
class Desk:
    home: Home
    access: Access
    key: AccessKey
    dagster_url: str
    chores: Chores = field(default_factory=Chores)
    tries: Tries = field(default_factory=Tries)

    @property
    def sessions(self) -> Sessions:
        return Sessions(self.home, self.key.start)


@dataclass
class Visit:
    request: Request
    form: FormData = field(default_factory=FormData)
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    """A page shows all that was done before this. Its forms send it back as `seen`."""

    @property
    def desk(self) -> Desk:
        return self.request.app.state.desk

    @property
    def home(self) -> Home:
        return self.desk.home

    @cached_property
    def accounts(self) -> dict[str, Account]:
        return Accounts(self.home).all()

    @property
    def server_mode(self) -> bool:
        return bool(self.accounts) or self.desk.access.password is not None

    @cached_property
    def account(self) -> Account | None:
        return self.desk.sessions.account(self.request, self.accounts)

    @cached_property
    def visitor(self) -> Person | None:
        """None for a stranger. With accounts the key admits only scripts, so that a browser acts under a name."""
        key, request = self.desk.key, self.request
        if self.account:
            return self.account.person
        if key.is_borne_by(request) if self.accounts else key.admits(request):
            return local_person(self.home)
        shares_password = self.desk.access.password and not self.accounts and self.desk.sessions.is_open(request)
        return SHARED if shares_password else None

    @property
    def person(self) -> Person:
        """Who is acting. The command line's is `local_person`."""
        if self.visitor is None:
            raise HTTPException(401, self.say("error.signed_out"))
        return self.visitor

    def has_role(self, role: str) -> bool:
        return self.visitor is not None and role in self.visitor.roles

    def keeps(self, case: Case) -> bool:
        return keeps(self.person, case)

    def sign_off(self, case: Case) -> SignOff:
        return sign_off_of(self.warehouse, self.cases, case)

    def name_of(self, login: str) -> str:
        return self.accounts[login].name if login in self.accounts else login

    @property
    def dagster_url(self) -> str | None:
        """For an administrator at this machine. A cookie goes only to the host name that set it."""
        host = self.request.url.hostname
        if not self.has_role(Role.ADMINISTRATOR) or (self.server_mode and host not in ("127.0.0.1", "localhost")):
            return None
        return self.desk.dagster_url.replace("127.0.0.1", "localhost") if host == "localhost" else self.desk.dagster_url

    @property
    def actor(self) -> Actor:
        return actor_of(self.person)

    @property
    def seen(self) -> datetime | None:
        """When the page that sent the form was made."""
        try:
            return datetime.fromisoformat(self.typed("seen")).astimezone(UTC) if self.typed("seen") else None
        except (ValueError, OverflowError) as error:
            raise HTTPException(400, self.say("decide.gone")) from error

    def visible_cases(self, workflow: str | None = None) -> list[Case]:
        """Newest first. Every list, search and count starts from these."""
        seen = [case for case in self.cases.all(workflow) if sees(self.person, case)]
        return titled(self.home, seen, self.say.language)

    @property
    def cases(self) -> CaseRegister:
        return CaseRegister(self.home)

    @cached_property
    def warehouse(self) -> Warehouse:
        return open_warehouse(self.home)

    def visible_rows(self) -> AbstractContextManager[object]:
        """Within it the warehouse holds only this person's cases, for figures that are summed over cases."""
        if not self.person.has_account:
            return self.warehouse.connect()
        return only_cases(self.warehouse, [case.case_id for case in self.visible_cases()])

    @cached_property
    def say(self) -> Wording:
        chosen = self.request.cookies.get(LANGUAGE_COOKIE)
        return Wording.preferred(chosen, self.request.headers.get("accept-language", ""))

    @property
    def by_script(self) -> bool:
        """The desk's script sends forms itself, so that a mistake shows beside what was typed."""
        return "x-desk" in self.request.headers

    @property
    def here(self) -> str:
        """The address to come back to."""
        path, query = quote(self.request.scope["path"]), self.request.scope["query_string"].decode("latin-1")
        return path + (f"?{query}" if query else "") if self.request.method == "GET" else "/"

    def secret(self, name: str) -> str:
        """A password, with its spaces."""
        return given if isinstance(given := self.form.get(name), str) else ""

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def asked_number(self, name: str, otherwise: int = 0) -> int:
        given = self.asked(name)
        return int(given) if given.isdecimal() and len(given) < 10 else otherwise

    def typed(self, name: str) -> str:
        return next(iter(self.all_typed(name)), "")

    def all_typed(self, name: str) -> list[str]:
        return [value.strip() for value in self.form.getlist(name) if isinstance(value, str)]

    def typed_date(self, name: str) -> date | None:
        return parse_date(self.typed(name)) if self.typed(name) else None

    def case(self, case_id: str, workflow: str | None = None) -> Case:
        """Another's case is answered exactly as one that does not exist."""
        case = self.cases.lookup(case_id, workflow)
        if case is None or not sees(self.person, case):
            raise HTTPException(404, self.say("case.unknown"))
        return titled(self.home, [case], self.say.language)[0]

    def exports(self, case: Case) -> dict[PurePosixPath, Path]:
        """The released files, by their names within the case's report folder."""
        return {PurePosixPath(name): path for name, path in released_by_name(self.home, case).items()}

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        text = _TEMPLATES.get_template(f"{template}.html").render(visit=self, say=self.say, **values)
        return HTMLResponse(text.encode("utf-8", "replace"), status)

    def failure(self, status: int, message: str) -> Response:
        if self.by_script:
            return PlainTextResponse(message.encode("utf-8", "replace"), status)
        came_from = urlsplit(self.request.headers.get("referer", ""))
        back = came_from._replace(scheme="", netloc="").geturl() if came_from.netloc == self.request.url.netloc else ""
        return self.page("failure", status, missing=status == 404, message=message, back=back and own_address(back))

    def go(self, address: str) -> Response:
        return JSONResponse({"go": address}) if self.by_script else RedirectResponse(address, 303)


def route(
    path: str,
    answer: Callable[..., Response],
    method: str = "GET",
    roles: Sequence[Role] | None = None,
    *,
    workflow: str | None = None,
) -> Route:
    """A `{case_id}` in the path must be of a case that the person sees, and of the `workflow` if one is named. The page
    gets it as `case`. A post takes a reviewer, unless `roles` says who.
    """
    if roles is None:
        roles = ANYONE if method == "GET" else (Role.REVIEWER,)

    def checked(visit: Visit) -> Response:
        given = dict(visit.request.path_params)
        if "case_id" in given:
            given["case"] = visit.case(given.pop("case_id"), workflow)
        if roles and not any(map(visit.has_role, roles)):
            raise HTTPException(403, visit.say(f"needs_role.{roles[0]}"))
        return answer(visit, **given)

    async def endpoint(request: Request) -> Response:
        async with request.form(max_files=MOST_FILES) as form:
            return await run_in_threadpool(checked, Visit(request, form))

    return Route(path, endpoint, methods=[method])


def address_of(case: Case) -> str:
    return f"/cases/{quote(case.case_id)}"


def own_address(given: str) -> str:
    """Where to return to, if that is a page of the desk."""
    is_own = given.startswith("/") and not given.startswith("//") and "\\" not in given and given.isprintable()
    return given if is_own else "/"


def _local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _without_empty_cells(text: str) -> str:
    return CELL_SEPARATOR.join(filter(None, text.split(CELL_SEPARATOR)))


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "printable": layout.printable,
    "local": _local_time,
    "percent": _percent,
    "address": address_of,
    "label": label_of,
    "formats_in_order": formats_in_order,
    "without_empty_cells": _without_empty_cells,
}
_TEMPLATES.globals |= {
    "layout": layout,
    "plot_of": plot_of,
    "version": __version__,
    "largest_upload": LARGEST_UPLOAD_BYTES,
}
