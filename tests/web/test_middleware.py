import pytest
from starlette.testclient import TestClient

from samehand import SamehandError
from samehand.web.middleware import SecurityMiddleware
from samehand.web.server import token_for

QUESTION = {"questioned": "One short text.", "known": ["And another one."]}
TOKEN = "an-invented-token-for-tests"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example", "Origin": "http://127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@127.0.0.1"}, 403),
        ({"Host": "[bad"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_this_computers_own_page_and_plain_clients_are_served(server, headers, status):
    response = server.client.post("/api/compare", json=QUESTION, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers
    assert response.headers["cache-control"] == "no-store"


def test_it_binds_to_loopback_unless_told_otherwise(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_any_other_address_gets_a_token():
    assert [token_for(host, None) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    tokens = {token_for(host, None) for host in ("0.0.0.0", "::", "", "192.0.2.1", "other.example")}
    assert len(tokens) == 5
    assert all(len(token) >= 32 for token in tokens)
    with pytest.raises(SamehandError, match="too short"):
        token_for("0.0.0.0", "secret")


def test_with_a_token_nothing_but_the_page_is_served_without_it(serving):
    with serving(SAMEHAND_TOKEN=TOKEN) as guarded:

        def status(**headers):
            return guarded.client.post("/api/compare", json=QUESTION, headers=headers).status_code

        assert guarded.link.endswith(f"#token={TOKEN}")
        assert [status(), status(Authorization="Bearer wrong"), status(Authorization=b"Bearer \xe9")] == [
            401
        ] * 3
        assert status(Authorization=f"Bearer {TOKEN}", Host="lab.example") == 200
        assert status(Authorization=f"Bearer {TOKEN}", Origin="http://other.example") == 403
        assert [guarded.client.get(path).status_code for path in ("/", "/api/jobs/1")] == [200, 401]


def test_a_crash_is_logged_without_its_message(caplog):
    async def crashing(scope, receive, send):
        raise KeyError(scope["path"])

    response = TestClient(SecurityMiddleware(crashing, None), base_url="http://localhost").get("/zebrawood")
    assert response.status_code == 500
    assert "KeyError" in caplog.text
    assert "zebrawood" not in response.text + "".join(
        r.message for r in caplog.records if r.name == "samehand"
    )


def test_a_port_in_use_is_reported_in_words(server, run):
    refused = run("serve", "--port", server.url.rsplit(":", 1)[1], timeout=60)
    assert refused.returncode == 1
    assert "Choose another --port" in refused.stderr
    assert "Traceback" not in refused.stderr
