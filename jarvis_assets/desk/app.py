"""The application: the `ROUTES` of every module in pages/, behind the guard."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from jarvis_assets.desk import pages
from jarvis_assets.desk.failures import failure
from jarvis_assets.desk.guard import Guard
from jarvis_assets.desk.pages import tender
from jarvis_assets.desk.visits import LARGEST_UPLOAD_BYTES, Desk
from resources.errors import ExpectedError
from resources.home.access_key import AccessKey
from resources.home.desk_settings import Access
from resources.home.layout import Home
from resources.people.accounts import Accounts

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(home: Home, access: Access, key: AccessKey, dagster_url: str) -> Starlette:
    desk = Desk(home, access, key, dagster_url)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await run_in_threadpool(tender.warm_up, home)
        yield
        desk.chores.close()

    # On Windows these come from the registry, where an editor may have made .js text/plain, which no browser runs.
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    static = Mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    compression = [Middleware(GZipMiddleware, compresslevel=1)] if access.password or Accounts(home).all() else []
    modules = (import_module(f"{pages.__name__}.{each.name}") for each in iter_modules(pages.__path__))
    app = Starlette(
        routes=[static, *(route for module in modules for route in module.ROUTES)],
        middleware=[Middleware(Guard), *compression, Middleware(RequestBodyLimitMiddleware, LARGEST_UPLOAD_BYTES)],
        exception_handlers=dict.fromkeys((HTTPException, ExpectedError, OSError, Exception), failure),
        lifespan=lifespan,
    )
    app.state.desk = desk
    return app
