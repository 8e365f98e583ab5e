import gzip
import logging
import traceback

import pytest

from resources.net import http as http_module
from resources.net.addresses import is_loopback, is_public
from resources.net.http import Http, HttpSettings
from resources.net.retries import ServiceError
from tests.servers.loopback import LoopbackServer, Response


@pytest.fixture
def server():
    with LoopbackServer() as running:
        yield running


def client(max_bytes=10_000, **settings):
    return Http(
        "Example", HttpSettings(**{"offline": True, "http_backoff_seconds": 0, **settings}), max_bytes=max_bytes
    )


def redirect(url, status=302):
    return Response(status=status, headers={"Location": url})


def test_passing_failures_are_retried(server):
    url = server.route("/a", Response(status=429, headers={"Retry-After": "0"}), Response(drop=True), Response([1]))
    assert client().get(url, params={"q": "比亚迪&x=1"}).json() == [1]
    assert [request.query for request in server.requests] == [{"q": "比亚迪&x=1"}] * 3


@pytest.mark.parametrize(
    ("response", "calls"),
    [(Response(status=503), 3), (Response(status=401), 1), (Response(status=429, headers={"Retry-After": "600"}), 1)],
)
def test_retries_are_bounded_and_errors_hold_no_key(server, response, calls, caplog):
    caplog.set_level(logging.INFO)
    key = "k-123"
    with pytest.raises(ServiceError, match=f"Example.*HTTP {response.status}") as raised:
        client().get(server.route("/a", response), params={"api_key": key}, headers={"X-Key": key})
    assert len(server.requests) == calls
    assert key not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_a_services_own_words_are_shown_without_its_key_and_a_strangers_are_not(server):
    url = server.route("/a", Response({"message": "No credit for in-query or in-header"}, status=400))
    with pytest.raises(ServiceError, match=r"HTTP 400: “No credit for \[key\] or \[key\]”"):
        client().get(url, params={"api_key": "in-query"}, headers={"Authorization": "Bearer in-header"})
    with pytest.raises(ServiceError, match=r"HTTP 400$"):
        client(allow_loopback_links=True).fetch(url)


def test_retry_after_may_be_a_date():
    assert ServiceError("", status=429, retry_after="Wed, 21 Oct 2015 07:28:00 GMT").wait_seconds == 0
    assert not ServiceError("", status=429, retry_after="Wed, 21 Oct 2915 07:28:00 GMT").transient
    assert ServiceError("", status=429, retry_after="soon").transient


def test_a_silent_service_times_out(server):
    with pytest.raises(ServiceError, match="timed out"):
        client(http_timeout_seconds=0.05, http_attempts=1).get(server.route("/a", Response(delay=5)))


def test_size_is_capped_after_decompression(server):
    url = server.route("/a", Response(gzip.compress(b"0" * 20_000), headers={"Content-Encoding": "gzip"}))
    with pytest.raises(ServiceError, match="larger than"):
        client().get(url)
    assert len(client(max_bytes=20_000).get(url).content) == 20_000


def test_redirects_are_capped(server):
    with pytest.raises(ServiceError, match="redirects"):
        client().get(server.route("/a", redirect("/a")))


def test_a_key_follows_a_redirect_only_within_its_origin(server):
    with LoopbackServer() as other:
        server.route("/b", redirect(other.route("/c", Response("done"))))
        url = server.route("/a", redirect("/b", 307))
        reply = client(allow_loopback_links=True).post(url, json={"q": 1}, headers={"X-Key": "k"})
    assert (reply.content, reply.url) == (b"done", other.url + "/c")
    assert (server.calls("/b")[0].headers["X-Key"], server.calls("/b")[0].json()) == ("k", {"q": 1})
    assert (other.requests[0].headers["X-Key"], other.requests[0].body) == (None, b"")


def test_a_link_to_this_machine_is_fetched_only_when_allowed(server):
    url = server.route("/page", Response("text")).replace("127.0.0.1", "localhost")
    with pytest.raises(ServiceError, match="not a public address"):
        client().fetch(url)
    assert server.requests == []
    assert client(allow_loopback_links=True).fetch(url).content == b"text"
    assert server.requests[0].headers["Host"].startswith("localhost:")


def test_the_guard_applies_where_a_trusted_service_redirects(server):
    with LoopbackServer() as other, pytest.raises(ServiceError, match="not a public address"):
        client().get(server.route("/a", redirect(other.route("/b", Response("private")))))
    assert other.requests == []


def test_offline_refuses_whatever_is_not_this_machine(server, monkeypatch):
    monkeypatch.setattr(http_module, "is_loopback", lambda _: False)
    with pytest.raises(ServiceError, match="offline"):
        client().get(server.route("/a", Response("text")))
    assert server.requests == []


@pytest.mark.parametrize("url", ["", "not a url", "mailto:someone", "http://[broken"])
def test_a_malformed_link_gets_a_message(url):
    with pytest.raises(ServiceError):
        client().fetch(url)


def test_addresses_are_classified():
    private = ["10.0.0.1", "127.0.0.2", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1"]
    wrapped = ["::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "fd00::1", "fec0::1"]
    assert [address for address in private + wrapped if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34"]))
    assert all(map(is_loopback, ["LOCALHOST", "127.0.0.1", "::1"]))
    assert not any(map(is_loopback, ["localhost.example", "127.0.0.1.example"]))


def test_calls_to_one_service_are_spaced(monkeypatch):
    pauses = []
    monkeypatch.setattr(http_module.time, "monotonic", lambda: 100.0)
    monkeypatch.setattr(http_module.time, "sleep", pauses.append)
    for service in ("paced", "paced", "paced", "another"):
        http_module.wait_turn(service, per_second=2)
    assert pauses == [0, 0.5, 1, 0]
