import asyncio
import json
import re
from urllib.parse import quote

import msgspec
import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from basepyramid_cli.terminal.draw import challenge_words, tournament_words
from basepyramid_cli.terminal.draw.text import label
from basepyramid_protocol import codec, codes, events
from basepyramid_server.failure import CannotStart
from basepyramid_server.features.accounts.player_data import expire_guests
from basepyramid_server.features.home.result_log import RESULT_LOG
from basepyramid_server.features.tournaments.store import tournaments_key
from basepyramid_server.net import traffic
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.limits import Limits, Rate
from basepyramid_server.runtime.site_settings import SiteSettings, WebhookSettings
from tests.support.challenges import send, take
from tests.support.clock import skip
from tests.support.league import play_daily
from tests.support.own_site import KEY, call, member, sign_in
from tests.support.tournaments import play_round
from tests.support.web import exchange, get
from tests.support.wire import start_race, until

ANN = {"external_id": "a/b ü?", "name": "Ann"}
OLDER_KEY = "an older key, which still works"


@pytest.fixture
async def node(new_node, deals):
    deals(*["1"] * 10)
    return await new_node(site=SiteSettings(api_keys=(OLDER_KEY, KEY)), max_pace=0)


def lasting_keys(store):
    return {key for key in store.keys("bp:*") if not re.search(rb":usage:|{nodes}|:pulse", key)}


async def test_member_is_one_player_on_every_device_under_the_sites_name(node, dial, bob):
    answers = await asyncio.gather(*(call(node, "POST players", ANN) for _ in range(4)))
    [player] = {answer.json["player"] for answer in answers}
    assert set(await node.services.players.everyone()) == {player, bob.player}
    phone, laptop = [await dial(node, link=one.json["link"], name="Eve") for one in answers[:2]]
    assert phone.player == laptop.player == player
    assert codes.is_member_id(player) and not codes.is_member_id(bob.player)
    spent = await dial(node, hello=False)
    assert await spent.refused("hello", version=1, link=answers[0].json["link"]) == "bad_token"

    assert await phone.refused("rename", name="Eve") == "locked"
    assert (await phone.ask("profile"))["name"] == "Ann"
    for name in ("Ann ✔", "Ann (Member)", "Ann (m\u0435mber)", "Ann (rnember)", "Ann {mémber"):
        assert await bob.refused("rename", name=name) == "bad_message"
    seats = [
        events.Standing(one, "Ann", 1, "stuck", 1, 0, False, 0) for one in (player, bob.player)
    ]
    assert [label(seat) for seat in seats] == ["Ann (member)", "Ann"]
    await call(node, "POST players", ANN | {"name": "Anne"}, key=OLDER_KEY)
    assert (await laptop.ask("profile"))["name"] == "Anne"

    await skip(node, 100)
    await expire_guests(node.services, 1000)
    assert await node.services.players.everyone() == [player]


async def test_guest_keeps_a_tick_only_until_the_server_has_members(node, new_node, dial):
    plain = await new_node()
    guest, other = await dial(plain, name="Ann ✓"), await dial(plain, name="Bob (remember me)")
    for wire, server, is_kept in ((guest, plain, True), (other, node, True), (guest, node, False)):
        before = (await wire.ask("profile"))["name"]
        again = await dial(server, token=wire.token)
        assert ((await again.ask("profile"))["name"] == before) is is_kept


async def test_terminal_tells_a_member_from_a_guest_in_every_table(node, dial):
    ann, guest = await member(node, dial, "Ann"), await dial(node, name="Ann")
    code = (await send(ann, moves=1))["challenge"]
    await take(guest, code, node, moves=0)
    sent = msgspec.convert(await guest.ask("challenge", challenge=code), events.Challenge)
    assert "From Ann (member)" in challenge_words.row(sent, guest.player, 0)
    assert ["(member)" in row for row in challenge_words.table_rows(sent, "")] == [True, False]
    code = (await call(node, "POST tournaments", {"name": "Cup"})).json["tournament"]
    for wire in (ann, guest):
        await wire.ask("join_tournament", tournament=code)
    page = msgspec.convert(await ann.ask("standings", tournament=code), events.Standings)
    rows = tournament_words.standings_lines(page, "")[1:]
    assert sorted("(member)" in row for row in rows) == [False, True]


async def test_mistyped_route_gets_an_error_like_any_other(node):
    for route in ("POST player", "DELETE rooms/CDF234", "GET players"):
        answer = await call(node, route)
        assert (answer.status, answer.json["code"]) == (404, "no_such_route")


