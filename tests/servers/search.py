"""A scripted web search that speaks Exa's protocol on loopback."""

from tests.servers.loopback import LoopbackServer, Response


def page(url, text, published="2025-03-01", title="A fictional article"):
    """Without text, the result is only a link, which Jarvis then fetches."""
    return {
        "id": url,
        "url": url,
        "title": title,
        "text": text,
        "publishedDate": published and f"{published}T00:00:00Z",
    }


class SearchServer(LoopbackServer):
    def __init__(self):
        super().__init__()
        self._results = {}
        self.route("/search", self._search)

    def finds(self, words, *pages):
        """Every query that holds these words gets these results."""
        self._results[words] = pages

    def use(self, monkeypatch):
        monkeypatch.setenv("JARVIS_EXA_URL", self.url)
        monkeypatch.setenv("JARVIS_EXA_API_KEY", "example-key")
        monkeypatch.setenv("JARVIS_ALLOW_LOOPBACK_LINKS", "1")
        monkeypatch.setenv("JARVIS_HTTP_BACKOFF_SECONDS", "0")

    @property
    def queries(self):
        return [request.json()["query"] for request in self.calls("/search")]

    def _search(self, request):
        query = request.json()["query"]
        return Response(
            {"results": [each for words, pages in self._results.items() if words in query for each in pages]}
        )
