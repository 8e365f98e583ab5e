"""Model and search keys. A saved key is never sent to the browser, nor to any address but the one it was given for."""

import os

from pydantic import AnyHttpUrl, ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from jarvis_assets.desk.visits import ADMINISTRATORS, Visit, route
from resources.errors import ResourceError
from resources.home.settings import Settings, saved_settings
from resources.home.settings_file import save_settings
from resources.models.lineup import ModelSettings, load_lineup, presets
from resources.net.probes import run_probes

BASE_URL, MODEL, MODEL_KEY = "JARVIS_LLM_BASE_URL", "JARVIS_LLM_MODEL", "JARVIS_LLM_API_KEY"
GROUPS = {
    "model": (BASE_URL, MODEL, MODEL_KEY),
    "search": ("JARVIS_EXA_API_KEY", "JARVIS_TAVILY_API_KEY", "JARVIS_SERPER_API_KEY", "JARVIS_SEC_CONTACT"),
}


def show(visit: Visit) -> Response:
    saved = saved_settings(visit.home)
    try:
        lineup, fault = load_lineup(visit.home, ModelSettings.load(visit.home)), None
        offline = Settings.load(visit.home).offline
    except ResourceError as error:
        lineup, fault, offline = None, visit.say.why(error), False
    return visit.page(
        "settings",
        groups={group: [_field(name, saved) for name in names] for group, names in GROUPS.items()},
        providers={name: preset["base_url"] for name, preset in presets().items()},
        lineup=lineup,
        fault=fault,
        offline=offline,
        has_models_file=(visit.home.root / "models.toml").exists(),
    )


def recipients(visit: Visit) -> list[str]:
    """Every model that may receive text. Faulty settings offer none here, and the settings page says why."""
    try:
        lineup = load_lineup(visit.home, ModelSettings.load(visit.home))
    except ResourceError:
        return []
    return list(dict.fromkeys(endpoint.label for endpoints in lineup.roles.values() for endpoint in endpoints))


def _field(name: str, saved: dict[str, str]) -> dict[str, object]:
    value = os.environ.get(name) or saved.get(name, "")
    shown = "" if _is_key(name) or _holds_secret(name, value) else value
    return {"name": name, "is_key": _is_key(name), "is_set": bool(value), "value": shown, "fixed": _is_fixed(name)}


def save(visit: Visit, group: str) -> Response:
    """An empty key field keeps the key."""
    typed = {name: visit.typed(name) for name in _editable(visit, group) if not _is_fixed(name)}
    changes = {name: value for name, value in typed.items() if value or not _is_key(name)}
    changes |= {name: "" for name in visit.all_typed("remove") if typed.get(name) == ""}
    if group == "model":
        changes = _checked_model(visit, changes)
    save_settings(visit.home, changes)
    return visit.go(f"/settings?saved={group}#{group}")


def test(visit: Visit, group: str) -> Response:
    # An idle server does without the HTTP clients.
    from resources.models.probes import model_probes
    from resources.sources.probes import search_probes

    _editable(visit, group)
    outcomes = run_probes({"model": model_probes, "search": search_probes}[group](visit.home))
    return visit.page("key_tests", results={each.service: each.fault for each in outcomes})


def _checked_model(visit: Visit, changes: dict[str, str]) -> dict[str, str]:
    before = saved_settings(visit.home) | {name: value for name, value in os.environ.items() if value}
    after = before | changes
    if bool(after.get(MODEL)) != bool(after.get(BASE_URL) or after.get("JARVIS_LLM_PRESET")):
        raise HTTPException(400, visit.say("settings.both"))
    if address := changes.get(BASE_URL):
        try:
            AnyHttpUrl(address)
        except ValidationError:
            raise HTTPException(400, visit.say("settings.bad_address")) from None
        if _holds_secret(BASE_URL, address):
            raise HTTPException(400, visit.say("settings.bad_address"))
    if after.get(BASE_URL, "") == before.get(BASE_URL, ""):
        return changes
    if _is_fixed(MODEL_KEY) and before.get(BASE_URL):
        raise HTTPException(400, visit.say("settings.key_is_fixed"))
    return {MODEL_KEY: ""} | changes


def _editable(visit: Visit, group: str) -> tuple[str, ...]:
    if group not in GROUPS:
        raise HTTPException(404)
    return GROUPS[group]


def _is_key(name: str) -> bool:
    return name.endswith("_KEY")


def _is_fixed(name: str) -> bool:
    """The environment wins over the file, so saving such a setting would change nothing."""
    return bool(os.environ.get(name))


def _holds_secret(name: str, value: str) -> bool:
    return name == BASE_URL and ("@" in value or "?" in value)


ROUTES = [
    route("/settings", show, roles=ADMINISTRATORS),
    route("/settings/{group}", save, "POST", ADMINISTRATORS),
    route("/settings/{group}/test", test, "POST", ADMINISTRATORS),
]
