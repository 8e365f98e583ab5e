"""Everything that Dagster loads: `dagster dev -m jarvis_assets.definitions`."""

import importlib
import importlib.util

from jarvis_assets.defs.platform import on_platform
from jarvis_assets.defs.sql_models import sql_definitions

_present = [name for name in ("tender", "research", "fx") if importlib.util.find_spec(f"jarvis_assets.defs.{name}")]
_present = [name for name in _present if importlib.util.find_spec(f"jarvis_assets.defs.{name}.jobs")]
defs = on_platform(
    sql_definitions(),
    *(
        getattr(importlib.import_module(f"jarvis_assets.defs.{name}.jobs"), f"{name}_definitions")()
        for name in _present
    ),
)
