import pytest

from tests.servers.model import ModelServer
from tests.servers.search import SearchServer


@pytest.fixture
def model(monkeypatch):
    """Until a test scripts otherwise, it has nothing to add and nothing to object."""
    with ModelServer() as server:
        server.use(monkeypatch)
        server.script("SubjectProfile", {"kind": "company"})
        server.script("Proposals", {"insights": []})
        server.script("RedTeamReply", {"objections": [], "falsification_path": ""})
        server.script("Bearings", {"passages": []})
        server.script("EditorScores", dict.fromkeys(("logic", "professionalism", "originality", "usefulness"), 4))
        yield server


@pytest.fixture
def web(monkeypatch):
    with SearchServer() as server:
        server.use(monkeypatch)
        yield server
