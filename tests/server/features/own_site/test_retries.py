"""A POST that is repeated with its Idempotency-Key."""

import asyncio
import itertools

import pytest

from basepyramid_protocol import codes
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.site_settings import SiteSettings
from basepyramid_server.store.database import Unavailable
from tests.support.clock import skip
from tests.support.own_site import KEY, call, member
from tests.support.tournaments import play_round
from tests.support.web import get

ANN = {"external_id": "account-1042", "name": "Annabel"}
# A route, its body, the field of its answer that names what it made, and the keys that this has.
POSTS = [
    ("POST rooms", {}, "room", ["bp:*:room:*", "bp:watch:*", "bp:*:race:*"]),
    (
        "POST tournaments",
        {"name": "Cup", "public": True},
        "tournament",
        ["bp:*:tournament:???????", "bp:tournament-watch:*", "bp:tournaments"],
    ),
    ("POST players", ANN, "player", ["bp:player:*", "bp:member:*"]),
]


@pytest.fixture
def new_site(new_node):
    return lambda: new_node(site=SiteSettings((KEY,)), max_pace=0)


@pytest.fixture
def cut_off(monkeypatch):
    """Lets so many of the next request's calls reach Redis, and loses the last one's answer.

    The request then writes nothing more, so the store is as if its node had died there.
    """

    def cut(node, calls):
        database, left = node.services.database, itertools.count(calls, -1)

        async def send(commands, urgent=False):
            if asyncio.current_task() not in node._listener._requests:
                return await type(database)._send(database, commands, urgent)
            answers = []
            for command in commands:
                answers += await type(database)._send(database, [command], urgent)
                if next(left) <= 1:
                    raise Unavailable
            return answers

        monkeypatch.setattr(database, "_send", send)

    return cut


@pytest.mark.parametrize(("route", "body", "field", "patterns"), POSTS)
async def test_retry_makes_nothing_twice_wherever_the_first_try_stopped(
    new_site, cut_off, store, route, body, field, patterns
):
    dying, living = await new_site(), await new_site()
    for calls in itertools.count(1):
        for pattern in [*patterns, "bp:receipt:*"]:
            for key in store.keys(pattern):
                store.delete(key)
        cut_off(dying, calls)
        first = await call(dying, route, body, Idempotency_Key="once")
        retries = [call(living, route, body, Idempotency_Key="once") for _ in range(2)]
        [made] = {retry.json[field] for retry in await asyncio.gather(*retries)}
        assert [len(store.keys(pattern)) for pattern in patterns] == [1] * len(patterns), calls
        assert store.keys(patterns[0])[0].decode().rstrip("}").endswith(made)
        if first.status != 503:
            break
    assert calls > 5 and first.json[field] == made


@pytest.mark.parametrize(("route", "body", "field", "patterns"), POSTS)
async def test_tries_that_come_at_once_make_one(new_site, store, route, body, field, patterns):
    nodes = [await new_site(), await new_site()] * 3
    tries = [call(node, route, body, Idempotency_Key="once") for node in nodes]
    assert len({one.json[field] for one in await asyncio.gather(*tries)}) == 1
    assert [len(store.keys(pattern)) for pattern in patterns] == [1] * len(patterns)
    other = await call(nodes[0], "POST rooms", {"seats": 3}, Idempotency_Key="once")
    assert other.status == 422


@pytest.mark.parametrize(("route", "body", "field", "patterns"), POSTS)
async def test_code_that_is_anothers_is_drawn_again(
    new_site, store, monkeypatch, route, body, field, patterns
):
    node = await new_site()
    others_body = body | {"external_id": "another"} if field == "player" else body
    taken = (await call(node, route, others_body)).json[field]
    name = "new_member_id" if field == "player" else "new_code"
    first, draw = [taken], getattr(codes, name)
    monkeypatch.setattr(codes, name, lambda *length: first.pop() if first else draw(*length))
    tries = [await call(node, route, body, Idempotency_Key="once") for _ in range(2)]
    assert tries[0].json[field] == tries[1].json[field] != taken
    assert not first and len(store.keys(patterns[0])) == 2


async def test_retry_gets_the_first_answer_after_the_room_has_gone(new_site):
    node = await new_site()
    first = await call(node, "POST rooms", {}, Idempotency_Key="once")
    room = await node.services[RoomStore].load(code := first.json["room"])
    assert await node.services[RoomStore].delete(code, room)
    assert (await call(node, "POST rooms", {}, Idempotency_Key="once")).body == first.body
    assert (await call(node, f"GET rooms/{code}")).status == 404


async def test_retried_start_cuts_no_later_break_short(new_site, dial, deals, store):
    deals("1", "1")
    node = await new_site()
    terms = {"name": "Cup", "rounds": 2, "countdown_s": 0, "break_s": 300}
    code = (await call(node, "POST tournaments", terms)).json["tournament"]
    ann = await member(node, dial, "Ann")
    await ann.ask("join_tournament", tournament=code)
    await call(node, f"POST tournaments/{code}/start", Idempotency_Key="once")
    [receipt] = store.keys("bp:receipt:*")
    store.set(receipt, store.get(receipt).partition(b"{")[0])  # its node died before answering
    await play_round(ann, 1, 1)
    resting = await ann.expect("tournament", lambda news: news["next_round_at_ms"])
    retry = await call(node, f"POST tournaments/{code}/start", Idempotency_Key="once")
    assert retry.json["next_round_at_ms"] == resting["next_round_at_ms"]


async def test_retried_sign_in_works_and_leaves_no_code_or_name_in_the_store(new_site, dial, store):
    node = await new_site()

    async def sign_in():
        return await call(node, "POST players", ANN, Idempotency_Key="once")

    def stored():
        read = {b"string": store.get, b"hash": store.hgetall}
        return str({key: read.get(store.type(key), store.dump)(key) for key in store.keys("*")})

    first = (await sign_in()).json
    assert "Annabel" in stored() and first["link"] not in stored()
    await dial(node, link=first["link"])
    await call(node, "POST players", ANN | {"name": "Annabella"})
    await skip(node, 3600)
    retry = (await sign_in()).json
    assert (await dial(node, link=retry["link"])).player == first["player"]
    assert (await get(node, f"/api/profile/{first['player']}")).json["name"] == "Annabella"

    await call(node, "DELETE players/account-1042")
    assert (await sign_in()).status == 404
    assert "bp:receipt:" in (left := stored())
    assert "Annabel" not in left and "account-1042" not in left
