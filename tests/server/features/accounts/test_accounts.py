import json
from math import log2

import pytest

from basepyramid_protocol import codes, days
from basepyramid_server.features.accounts.player_data import expire_guests
from basepyramid_server.node.migration import to_format_4
from basepyramid_server.store import backup, keys
from tests.support.challenges import play_apart, send, take
from tests.support.clock import skip
from tests.support.league import beat, begin_daily, play_daily
from tests.support.puzzles import stock_pool
from tests.support.web import get
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


async def refusal_of_hello(dial, node, **fields):
    return await (await dial(node, hello=False)).refused("hello", version=1, **fields)


async def test_recovery_code_works_as_people_type_it_until_it_is_replaced(ann, node, dial, store):
    code = (await ann.ask("recovery"))["code"]
    bare = code.replace("-", "")
    assert len(bare) * log2(len(codes.ALPHABET)) >= 112
    misread = code.translate(str.maketrans("852LQ", "BSZ1O"))
    for typed in (
        code,
        bare.lower(),
        misread,
        f" {code.replace('-', ' – ')}\n",
        f"My code: {code}.",
    ):
        back = await dial(node, recovery=typed)
        assert (back.player, back.token != ann.token) == (ann.player, True)
    assert (await dial(node, link=code)).player == ann.player
    everything = b"".join([line async for line in backup.dump(node.services.database)])
    assert bare.encode() not in everything and code.encode() not in everything

    newer = (await ann.ask("recovery"))["code"]
    for wrong in (code, newer[:-1], ""):
        assert await refusal_of_hello(dial, node, recovery=wrong) == "bad_token"
    assert len(store.keys("bp:recovery:*")) == 1


async def test_guesses_at_a_recovery_code_are_limited(node, dial):
    wire = await dial(node, hello=False)
    answers = [await wire.refused("hello", version=1, recovery="C" * 28) for _ in range(130)]
    assert (answers[0], "rate_limited" in answers) == ("bad_token", True)


async def test_device_is_listed_and_signed_out_on_every_node(ann, node, twin, dial):
    code = (await ann.ask("link"))["code"]
    phone = await dial(await twin(), link=code, device="Safari on iPhone")
    devices = {one["name"]: one for one in (await ann.ask("account"))["devices"]}
    assert {name: one["this"] for name, one in devices.items()} == {
        None: True,
        "Safari on iPhone": False,
    }
    left = await ann.ask("sign_out", device=devices["Safari on iPhone"]["device"])
    assert len(left["devices"]) == 1
    ending = await phone.expect("error", code="bad_token", reason="signed_out")
    assert "signed out" in ending["message"]
    await phone.closed()
    assert await refusal_of_hello(dial, node, token=phone.token) == "bad_token"
    holders = (await ann.ask("recognise", tokens=[phone.token, ann.token]))["holders"]
    assert holders == [{"token": ann.token, "player": ann.player, "name": "Ann"}]


async def test_code_on_a_device_that_is_already_you_adds_none_and_it_can_sign_itself_out(
    ann, bob, node, dial
):
    code = (await ann.ask("recovery"))["code"]
    again = await dial(node, recovery=code, held=["junk", bob.token, ann.token])
    assert again.token == ann.token
    [device] = (await again.ask("account"))["devices"]
    assert (await again.ask("sign_out", device=device["device"]))["devices"] == []
    await ann.expect("error", code="bad_token", reason="signed_out")
    assert (await dial(node, recovery=code, held=[ann.token])).token != ann.token


async def test_only_a_nameless_guest_with_nothing_to_lose_is_blank(ann, node, dial):
    idle, keen = await dial(node), await dial(node)
    await play_daily(keen, node, moves=1)
    await keen.ask("profile")
    holders = (await ann.ask("recognise", tokens=[w.token for w in (ann, idle, keen)]))["holders"]
    assert [one.get("blank", False) for one in holders] == [False, True, False]


async def test_eleventh_device_ends_the_one_unused_for_longest(ann, node, dial):
    code = (await ann.ask("recovery"))["code"]
    others = [await dial(node, recovery=code) for _ in range(9)]
    await skip(node, 7200)
    await dial(node, token=ann.token)
    await dial(node, recovery=code)
    holders = await ann.ask("recognise", tokens=[wire.token for wire in (ann, *others)])
    assert [one["token"] for one in holders["holders"]] == [w.token for w in (ann, *others[1:])]


async def test_a_running_daily_and_a_club_are_things_to_lose(ann, node):
    assert (await ann.ask("account"))["stakes"] == []
    await ann.ask("create_club", name="Ours")
    await begin_daily(ann, node)
    assert (await ann.ask("account"))["stakes"] == ["1 club", "a daily challenge that is running"]


