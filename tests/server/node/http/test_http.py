import gzip
import re
from importlib.resources import files

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from basepyramid_server.failure import CannotStart
from basepyramid_server.node.http.site import PAGES
from tests.support.clock import go_to
from tests.support.league import play_daily
from tests.support.web import get


async def test_every_answer_has_the_policy_and_nothing_outside_the_client_is_served(node):
    statuses = {
        200: ["/", "/healthz", "/r/ABC", "/static/icon.svg", "/api/rooms"],
        400: ["/qr.svg?link=javascript:x", "/api/leaderboard?day=soon", "/api/ladder?limit=0"],
        404: [
            *("/static/../failure.py", "/static/%2e%2e/failure.py", "/static//etc/passwd"),
            *("/static/main.js", "/static/bundle/index.html", "/static/bundle/source.sha256"),
            *("/../failure.py", "/static/", "/static/index.html", "/api/x", "/api/replay/%ff"),
        ],
    }
    for status, paths in statuses.items():
        for path in paths:
            response = await get(node, path)
            assert response.status == status, path
            policy = response.headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy and "unsafe" not in policy
            assert b"CannotStart" not in response.body
    assert (await get(node, "/api/rooms", method="DELETE")).status == 405
    assert (await get(node, "/", method="HEAD")).status == 200


async def test_files_are_compressed_on_request_and_not_sent_twice(node):
    page = await get(node, "/")
    script = re.search(r'"(static/bundle/[^"]+\.js)"', page.body.decode())[1]
    plain = await get(node, f"/{script}")
    assert "immutable" in plain.headers["Cache-Control"]
    assert page.headers["Cache-Control"] == "no-cache"
    zipped = await get(node, f"/{script}", {"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(zipped.body) == plain.body
    again = await get(node, f"/{script}", {"If-None-Match": plain.headers["ETag"]})
    assert (again.status, again.body) == (304, b"")


def test_server_and_client_list_the_same_pages():
    routes = (files("basepyramid_server") / "web/app/routes.js").read_text()
    assert set(re.findall(r'^  "?(\w*)"?: ', routes, re.M)) == PAGES


async def test_json_routes_have_the_sockets_answers_and_locks(node, ann, bob, deals):
    deals(*["1"] * 3)
    await go_to(node, "2030-01-16 12:00")
    result = await play_daily(ann, node, moves=1)
    await bob.ask("create", public=True)
    for kind in ("rooms", "leaderboard", "ladder"):
        answer = await bob.ask(kind)
        assert (await get(node, f"/api/{kind}")).json | {"id": answer["id"]} == answer
    assert (await get(node, "/api/leaderboard?offset=1&period=week")).json["entries"] == []

    for path in (f"/api/replay/{result['race']}", f"/api/replay/{result['room']}"):
        for token, status in ((None, 403), (bob.token, 403), ("wrong", 401), (ann.token, 200)):
            response = await get(node, path, token and {"Authorization": f"Bearer {token}"})
            assert response.status == status
        assert response.json["seed"] is response.json["deck"] is None
    await go_to(node, "2030-01-17 00:00")
    assert (await get(node, f"/api/replay/{result['race']}")).json["seed"] == "1"


async def test_origin_must_be_the_nodes_own_or_allowed_or_absent(new_node):
    node = await new_node(allowed_origins=("Cards.Example:443/", "http://cards.example:8080"))
    url, own = f"ws://127.0.0.1:{node.port}/ws", f"127.0.0.1:{node.port}"
    for origin in (
        "https://else.example",
        "null",
        "http://127.0.0.1:1",
        "http://cards.example",
        own,
    ):
        with pytest.raises(InvalidStatus, match="403"):
            await connect(url, origin=origin, proxy=None)
    for origin in (None, f"http://{own}", f"https://{own}", "https://cards.example"):
        async with connect(url, origin=origin, proxy=None) as socket:
            assert socket.response.status_code == 101
    proxied = {"additional_headers": {"X-Forwarded-Host": "club.example, inner"}, "proxy": None}
    await (await connect(url, origin="https://club.example", **proxied)).close()
    with pytest.raises(InvalidStatus, match="403"):
        await connect(url, origin="https://else.example", **proxied)
    for origin, allowed in (("http://cards.example:8080", True), ("https://else.example", False)):
        response = await get(node, "/api/rooms", {"Origin": origin})
        assert (response.headers["Access-Control-Allow-Origin"] == origin) == allowed
    with pytest.raises(CannotStart, match="not an origin"):
        await new_node(allowed_origins=("*",))