async def test_deleted_member_leaves_nothing_and_comes_back_as_another(node, dial, store):
    first = (await call(node, "POST players", ANN)).json
    ann = await dial(node, link=first["link"])
    assert (await ann.ask("export"))["data"]["account"]["external_id"] == ANN["external_id"]
    route = f"DELETE players/{quote(ANN['external_id'], safe='')}"
    assert (await call(node, route)).json["forgotten"] is True
    assert (await ann.expect("error"))["reason"] == "deleted"
    assert store.keys("bp:member:*") == store.keys("bp:player:*") == []
    assert (await call(node, route)).status == 404
    assert (await call(node, "POST players", ANN)).json["player"] != first["player"]


async def test_members_deletion_that_fails_can_be_asked_for_again(node, store):
    player = (await call(node, "POST players", ANN)).json["player"]
    route = f"DELETE players/{quote(ANN['external_id'], safe='')}"
    store.set(in_the_way := tournaments_key(player), "of the wrong type")
    assert (await call(node, route)).json["code"] == "unavailable"
    store.delete(in_the_way)
    assert (await call(node, route)).json["forgotten"] is True
    assert store.keys("bp:member:*") == store.keys("bp:player:*") == []


async def test_keys_are_needed_and_wrong_ones_are_limited_and_never_logged(new_node, caplog):
    caplog.set_level("DEBUG")
    site, limits = SiteSettings(api_keys=(KEY,)), Limits(wrong_keys=Rate(3, 0.001))
    node = await new_node(site=site, limits=limits)
    for route in ("POST players", "DELETE players/1", "POST rooms", "POST tournaments"):
        assert (await call(node, route, ANN, key=None)).status == 401
    assert (await call(node, "GET ladder")).status == 200
    for _ in range(4):  # a visitor's stale token is no guess at a key
        assert (await call(node, "GET ladder", key="stale")).status == 401
    guesses = [await call(node, "POST players", key=KEY + "x") for _ in range(4)]
    assert [guess.status for guess in guesses] == [401, 401, 401, 429]
    assert (await call(node, "POST players", ANN)).status == 200
    assert (await call(node, "GET ladder")).status == 200
    assert "wrong API keys" in caplog.text and "--limits" not in caplog.text
    assert KEY not in caplog.text + repr(site)
    assert (await call(await new_node(), "POST players", ANN)).status == 405


async def test_right_key_gets_past_guesses_that_have_used_up_its_address_s_traffic(
    new_node, monkeypatch
):
    monkeypatch.setattr(traffic, "TURN_S", 0.01)
    node = await new_node(site=SiteSettings((KEY,)), limits=Limits(traffic=Rate(4, 0.001)))
    guesses = [await call(node, "POST rooms", key="guess") for _ in range(3)]
    assert b"Too much traffic" in guesses[-1].body
    assert (await call(node, "POST rooms", {})).status == 200


async def test_bad_requests_get_a_clear_error_and_change_nothing(node, store):
    await sign_in(node, "Bob")
    before = lasting_keys(store)
    for route, body, status, words in [
        ("POST players", b"{", 400, "JSON"),
        ("POST players", b'{"external_id": "\xff", "name": "A"}', 400, "UTF-8"),
        ("POST players", b"[]", 400, "object"),
        ("POST players", b'{"x":' + b"[" * 30_000, 400, "JSON"),
        ("POST players", {"external_id": 7, "name": "A"}, 400, "external_id"),
        ("POST players", {"external_id": "7", "name": " "}, 400, "A name is"),
        ("POST players", ANN | {"more": "x" * 70_000}, 413, "64 KiB"),
        ("POST rooms", {"seats": 99}, 400, "seats"),
        ("POST rooms", {"player": ["x"]}, 400, "unknown field"),
        ("POST rooms", {"variant": "snap"}, 400, "base"),
        ("POST rooms", {"players": ["0" * 16]}, 404, "no player"),
        ("POST tournaments", {"name": "Cup", "organiser": "}x"}, 404, "no player"),
        ("GET rooms/CDF234", None, 404, "No room"),
        ("GET races/x", None, 404, "No race"),
        ("GET tournaments/CDF2345", None, 404, "tournament"),
    ]:
        answer = await call(node, route, body, Idempotency_Key="again")
        assert (answer.status, words in answer.json["message"]) == (status, True), answer.json
    assert lasting_keys(store) == before