async def mentions(node, *texts, live_too):
    """The keys whose names or contents hold any of these."""
    lines = [line async for line in backup.dump(node.services.database, live_too=live_too)]
    found = [line for line in lines if any(text.encode() in line for text in texts)]
    return {json.loads(line)["key"] for line in found}


async def test_backup_export_and_deletion_miss_no_key_of_a_player(ann, bob, node, dial, store):
    await ann.ask("rename", name="Quite Unique")
    await play_daily(ann, node)
    await play_apart(ann, node, moves=1)
    await take(bob, (await send(ann, moves=1))["challenge"], node, moves=0)
    await play_apart(bob, node, moves=0)
    await beat(ann, bob, node)
    await ann.ask("leave")
    [former] = (await bob.ask("create_club", name="Theirs"))["clubs"]
    await ann.ask("join_club", invitation=former["invitation"])
    await bob.ask("remove_member", club=former["club"], player=ann.player)
    [club, _] = (await bob.ask("create_club", name="Ours"))["clubs"]
    await ann.ask("join_club", invitation=club["invitation"])
    await dial(node, recovery=(await ann.ask("recovery"))["code"], device="Her phone")
    await ann.ask("link")
    await stock_pool(node)
    await ann.ask("puzzle")
    cup = (await bob.ask("create_tournament", name="Cup"))["tournament"]
    await ann.ask("join_tournament", tournament=cup)
    await bob.ask("report", player=ann.player)
    await ann.ask("report", player=bob.player)
    await ann.ask("mute", player=bob.player)
    await ann.ask("remind", hour=9)
    hers = (ann.player, "Quite Unique", "Her phone")

    stored = await mentions(node, *hers, live_too=True)
    passing = {key for key in stored if 0 < store.ttl(key) < 86_400}
    rooms = {key for key in stored if ":room:" in key}
    assert stored - passing <= await mentions(node, *hers, live_too=False)

    own = [key for key in stored - passing if ann.player in key]
    data = (await ann.ask("export"))["data"]
    assert len(own) == len(data) and all(data.values())
    assert data["clubs"] == [{"club": club["club"], "name": "Ours", "owner": False}]
    assert (data["account"]["name"], data["account"]["recovery"]) == ("Quite Unique", "a hash")

    await ann.ask("forget")
    await bob.expect("room", where=lambda room: "Deleted player" in str(room["players"]))

    async def left_the_table():  # a tournament's table is rewritten in the background
        return not any(cup in key for key in await mentions(node, *hers, live_too=True))

    await until(left_the_table)
    assert await mentions(node, "Quite Unique", "Her phone", live_too=False) <= rooms
    for key in await mentions(node, *hers, live_too=True):
        assert key in rooms or store.pttl(key) > 0, key


async def test_only_guests_with_nothing_to_lose_expire(ann, bob, cat, node, dial, store):
    async def expire_after(away_days):
        await skip(node, away_days * 86_400)
        await expire_guests(node.services, 90 * days.DAY_MS)

    await play_daily(ann, node, moves=1)
    await bob.ask("create_club", name="Ours")
    await cat.ask("recovery")
    idle, regular, from_before = [await dial(node) for _ in range(3)]
    store.hdel(keys.player(from_before.player), "seen")

    def remaining():
        everyone = (ann, bob, cat, idle, regular, from_before)
        return [wire for wire in everyone if store.exists(keys.player(wire.player))]

    await expire_after(89)
    assert idle in remaining()
    await to_format_4.migrate(node.services)  # from which the oldest guests' time is counted
    await dial(node, token=regular.token)
    await expire_after(2)
    assert remaining() == [ann, bob, cat, regular, from_before]
    await expire_after(89)
    assert remaining() == [ann, bob, cat]
    assert len(store.keys("bp:token:*")) == len(store.keys("bp:player:*:tokens")) == 3


async def test_node_expires_a_guest_who_has_gone_and_not_one_who_stays(new_node, dial, store):
    node = await new_node(guest_days=3 / 86_400)
    staying, going = await dial(node), await dial(node)
    await going.close()
    await until(lambda: not store.exists(keys.player(going.player)))
    assert (await staying.ask("profile"))["type"] == "profile"


async def test_blocked_word_is_refused_in_every_kind_of_name(new_node, dial):
    node = await new_node(blocked_words=("rat",))
    wire = await dial(node, name="Pirate")
    for kind in ("rename", "create_club"):
        assert await wire.refused(kind, name="Big R a t") == "bad_message"
    for who in ({}, {"token": wire.token}):
        assert await refusal_of_hello(dial, node, name="RAT", **who) == "bad_message"
    assert (await wire.ask("profile"))["name"] == "Pirate"


