"""jarvis up: starts the services and stops them on SIGINT or SIGTERM. It stays small, so it imports no Dagster."""

import os
import signal
import threading
import time
import uuid
import webbrowser
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import click
from filelock import FileLock, Timeout

from jarvis_assets.cli.console import offline_option, say
from resources.errors import ResourceError
from resources.home.access_key import AccessKey
from resources.home.desk_settings import UPGRADE_STEP, desk_access, desk_url
from resources.home.files import is_held, read_whole, remove, write_whole
from resources.home.layout import Home
from resources.messaging.telegram.settings import TelegramSettings
from resources.orchestration import local_servers
from resources.orchestration.scale_out import (
    CASES_QUEUE,
    HOME_QUEUE,
    WRITER_QUEUE,
    ScaleOut,
    instance_folder,
    require_extra,
)
from resources.orchestration.services import Service, require_free_port, start_service, stop_services
from resources.people.accounts import Accounts

PORT = click.IntRange(1, 65535)
ESSENTIAL = ("server", "writer", "servers")


@click.command()
@click.option("--port", type=PORT, default=3000, show_default=True, help="Port of the Dagster UI.")
@click.option("--desk-port", type=PORT, default=3001, show_default=True, help="Port of the desk.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Address of the desk. Any but loopback needs accounts (jarvis users). The Dagster UI stays on loopback.",
)
@click.option(
    "--workers",
    type=click.IntRange(0, 64),
    default=0,
    help="Start this many Celery workers too, with a throwaway Redis and Postgres unless yours are set.",
)
@click.option("--open", "opens", is_flag=True, help="Show the desk in the browser. If Jarvis runs already, only that.")
@offline_option
def up(port: int, desk_port: int, host: str, workers: int, opens: bool) -> None:
    """Start the desk, the Dagster UI, the inboxes and the schedules. Ctrl-C stops them all."""
    if port == desk_port:
        raise click.UsageError("--port and --desk-port must differ.")
    home = Home.current()
    if opens and open_running_desk(home):
        return
    if shared_password := desk_access(home, host).password is not None:
        say(UPGRADE_STEP)
    has_password = shared_password or bool(Accounts(home).all())
    key = AccessKey.of(home, start=uuid.uuid4().hex)
    dagster_url, desk = f"http://127.0.0.1:{port}", desk_url(host, desk_port)
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stopping.set())
    services: list[Service] = []
    with _only_one(home):
        keep_link(home, None)
        require_free_port(port, "--port")
        require_free_port(desk_port, "--desk-port", host)
        say("Starting...")
        try:
            if workers and not ScaleOut.load(home).enabled:
                _start_local_servers(home, services)
            modules = {"server": ["jarvis_assets.server", host, str(desk_port), str(port), key.start]}
            modules |= _optional_modules(home, workers)
            services.extend(_start(home, name, module) for name, module in modules.items())
            if _await_ready(services, stopping, desk):
                _announce(home, key, dagster_url, desk, has_password=has_password, opens=opens)
                for _ in _watch(services, stopping, 1):
                    pass
        finally:
            stop_services(services)
    say("Stopped.")


def _only_one(home: Home) -> FileLock:
    lock = FileLock(home.folder("locks") / "up")
    try:
        # Services of a killed `jarvis up` take a moment to follow it.
        lock.acquire(timeout=1)
    except Timeout:
        raise ResourceError(f"jarvis up is already running on {home.root}") from None
    return lock


def _optional_modules(home: Home, workers: int) -> dict[str, list[str]]:
    """Each service's name, and what follows `python -m`."""
    modules = {}
    if TelegramSettings.load(home).telegram_token:
        modules["bot"] = ["jarvis_assets", "bot"]
    if ScaleOut.load(home).enabled:
        # Two for the home queue, since a batch occupies one for as long as it lasts.
        queues = {"writer": WRITER_QUEUE, "home-1": HOME_QUEUE, "home-2": HOME_QUEUE}
        queues |= {f"worker-{number}": CASES_QUEUE for number in range(1, workers + 1)}
        modules |= {name: ["jarvis_assets.workers", queue] for name, queue in queues.items()}
    return modules


def _start(home: Home, name: str, module: list[str]) -> Service:
    folder = instance_folder(home)
    environment = {"DAGSTER_HOME": str(folder), "JARVIS_HOME": str(home.root)}
    return start_service(name, module, folder, home.folder("logs") / f"{name}.log", environment)


def _start_local_servers(home: Home, services: list[Service]) -> None:
    require_extra()
    urls = local_servers.new_urls()
    os.environ.update(urls)
    services.append(_start(home, "servers", ["resources.orchestration.local_servers"]))
    local_servers.wait_until_serving(urls)


def _watch(services: list[Service], stopping: threading.Event, pause_seconds: float) -> Iterator[None]:
    """Yields after each pause until told to stop, and raises if an essential service ends."""
    while not stopping.wait(pause_seconds):
        for service in [service for service in services if service.process.poll() is not None]:
            if service.name in ESSENTIAL:
                last_words = service.log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
                raise ResourceError(f"The {service.name} service stopped; see {service.log}\n{last_words}".strip())
            say(f"The {service.name} service stopped, and the rest go on; see {service.log}")
            services.remove(service)
        yield


def _await_ready(services: list[Service], stopping: threading.Event, desk: str) -> bool:
    for _ in _watch(services, stopping, 0.2):
        with suppress(OSError), closing(HTTPConnection(urlsplit(desk).netloc, timeout=5)) as connection:
            connection.request("GET", "/ready")
            if connection.getresponse().status == 200:
                return True
    return False


def _announce(home: Home, key: AccessKey, dagster_url: str, desk: str, *, has_password: bool, opens: bool) -> None:
    """With a password, the desk's address is for passing on. The key's cookie reaches only the host that set it."""
    opens_both = not has_password and desk.startswith("http://127.0.0.1:")
    keep_link(home, link := desk if has_password else key.link(desk))
    click.echo(f"Desk:           {link}")
    click.echo(f"Dagster UI:     {dagster_url if opens_both else key.link(dagster_url)}")
    click.echo(f"Tender inbox:   {home.folder('inbox', 'tenders')}")
    click.echo(f"Research inbox: {home.folder('inbox', 'research')}")
    click.echo(f"Reports:        {home.folder('reports')}")
    say("Ready. Ctrl-C stops everything.")
    if opens:
        # A browser that was not running yet may keep whoever started it waiting.
        threading.Thread(target=open_running_desk, args=(home,), daemon=True).start()


def keep_link(home: Home, link: str | None) -> None:
    """Where a second `jarvis up --open` finds it. None while the desk is not ready."""
    write_whole(_link_file(home), link.encode()) if link else remove(_link_file(home))


def open_running_desk(home: Home) -> bool:
    """Whether Jarvis runs on this home. If it is still starting, this waits."""
    while is_held(home.folder("locks") / "up"):
        if _link_file(home).exists():
            webbrowser.open(read_whole(_link_file(home)).decode())
            return True
        time.sleep(0.5)
    return False


def _link_file(home: Home) -> Path:
    return home.folder("locks") / "desk-link"