async def test_client_that_waits_to_be_asked_for_its_body_is_asked(node):
    head = f"POST /api/rooms HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n"
    head += "Content-Length: 2\r\nExpect: 100-continue\r\n\r\n"
    [answer] = await exchange(node, head.encode(), b"{}")
    assert json.loads(answer.body)["state"] == "waiting"


async def test_members_only_leaves_guests_watching_and_practising(new_node, dial, deals):
    deals("1", "1")
    site = SiteSettings(api_keys=(KEY,), members_only=True, url="https://club.example")
    node = await new_node(site=site)
    ann, guest = await member(node, dial, "Ann"), await dial(node)
    code = (await call(node, "POST tournaments", {"name": "Cup"})).json["tournament"]
    for kind, fields in {
        "daily": {},
        "quick": {},
        "create_challenge": {"race": "0" * 24},
        "accept_challenge": {"challenge": "C" * 11},
        "create_tournament": {"name": "Mine"},
        "join_tournament": {"tournament": code},
    }.items():
        answer = await guest.ask(kind, **fields)
        assert answer["code"] == "locked" and site.url in answer["message"], kind
    assert (await guest.ask("follow_tournament", tournament=code))["type"] == "tournament"
    await start_race(guest)
    await play_daily(ann, node, moves=1)
    assert await ann.refused("forget") == "locked"  # which would give her a second attempt


async def test_room_seats_only_those_named_in_every_race(node, dial, cat):
    ann, bob = await member(node, dial, "Ann"), await member(node, dial, "Bob")
    asked = {"players": [ann.player, bob.player], "open": True, "countdown_s": 0}
    code = (await call(node, "POST rooms", asked)).json["room"]
    assert await cat.refused("join", room=code) == "room_full"
    guided = await dial(node, guide=True)
    seen = await guided.ask("join", room=code, look=True)
    assert (seen["players"], seen["you"]["part"]) == ([], "locked_out")
    for kind, fields in (("join", {"room": code}), ("ready", {})):
        for wire in (ann, bob):
            await wire.ask(kind, **fields)
    assert (await call(node, f"GET rooms/{code}")).json["room"]["host"] == ann.player
    for wire in (ann, bob):
        await wire.expect("board", player=wire.player)
        await wire.ask("resign")
    result = (await call(node, f"GET rooms/{code}")).json["result"]
    assert {line["external_id"] for line in result["standings"]} == {"id of Ann", "id of Bob"}
    assert (await call(node, f"GET races/{result['race']}")).json == result
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", open=False, seats=5)
    assert await cat.refused("join", room=code) == "room_full"
    with_bot = (await call(node, "POST rooms", {"players": [ann.player], "bots": 1})).json
    assert (with_bot["seats"], len(with_bot["players"]), with_bot["host"]) == (2, 1, None)


async def test_room_waits_a_week_for_its_first_race_and_then_expires_as_usual(node, dial):
    asked = {"seats": 1, "countdown_s": 0}
    used, unused = [(await call(node, "POST rooms", asked)).json["room"] for _ in range(2)]
    await skip(node, 6 * 86_400)
    ann = await dial(node)
    await ann.ask("join", room=used)
    await ann.ask("ready")
    await ann.expect("board")
    await ann.ask("resign")
    await ann.close()
    rooms = node.services[RoomStore]

    async def is_empty():
        return not (room := (await rooms.load(used)).room) or room.empty_since

    await until(is_empty)
    await skip(node, 901)
    assert await (await dial(node)).refused("join", room=used) == "no_such_room"
    assert (await call(node, f"GET rooms/{unused}")).status == 200
    await skip(node, 86_400)
    assert await (await dial(node)).refused("join", room=unused) == "no_such_room"


