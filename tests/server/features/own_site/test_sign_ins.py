"""How long a member stays signed in."""

import json

import pytest

from basepyramid_cli.commands.account import link as adopt
from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_protocol import Refusal, codes
from basepyramid_server.features.accounts import watching as sign_ins
from basepyramid_server.features.accounts.credentials import (
    MAX_MEMBERS_TOKENS,
    SIGN_IN_MS,
    CredentialStore,
    SignInEnded,
    digest_of,
    token_key,
    tokens_key,
)
from basepyramid_server.node.migration import to_format_4
from basepyramid_server.runtime.site_settings import SiteSettings
from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.own_site import KEY, call, member, sign_in, sign_out
from tests.support.processes import serving
from tests.support.web import get
from tests.support.wire import start_race, until

SITE = SiteSettings((KEY,), url="https://club.example")
TERM_S = SIGN_IN_MS / 1000


@pytest.fixture
async def node(new_node, monkeypatch):
    monkeypatch.setattr(sign_ins, "CHECK_S", 0.01)
    return await new_node(site=SITE, max_pace=0)


@pytest.fixture
def refusal_of(node, dial):
    """Gives the `reason` with which a hello is refused, or "" if it is welcomed."""

    async def say_hello(**fields):
        answer = await (await dial(node, hello=False)).ask("hello", version=1, **fields)
        return "" if answer["type"] == "welcome" else answer.get("reason", answer["code"])

    return say_hello


async def is_told_and_closed(wire):
    error = await wire.expect("error", code="bad_token", reason="sign_in_ended")
    assert SITE.url in error["message"]
    await wire.closed()


async def test_sign_in_runs_out_however_often_it_is_used(node, dial, refusal_of, bob):
    ann = await member(node, dial, "Ann")
    await skip(node, TERM_S - 60)
    assert not await refusal_of(token=ann.token, device="Another name")
    await skip(node, 61)
    await is_told_and_closed(ann)
    assert await refusal_of(token=ann.token) == "sign_in_ended"
    assert (await call(node, "GET ladder", key=ann.token)).json["reason"] == "sign_in_ended"
    for kind in ("export", "forget"):
        assert await (await dial(node, hello=False)).refused(kind, token=ann.token) == "bad_token"
    assert not await refusal_of(token=bob.token)
    again = await member(node, dial, "Ann")
    assert [device["this"] for device in (await again.ask("account"))["devices"]] == [True]


async def test_link_renews_only_the_device_that_follows_it(node, dial, refusal_of):
    phone, shared = await member(node, dial, "Ann"), await member(node, dial, "Ann")
    await skip(node, TERM_S - 60)
    asked = {"link": (await sign_in(node, "Ann"))["link"], "token": phone.token}
    await get(node, "/identity/link", method="POST", body=json.dumps(asked))
    await skip(node, 61)
    await is_told_and_closed(shared)
    assert (await phone.ask("profile"))["name"] == "Ann"
    assert not await refusal_of(token=phone.token)
    await skip(node, TERM_S)
    await is_told_and_closed(phone)


async def test_signing_out_ends_every_connection_token_and_link(node, new_node, dial, refusal_of):
    other_node = await new_node(site=SITE)
    wires = [await member(one, dial, "Ann") for one in (node, other_node)]
    cat, unused = await member(node, dial, "Cat"), (await sign_in(node, "Ann"))["link"]
    credentials = node.services[CredentialStore]
    half_followed = await credentials.follow_link((await sign_in(node, "Ann"))["link"])
    await start_race(wires[0])

    assert (await sign_out(node, "Ann")).json["player"] == wires[0].player
    for wire in wires:
        await is_told_and_closed(wire)
    assert await refusal_of(link=unused) == "bad_token"
    with pytest.raises(SignInEnded):
        await credentials.renew(half_followed, digest_of(wires[0].token))
    for _ in range(11):  # after which the server has no trace of the first tokens
        assert (await member(node, dial, "Ann")).player == wires[0].player
        assert await refusal_of(token=wires[0].token) == "sign_in_ended"
    assert (await cat.ask("profile"))["name"] == "Cat"
    assert (await sign_out(node, "Nobody")).status == 404


async def test_race_outlasts_the_sign_in_even_through_a_reconnection(node, dial, store):
    ann = await member(node, dial, "Ann")
    await skip(node, TERM_S - 60)
    code = await start_race(ann, time_limit_s=600)
    await until(lambda: any(b":until" in field for field in store.hkeys(keys.player(ann.player))))
    idle_tab = await dial(node, token=ann.token)
    await ann.close()
    await skip(node, 500)
    ann = await dial(node, token=ann.token)
    await ann.ask("join", room=code)
    await ann.play(WON)
    await ann.expect("result")
    await idle_tab.ask("ping")
    await skip(node, 161)
    await is_told_and_closed(ann)


