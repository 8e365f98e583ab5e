"""What research has learned, read from the warehouse."""

from jarvis_assets.defs.research.tables import RESEARCH
from jarvis_assets.research.memory import Card, reflect
from resources.home import Home
from resources.retired_cards import retired_cards
from resources.warehouse.store import Store


def known_cards(home: Home, store: Store) -> list[Card]:
    return reflect(store.select(RESEARCH.lessons, "kind != 'did'"), retired_cards(home))
