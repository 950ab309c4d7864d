"""Makes the fixture of the newest stored format: `python -m tests.support.stored_format`.

It plays everything that is new in that format on a real node, and saves every key, and a
backup. Beside that it
saves some requests with their answers, and what test_stored_formats.py needs to play on. Run it
again whenever the format gains something, until the format has been released.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from basepyramid_server.features.accounts.operators import OperatorStore
from basepyramid_server.features.outbox.store import OutboxStore, Post
from basepyramid_server.features.own_site.webhook import Notice
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.runtime.site_settings import SiteSettings
from basepyramid_server.store import backup, keys
from basepyramid_server.store.deals import POOLS
from basepyramid_server.store.encoding import FORMAT_VERSION
from tests.support.challenges import finish, play_apart, run, take
from tests.support.clock import go_to, skip
from tests.support.decks import DATA, WON
from tests.support.league import begin_daily, match, play_daily
from tests.support.own_site import KEY, call, sign_in
from tests.support.puzzles import stock_pool
from tests.support.tournaments import hold, play_round
from tests.support.wire import Wire, start_race

LAST_RELEASED = 3
NAMES = ("North", "East", "South", "West", "Centre")


class Story:
    """Each step leaves something in the services, and notes what to ask about it afterwards."""

    def __init__(self, node, wires):
        self.node, self.wires = node, wires
        self.north, self.east, self.south, self.west, self.centre = wires
        self.questions, self.codes = [], {}

    def ask_later(self, wire, kind, **fields):
        self.questions.append((wire, kind, fields))

    async def days(self):
        await play_daily(self.north, self.node)
        await skip(self.node, 86_400)
        await play_daily(self.east, self.node, moves=2, make_up=True)
        await play_daily(self.east, self.node, moves=1)
        self.ask_later(self.east, "day")
        self.ask_later(self.north, "leaderboard", period="week")

    async def clubs(self):
        [club] = (await self.north.ask("create_club", name="Compass"))["clubs"]
        for wire in (self.east, self.south):
            await wire.ask("join_club", invitation=club["invitation"])
        assert (await self.south.ask("report", club=club["club"]))["type"] == "reported"
        await self.north.ask("remove_member", club=club["club"], player=self.south.player)
        self.ask_later(self.south, "clubs")
        self.ask_later(self.north, "clubs")

    async def tournaments(self):
        code = await hold(self.north, self.north, self.east, rounds=1)
        await self.north.ask("start_tournament", tournament=code)
        await asyncio.gather(play_round(self.north, 1, 2), play_round(self.east, 1, 1))
        await self.north.expect("tournament", stage="finished")
        self.ask_later(self.east, "standings", tournament=code)
        [club] = (await self.north.ask("clubs"))["clubs"]
        starts_at_ms = self.node.services.database.now() + 86_400_000
        weekly = {"repeat": "weekly", "time_zone": "Europe/Paris", "starts_at_ms": starts_at_ms}
        await hold(self.north, club=club["club"], **weekly)
        self.ask_later(self.east, "tournaments")

    async def forfeit_with_a_result_that_waits(self):
        await self.north.ask("results")
        room = await match(self.north, self.east)
        await self.north.ask("leave")
        await run(self.east, room, self.node, moves=0)
        self.ask_later(self.north, "results")
        self.ask_later(self.north, "replay", race=room["race"])

    async def matches_apart(self):
        await play_apart(self.north, self.node, moves=2)
        decided = await play_apart(self.south, self.node, moves=1)
        await play_apart(self.east, self.node, moves=1)  # which still waits
        self.ask_later(self.south, "replay", race=decided["race"])
        self.ask_later(self.south, "ladder")

    async def challenges(self):
        self.codes["gone_room"] = (await self.north.ask("create", open=True))["room"]
        room = await self.north.ask("race_later")
        code = self.codes["challenge"] = room["challenge"]
        await run(self.north, room, self.node, moves=1)
        await take(self.east, code, self.node)
        await run(self.east, await self.east.ask("send_back", challenge=code), self.node, moves=1)
        self.ask_later(self.east, "challenge", challenge=self.codes["gone_room"])
        for wire in (self.north, self.east):
            self.ask_later(wire, "challenges")
            self.ask_later(wire, "profile")

    async def generated_names(self):
        for wire in (self.south, self.west):
            wire.unread.clear()
        await start_race(self.south, self.west, generated_names=True, watching="delayed")
        race = (await self.south.expect("room", state="racing"))["race"]
        await self.west.ask("resign")
        await finish(self.south, race, 1)
        code = (await self.south.ask("create_challenge", race=race))["challenge"]
        self.ask_later(self.west, "replay", race=race)
        self.ask_later(self.centre, "challenge", challenge=code)
        self.ask_later(self.centre, "profile", player=self.south.player)

    async def own_site(self):
        member = self.codes["member"] = (await sign_in(self.node, "Member"))["player"]
        room = await call(self.node, "POST rooms", {"players": [member]})
        self.codes["members_room"] = room.json["room"]
        services = self.node.services
        record, _ = await services.races.find(
            (await self.north.ask("profile"))["recent"][0]["race"]
        )
        post = Post("undelivered", services.database.now(), msgspec.msgpack.encode(Notice(record)))
        await services[OutboxStore].add("webhook", post)

    async def news_puzzles_and_operators(self):
        link = (await self.east.ask("challenge", challenge=self.codes["challenge"]))["entries"][0]
        own = (await self.east.ask("create_challenge", race=link["race"]))["challenge"]
        self.ask_later(self.south, "challenge", challenge=own)
        await self.west.ask("mute", player=self.east.player)
        self.ask_later(self.west, "profile", player=self.east.player)
        await self.west.ask("remind", hour=19, time_zone="Europe/Berlin")
        self.ask_later(self.north, "inbox")
        await stock_pool(self.node)
        self.ask_later(self.west, "profile")
        await self.west.ask("puzzle")
        await self.node.services[OperatorStore].set(self.centre.player, True)

    async def unfinished_races(self):
        """Each of these is left after three moves."""
        north, east = self.north, self.east
        for wire in (north, east):
            wire.unread.clear()
        code = await start_race(north, east, open=True, seats=16, first_to=2)
        race = (await north.expect("room", state="racing"))["race"]
        await east.ask("resign")
        await finish(north, race, 1)
        self.ask_later(north, "replay", race=race)
        await north.ask("rematch", ready=False)
        await north.ask("configure", seed="1")
        for wire in (north, east):
            await wire.ask("ready")
        self.codes["open_room"] = code
        await begin_daily(self.west, self.node, make_up=True)
        await self.centre.ask("accept_challenge", challenge=self.codes["challenge"])
        await skip(self.node, 3)
        await self.centre.expect("board")
        for wire in (north, self.west, self.centre):
            await wire.play(WON, stop=3)

    async def answers(self):
        found = []
        for wire, kind, fields in self.questions:
            answer = await wire.ask(kind, **fields)
            assert answer.pop("id") and answer["type"] != "error", answer
            asker = self.wires.index(wire)
            found.append({"asker": asker, "kind": kind, "fields": fields, "answer": answer})
        return found


async def make(folder):
    options = {"time_zone": "America/Los_Angeles", "site": SiteSettings(api_keys=(KEY,))}
    settings = Settings("127.0.0.1", 0, folder, deal_pool=0, max_pace=0, **options)
    async with AsyncExitStack() as stack:
        node = await stack.enter_async_context(running_node(settings))
        database = node.services.database
        await database.call_all([("RPUSH", keys.deals(*pool), *["1"] * 10) for pool in POOLS])
        await go_to(node, "2030-01-16 20:00")
        wires = [await (await Wire.open(node.port)).hello(name=name) for name in NAMES]
        for wire in wires:
            stack.push_async_callback(wire.close)
        story = Story(node, wires)
        await story.days()
        await story.clubs()
        await story.tournaments()
        await story.forfeit_with_a_result_that_waits()
        await story.matches_apart()
        await story.challenges()
        await story.generated_names()
        await story.own_site()
        await story.news_puzzles_and_operators()
        await story.unfinished_races()
        expected = {"tokens": [wire.token for wire in wires], "asked": await story.answers()}
        lines = [line async for line in backup.dump(database, live_too=True)]
        backed_up = [line async for line in backup.dump(database)]
    (DATA / f"format-{FORMAT_VERSION}-backup.jsonl").write_bytes(b"".join(backed_up))
    (DATA / f"format-{FORMAT_VERSION}.jsonl").write_bytes(b"".join(lines))
    answers = json.dumps(expected | story.codes)
    (DATA / f"format-{FORMAT_VERSION}-answers.json").write_text(f"{answers}\n", encoding="utf-8")


if __name__ == "__main__":
    if FORMAT_VERSION <= LAST_RELEASED:
        sys.exit(f"Format {FORMAT_VERSION} has been released, so its fixture never changes.")
    with TemporaryDirectory() as temporary:
        asyncio.run(make(Path(temporary)))