async def test_contact_and_notice_are_public_and_a_ban_gives_the_contact(new_node, dial):
    node = await new_node(contact="ops@cards.example", privacy_notice="We keep little.")
    about = json.loads((await get(node, "/api/about")).body)
    assert (about["contact"], about["privacy_notice"]) == ("ops@cards.example", "We keep little.")
    wire = await dial(node)
    await node.services.players.ban(wire.player, True)
    assert "ops@cards.example" in (await wire.expect("error", code="banned"))["message"]


async def test_club_made_twice_is_one_and_its_invitation_says_what_it_is(ann, bob):
    await ann.ask("create_club", name="Ours")
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    invited = await bob.ask("invitation", invitation=club["invitation"].lower())
    assert (invited["name"], invited["owner"]["name"], invited["joined"]) == ("Ours", "Ann", False)
    await bob.ask("join_club", invitation=club["invitation"])
    assert (await bob.ask("invitation", invitation=club["invitation"]))["joined"]
    await ann.ask("remove_member", club=club["club"], player=bob.player)
    assert await bob.refused("invitation", invitation=club["invitation"]) == "no_such_club"


async def test_signing_a_device_out_ends_its_link_code_and_no_other(ann, node, dial):
    for maker in ("phone", "laptop"):
        phone = await dial(node, link=(await ann.ask("link"))["code"], device="Phone")
        code = (await (phone if maker == "phone" else ann).ask("link"))["code"]
        [lost] = [one for one in (await ann.ask("account"))["devices"] if not one["this"]]
        await ann.ask("sign_out", device=lost["device"])
        answer = await (await dial(node, hello=False)).ask("hello", version=1, link=code)
        assert answer["type"] == ("error" if maker == "phone" else "welcome")


async def test_code_with_a_character_missing_or_wrong_says_so(ann, node, dial):
    recovery, link = (await ann.ask("recovery"))["code"], (await ann.ask("link"))["code"]
    wire = await dial(node, hello=False)
    for typed, hint in [
        (recovery[:6] + recovery[7:], "28 characters, in seven groups of four, and that has 27"),
        (recovery + "C", "that has 29"),
        (recovery[:-1] + "A", "no vowels"),
        (link[1:], "12 characters, and that has 11"),
    ]:
        for field in ("link", "recovery"):
            assert hint in (await wire.ask("hello", version=1, **{field: typed}))["message"]


async def test_nobody_passes_for_a_deleted_player_or_wears_a_tag(ann, node, dial):
    for name in (
        *(
            "Deleted player",
            "banned  PLAYER",
            "DeIeted player",
            "D\u0435leted_player.",
            "Bánned player",
            "Gelöschter Spieler",
            "удаленный игрок",
            "Jugador bloqueado",
        ),
        *("Name #c3f5", "Name＃C3F5", "Name # c3f5a", "Ann (you)", "Ann [BOT]"),
    ):
        assert await ann.refused("rename", name=name) == "bad_message", name
        assert await refusal_of_hello(dial, node, name=name) == "bad_message", name
    for name in ("Deleted", "Player #1", "C# fan", "#hashtag", "Ann (Paris)"):
        assert (await ann.ask("rename", name=name))["name"] == name


async def test_banned_player_can_export_and_delete_and_nothing_else(ann, bob, node, dial, store):
    await play_daily(ann, node, moves=1)
    await node.services.players.ban(ann.player, True)
    wire = await dial(node, hello=False)
    assert await wire.refused("profile") == await wire.refused("export") == "bad_message"
    assert await wire.refused("export", token="wrong") == "bad_token"
    assert await bob.refused("forget", token=ann.token) == "bad_message"
    exported = await wire.ask("export", token=ann.token)
    assert (exported["name"], len(exported["data"]["daily_challenges"])) == ("Ann", 1)
    assert (await wire.ask("forget", token=ann.token))["type"] == "forgotten"
    assert [key for key in store.keys(keys.player(ann.player) + "*") if b"counted" not in key] == []


async def test_first_game_is_not_much_to_lose_but_a_streak_is(ann, node):
    await play_daily(ann, node)
    assert "much_to_lose" not in await ann.ask("account")
    await skip(node, 86_400)
    await play_daily(ann, node, moves=1)
    account = await ann.ask("account")
    assert (account["much_to_lose"], account["stakes"]) == (True, ["a streak of 2 days", "2 races"])


async def test_profile_names_each_rival_but_not_a_private_one_to_strangers(ann, bob, cat, node):
    await beat(ann, bob, node)
    await start_race(ann, bob)
    for wire in (ann, bob):
        await wire.ask("resign")
    await bob.ask("rename", name="Robert")
    own = (await ann.ask("profile"))["recent"]
    assert [(one["rival"]["name"], one["rival"]["place"]) for one in own] == [
        ("Robert", 1),
        ("Robert", 2),
    ]
    seen = (await cat.ask("profile", player=ann.player))["recent"]
    assert [bool(one["rival"]) for one in seen] == [False, True]
