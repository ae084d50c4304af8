import asyncio

import httpx2
import pytest
from fastapi.testclient import TestClient

from isoline.errors import BadValueError
from isoline.service import limits
from isoline.service.app import create_app
from isoline.service.settings import Settings

TOKEN = "a-token-for-tests-only"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 201),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_the_services_own_page_and_plain_programs_are_served(client, home, headers, status):
    # A form on any site can post plain text.
    response = client.post("/tables?name=a", content="a,b\n1,2\n", headers={"Content-Type": "text/plain", **headers})
    assert (response.status_code, len(list(home.glob("service/tables/*")))) == (status, status == 201)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(BadValueError, match="ISOLINE_TOKEN"):
        Settings(host)
    with pytest.raises(BadValueError, match="16"):
        Settings(host, "short")
    assert TOKEN not in repr(Settings(host, TOKEN))


def test_with_a_token_every_route_needs_it():
    client = TestClient(create_app(Settings(token=TOKEN)), base_url="http://works.example")
    routes = [(verb, path) for path, verbs in client.get("/openapi.json").json()["paths"].items() for verb in verbs]
    assert len(routes) > 20
    assert {client.request(verb, path).status_code for verb, path in routes} == {401}
    for wrong in (f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer ", "Bearer é".encode()):
        assert client.get("/api/models", headers={"Authorization": wrong}).status_code == 401
    assert client.get("/api/models", params={"token": TOKEN}).status_code == 401
    right = {"Authorization": f"Bearer {TOKEN}"}
    assert client.get("/api/models", headers=right).status_code == 200
    assert client.get("/api/models", headers={**right, "Origin": "http://other.example"}).status_code == 403


def test_the_page_may_load_only_its_own_files(client):
    page = client.get("http://localhost/")
    policy = dict(part.split(" ", 1) for part in page.headers["content-security-policy"].split("; "))
    assert (page.status_code, policy["default-src"], policy["script-src"]) == (200, "'none'", "'self'")
    assert {client.get(f"http://localhost/{path}").status_code for path in ("docs", "page/%2e%2e/app.py")} == {404}


@pytest.mark.parametrize(("path", "limit"), [("tables?name=a", "UPLOAD_BYTES"), ("conversations", "BODY_BYTES")])
@pytest.mark.parametrize(("headers", "chunks_read"), [({"Content-Length": "100000"}, 0), ({}, 3)])
def test_a_large_body_is_refused_before_it_is_read(app, monkeypatch, path, limit, headers, chunks_read):
    monkeypatch.setattr(limits, limit, 2500)
    read = []

    async def chunks():
        for number in range(100):
            read.append(number)
            yield b" " * 1000

    async def post():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            return await client.post(f"http://localhost/api/{path}", content=chunks(), headers=headers)

    assert (asyncio.run(post()).status_code, len(read)) == (413, chunks_read)