async def test_openapi_is_valid_and_describes_real_answers_and_messages(node, dial):
    document = (await get(node, "/api/openapi.json")).json
    validate(document)
    unused = {(method, path) for path, its in document["paths"].items() for method in its}

    def check(schema, found):
        Draft202012Validator(schema | {"components": document["components"]}).validate(found)

    async def ask(route, name="", body=None, status=200):
        method, path = route.split()
        filled = path.partition("{")[0] + name + path.partition("}")[2]
        answer = await call(node, f"{method} {filled}", body)
        assert answer.status == status, (route, answer.body)
        unused.discard((method.lower(), f"/api/{path}"))
        operation = document["paths"][f"/api/{path}"][method.lower()]
        if body:
            check(operation["requestBody"]["content"]["application/json"]["schema"], body)
        kinds = operation["responses"]["200" if status == 200 else "default"]["content"]
        schema = kinds[answer.headers.get_content_type()]["schema"]
        check(schema, found := getattr(answer, "json", answer.body.decode(errors="replace")))
        return found

    signed = await ask("POST players", body={"external_id": "7", "name": "Ann"})
    ann = await dial(node, link=signed["link"], as_json=True, guide=True)
    later = await node.services.database.time() + 60_000
    terms = {"name": "Cup", "rounds": 1, "countdown_s": 0, "public": True, "starts_at_ms": later}
    cup = (await ask("POST tournaments", body=terms | {"organiser": ann.player}))["tournament"]
    await ask("POST tournaments/{code}/start", cup, status=409)
    await ann.ask("join_tournament", tournament=cup)
    await ask("GET tournaments")
    await ask("POST tournaments/{code}/start", cup)
    await play_round(ann, 1, 1)
    await ann.expect("tournament", stage="finished")
    [line] = (await ask("GET tournaments/{code}", cup))["standings"]
    assert (line["external_id"], line["points"]) == ("7", 100)
    await play_daily(ann, node)
    room = await ask("POST rooms", body={"players": [ann.player], "countdown_s": 0})
    await ann.ask("join", room=room["room"])
    await ann.ask("ready")
    await ann.expect("board", race=room["race"])
    await ann.ask("resign")
    await ask("GET replay/{race}", room["race"])
    challenge = (await ann.ask("create_challenge", race=room["race"]))["challenge"]
    await until(lambda: node.services.database.call("EXISTS", RESULT_LOG[0]))
    for path in ("about", "rooms", "feed", "leaderboard", "ladder"):
        await ask(f"GET {path}")
    for path in ("leaderboard.csv", "ladder.csv", "leaderboard.xlsx", "ladder.xlsx"):
        await ask(f"GET {path}")
    for ending in ("", ".csv", ".xlsx", ".ics"):
        await ask("GET tournament/{code}" + ending, cup)
    await ask("GET challenge/{code}", challenge)
    await ask("GET rooms/{code}", room["room"])
    await ask("GET races/{race}", room["race"])
    await ask("GET profile/{player}", ann.player)
    await ask("POST players/{external_id}/sign-out", "7")
    await ask("DELETE players/{external_id}", "7")
    assert not unused

    schemas = document["components"]["schemas"]
    for frame in {frame["type"]: frame for frame in ann.frames}.values():
        check(schemas["ServerMessage"], frame)
    check(schemas["ClientMessage"], {"type": "hello", "version": 1})
    assert len(schemas["ClientMessage"]["oneOf"]) == len(codec.REQUESTS)
    assert len(schemas["ServerMessage"]["oneOf"]) == len(codec.EVENTS)


async def test_public_url_is_in_every_link_whatever_host_a_proxy_sends(new_node, dial):
    root = "https://club.example/cards"
    node = await new_node(site=SiteSettings(public_url=f"{root}/"))
    assert f'"{root}/static/pictures/preview.png"' in (await get(node, "/daily")).body.decode()
    ann = await dial(node)
    assert ann.frames[0]["public_url"] == root
    soon = await node.services.database.time() + 60_000
    code = (await ann.ask("create_tournament", name="Cup", starts_at_ms=soon))["tournament"]
    assert f"URL:{root}/t/{code}" in (await get(node, f"/api/tournament/{code}.ics")).body.decode()
    own = {"Origin": "https://club.example", "X-Identity": "a"}
    assert (await get(node, "/identity/cookie", own, "POST")).status == 200
    assert (await get(node, "/ws", own)).status != 403
    assert (await get(node, "/ws", {"Origin": "https://else.example"})).status == 403


@pytest.mark.parametrize(
    "build",
    [
        lambda: SiteSettings(members_only=True),
        lambda: SiteSettings(api_keys=(KEY, KEY[:23])),
        lambda: SiteSettings(public_url="cards.example"),
        lambda: SiteSettings(public_url="https://cards.example/?x"),
        lambda: SiteSettings(url="javascript:void(0)"),
        lambda: WebhookSettings("ftp://cards.example"),
        lambda: WebhookSettings("https://cards.example", topics=("moves",)),
    ],
)
def test_setting_that_could_not_work_is_refused(build):
    with pytest.raises(CannotStart, match="--"):
        build()
