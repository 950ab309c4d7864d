"""People come and go at random, and the room is checked against a model after every step."""

import random

import pytest

from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.updates import RoomUpdater
from tests.support.clock import skip
from tests.support.wire import latest, until, view

OFFERS = {
    "ready": ("ready", {}),
    "unready": ("ready", {"ready": False}),
    "rematch": ("rematch", {}),
    "start": ("start", {}),
}


def has_seat(player, room):
    return any(one["player"] == player and not one["gone"] for one in room["players"])


class Party:
    """Five people, and a model of the wins that each should have and the results that they ran."""

    def __init__(self, node, dial, chance, is_open):
        self.node, self.dial, self.chance, self.is_open = node, dial, chance, is_open
        self.wires, self.wins, self.results = [], {}, {}
        self.hidden, self.everyone, self.abandoned = set(), [], []

    async def arrive(self, **fields):
        wire = await self.dial(self.node, wait=True, guide=True, **fields)
        if not fields:
            await wire.ask("results")
            self.everyone.append(wire)
        return wire

    async def open(self):
        self.wires = [await self.arrive() for _ in range(5)]
        size = {"open": True} if self.is_open else {"seats": self.chance.randint(2, 3)}
        plays = self.chance.random() < 0.7
        room = await self.wires[0].ask("create", play=plays, countdown_s=2, **size)
        self.code, self.fan, self.host = room["room"], await self.dial(self.node), room["host"]
        await self.fan.ask("watch", room=room["watch_code"])

    async def drop(self, wire):
        await wire.close()
        staying = len(self.connected()) + len(self.abandoned) + 1
        await until(lambda: len(self.node._listener.sessions) == staying)

    async def change_browser(self, at):
        """The link is opened again where there is no token. The first page sleeps, or is closed."""
        first = self.wires[at]
        if self.chance.random() < 0.5:
            await self.drop(first)
        else:
            await first.ask("away")
            self.abandoned.append(first)
        self.wires[at] = second = await self.arrive()
        room = await second.ask("join", room=self.code, look=True)
        if self.is_open:
            assert room["you"]["part"] in ("player", "next")

    def connected(self):
        return [wire for wire in self.wires if wire.socket.close_code is None]

    async def room(self):
        await self.node.services[RoomUpdater].change(self.code)
        feed = self.node.services[FeedRegistry]._open[self.code]
        await feed.wait_for_event(
            (await self.node.services[RoomUpdater].change(self.code, feed.attend))[1]
        )
        return await view(self.fan)

    async def act(self):
        at = self.chance.randrange(len(self.wires))
        wire, other = self.wires[at], self.chance.choice(self.wires).player
        if wire not in self.connected():
            self.wires[at] = wire = await self.arrive(token=wire.token)
            await wire.ask("join", room=self.code, look=True)
            return
        kind, fields = self.chance.choice(
            [
                *[("join", {"room": self.code}), ("ready", {}), ("rematch", {})] * 3,
                *[("resign", {}), ("drop", {}), ("wait", {})] * 2,
                ("join", {"room": self.code, "look": True}),
                ("watch", {"room": self.code}),
                ("ready", {"ready": False}),
                ("away", {"away": self.chance.random() < 0.5}),
                ("leave", {}),
                ("start", {}),
                ("hand_over", {"player": other}),
                ("configure", {} if self.is_open else {"seats": self.chance.randint(2, 4)}),
                ("hold", {"hold": self.chance.random() < 0.5}),
                ("change_browser", {}),
                *[("offer", {})] * 2,
                ("move", {"seq": 1, "action": "pair", "cards": ["5D", "8C"]}),
            ]
        )
        if kind == "drop":
            await self.drop(wire)
        elif kind == "change_browser":
            if len(self.everyone) < 12:
                await self.change_browser(at)
        elif kind == "offer":
            await self.take_an_offer(wire)
        elif kind == "wait":
            await skip(self.node, self.chance.choice([2, 4, 21, 61]))
        else:
            assert (await wire.ask(kind, **fields)).get("code") != "unavailable"
            if kind == "away":
                (self.hidden.add if fields["away"] else self.hidden.discard)(wire)

        if kind in ("leave", "hand_over") or self.host is None:
            self.host = (await self.room())["host"]

    async def take_an_offer(self, wire):
        if (await wire.ask("history"))["type"] == "error":  # they are in no room
            return
        room = latest(wire, "room")
        offers = [OFFERS[code] for code in room["you"].get("can", ()) if code in OFFERS]
        if offers and room["state"] != "countdown":  # which can end at any moment
            kind, fields = self.chance.choice(offers)
            assert (await wire.ask(kind, **fields))["type"] == "room", (kind, room)

    async def check_results(self):
        """Each browser is given the result of each race that it ran, once."""
        await self.fan.ask("profile")  # which waits for the last race to be counted
        for first in self.everyone:
            wire, given = await self.arrive(token=first.token), []
            while found := (await wire.ask("results"))["results"]:
                given.append(found[0]["result"]["race"])
                await wire.ask("result_seen", race=given[-1])
            assert given == [race for race, ran in self.results.items() if wire.player in ran][-20:]

    async def check(self):
        room = await self.room()
        if self.is_open:
            self.host = self.host or room["host"]
            assert room["host"] == self.host
        for result in await self.fan.seen("result"):
            if result["race"] not in self.results:
                self.results[result["race"]] = [line["player"] for line in result["standings"]]
                first = [line["player"] for line in result["standings"] if line["place"] == 1]
                if len(first) < len(result["standings"]):
                    self.wins |= {player: self.wins.get(player, 0) + 1 for player in first}
        people = [one["player"] for one in (*room["players"], *room.get("waiters", ()))]
        assert len(people) == len(set(people))
        assert len(room["players"]) <= room["seats"]
        assert all(one["wins"] == self.wins.get(one["player"], 0) for one in room["players"])
        if room["state"] == "waiting" and len(room["players"]) < room["seats"]:
            assert all(one["looking"] for one in room.get("waiters", ()))

    async def let_race(self, wire):
        """Gets this person into a race, with no help from anybody who is not there."""
        helpers = [wire, *(one for one in self.connected() if one not in {wire, *self.hidden})]

        async def somebody(kind, **fields):
            for helper in helpers:
                if (await helper.ask(kind, **fields))["type"] != "error":
                    return

        async def after(seconds):
            await skip(self.node, seconds)
            return await self.room()

        await wire.ask("away", away=False)
        self.hidden.discard(wire)
        assert (await wire.ask("join", room=self.code))["type"] == "room"
        for helper in helpers:  # so that no race starts before this one
            await helper.ask("ready", ready=False)
        await after(3)
        await after(601)
        if (await after(61))["state"] == "finished":
            await somebody("rematch", ready=False)
        await somebody("hold", hold=False)
        for helper in helpers[1:]:  # those who are there make room, by standing up to watch
            if not has_seat(wire.player, await self.room()):
                assert not self.is_open
                await helper.ask("watch", room=self.code)
        await wire.ask("ready")
        if (await after(0))["state"] == "waiting":
            await self.room()
            await after(61)
            await somebody("start")
        room = await self.room()
        assert room["state"] != "waiting" and has_seat(wire.player, room), room


@pytest.mark.parametrize("seed", range(8))
async def test_nobody_who_is_there_is_ever_left_with_no_way_into_a_race(
    new_node, dial, deals, seed
):
    deals(*["1"] * 200)
    chance = random.Random(seed)
    node = await new_node(rate_limits=False, room_expiry_s=86_400)
    party = Party(node, dial, chance, is_open=seed % 2 == 0)
    await party.open()
    for _ in range(8):
        for _ in range(20):
            await party.act()
            await party.check()
        if party.connected():
            await party.let_race(chance.choice(party.connected()))
            await party.check()
    assert len(party.results) >= 3
    assert len(party.everyone) > len(party.wires)
    await party.check_results()