async def test_races_cannot_keep_a_sign_in_for_ever(node, dial, refusal_of):
    ann = await member(node, dial, "Ann")
    await node.services[CredentialStore].extend(ann.player, digest_of(ann.token), 2**50)
    await skip(node, 2 * TERM_S)
    assert await refusal_of(token=ann.token) == "sign_in_ended"


async def test_member_has_no_code_of_their_own_and_is_never_offered_back(node, dial, bob):
    ann = await member(node, dial, "Ann")
    assert [await ann.refused(kind) for kind in ("link", "recovery")] == ["locked", "locked"]
    known = await bob.ask("recognise", tokens=[ann.token, bob.token])
    assert [one["player"] for one in known["holders"]] == [bob.player]


async def test_what_the_last_release_gave_a_member_is_short_too(node, store, refusal_of):
    player, now = (await sign_in(node, "Ann"))["player"], await node.services.database.time()
    recent, forgotten = "a" * 48, "b" * 48
    for token, seen_at in ((recent, now - 3_600_000), (forgotten, now - SIGN_IN_MS)):
        store.set(token_key(digest := digest_of(token)), player)
        store.rpush(tokens_key(player), digest)
        store.hset(keys.player(player), f"device:{digest[:12]}", f"{seen_at} Chrome")
    code = await node.services[CredentialStore].issue_recovery(player)
    await to_format_4.migrate(node.services)
    assert await refusal_of(recovery=code) == "bad_token"
    assert await refusal_of(token=forgotten) == "sign_in_ended"
    assert not await refusal_of(token=recent)
    await skip(node, TERM_S - 3600)
    assert await refusal_of(token=recent) == "sign_in_ended"


async def test_terminal_points_to_the_site_and_keeps_nothing_of_the_member(node, tmp_path):
    caller = Caller(f"127.0.0.1:{node.port}", 1, None, "default", tmp_path)
    for name in ("Annabel", "Catherine"):
        await adopt.__wrapped__(caller, [(await sign_in(node, name))["link"]])
    await sign_out(node, "Catherine")
    with pytest.raises(Refusal, match=f"sign-in has ended. Sign in again at {SITE.url}"):
        async with connected(caller):
            pass
    saved = caller.profile.path.read_text()
    assert not [word for word in ("Annabel", "Catherine", codes.MEMBER_ENDING) if word in saved]
    async with connected(caller) as (client, _):
        assert not codes.is_member_id(client.state.player)


async def test_views_of_a_frame_are_one_row_and_never_push_out_a_real_device(new_node, dial):
    node = await new_node(site=SITE)

    async def view(device):
        wire = await dial(node, link=(await sign_in(node, "Ann"))["link"], device=device)
        await wire.close()
        return wire.token

    real = await view("Chrome on Android")
    for _ in range(MAX_MEMBERS_TOKENS + 5):
        last = await view("Chrome in a frame")
    phone = await dial(node, token=real)
    frames, this = (await phone.ask("account"))["devices"]
    assert (frames["name"], this["this"]) == ("Chrome in a frame", True)
    assert (await phone.ask("sign_out", device=frames["device"]))["devices"] == [this]
    assert (
        await (await dial(node, hello=False)).refused("hello", version=1, token=last) == "bad_token"
    )


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Maria de los Angeles de la Cruz", "Maria de los Angeles de"),
        ("x" * 5000, "x" * 24),
        ("👩‍👩‍👧‍👦" * 30, "👩‍👩‍👧‍👦" * 16),  # which is 400 bytes
    ],
    ids=["words", "huge", "bytes"],
)
async def test_long_name_is_shortened(new_node, given, kept):
    answer = await call(
        await new_node(site=SITE), "POST players", {"external_id": "1", "name": given}
    )
    assert answer.json["name"] == kept


async def test_variable_takes_an_old_and_a_new_key(shared_redis, store, monkeypatch):
    monkeypatch.setenv("BASEPYRAMID_API_KEY", f"{KEY}, new-{KEY},newer-{KEY}")
    async with serving("--port", 0, "--redis-url", shared_redis, "--deal-pool", 0) as server:
        for key in (KEY, f"new-{KEY}", f"newer-{KEY}"):
            assert (await call(server, "POST rooms", {}, key=key)).status == 200
