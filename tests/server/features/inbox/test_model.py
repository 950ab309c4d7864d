"""People use one link and challenge each other at random, over weeks. After every step, the turns
in each inbox are checked against a model."""

import random

import pytest

from tests.support.challenges import inbox, meet, run
from tests.support.clock import skip

pytestmark = pytest.mark.fixed_day

DAY_S = 86_400


class Friends:
    def __init__(self, node, wires, chance):
        self.node, self.wires, self.chance = node, wires, chance
        self.day, self.code, self.visited = 0, "", 0
        self.taking_part, self.muted = set(), set()  # the second has who has muted whom
        self.challenges, self.in_room = {}, None  # each has its sender, day, runs and turns
        self.runs = 0

    async def open_link(self, wire):
        if not self.code or self.day - self.visited > 7:
            self.code = (await wire.ask("create", open=True))["room"]
            self.taking_part, self.in_room = set(), None
        assert (await wire.ask("join", room=self.code, look=True))["type"] == "room"
        self.visited = self.day
        self.taking_part.add(wire)
        if self.in_room:
            self.invite(self.in_room, [wire])

    def invite(self, code, wires):
        one = self.challenges[code]
        for wire in set(wires) - one["ran"] - one["told"]:
            if (wire, one["sender"]) not in self.muted and self.is_open(code):
                one["told"].add(wire)
                one["turns"].add(wire)

    def is_open(self, code):
        return self.day - self.challenges[code]["day"] < 7

    async def play(self, wire, room, to=None):
        code = room["challenge"]
        new = {
            "sender": wire,
            "to": to,
            "day": self.day,
            "ran": set(),
            "told": set(),
            "turns": set(),
        }
        one = self.challenges.setdefault(code, new)
        await run(wire, room, self.node, moves=self.chance.randrange(3))
        await wire.ask("profile")  # which waits for the run to be counted
        one["ran"].add(wire)
        one["turns"].discard(wire)
        self.invite(code, [to] if to else self.taking_part if code == self.in_room else [])
        self.runs += 1

    async def play_now(self, wire):
        await self.open_link(wire)
        last, room = self.in_room, await wire.ask("race_later")
        ran = self.challenges[last]["ran"] if last and self.is_open(last) else None
        if ran == {wire}:
            assert room["code"] == "already_played"
            return
        assert (room["challenge"] == last) == (ran is not None and wire not in ran)
        self.in_room = room["challenge"]
        await self.play(wire, room)

    async def send(self, wire, other):
        waits = any(
            (one["sender"], one["to"]) == (wire, other)
            and other not in one["ran"]
            and self.is_open(code)
            for code, one in self.challenges.items()
        )
        room = await wire.ask("send_challenge", player=other.player)
        assert room.get("code") == ("locked" if waits or (other, wire) in self.muted else None)
        if room["type"] == "room":
            await self.play(wire, room, other)

    def turns_of(self, wire):
        return [c for c, one in self.challenges.items() if wire in one["turns"] and self.is_open(c)]

    async def act(self):
        wire, other = self.chance.sample(self.wires, 2)
        turns = self.turns_of(wire)
        code = self.chance.choice(turns) if turns else None
        await wire.ask("away", away=False)
        match self.chance.choice(
            ["look", "now", "now", "send", "take", "take", "no", "mute", "wait"]
        ):
            case "look":
                await self.open_link(wire)
            case "now":
                await self.play_now(wire)
            case "send":
                await self.send(wire, other)
            case "take" if code:
                await self.play(wire, await wire.ask("accept_challenge", challenge=code))
            case "no" if code:
                await wire.ask("decline_challenge", challenge=code)
                self.challenges[code]["turns"].discard(wire)
                if self.challenges[code]["to"] is wire:
                    self.challenges[code]["to"] = None
            case "mute":
                self.muted ^= {(wire, other)}
                await wire.ask("mute", player=other.player, muted=(wire, other) in self.muted)
                for one in self.challenges.values():
                    if one["sender"] is other and (wire, other) in self.muted:
                        one["turns"].discard(wire)
            case "wait":
                await wire.ask("away")
                self.day += (days := self.chance.choice([2, 2, 4]))
                await skip(self.node, days * DAY_S)
        await wire.ask("away")

    async def check(self):
        for wire in self.wires:
            turns = [one for one in await inbox(wire) if one["kind"] == "your_turn"]
            assert sorted(one["challenge"] for one in turns) == sorted(self.turns_of(wire))


@pytest.mark.parametrize("seed", range(4))
async def test_everyone_is_told_of_just_the_turns_that_wait_for_them(new_node, dial, deals, seed):
    deals(*["1"] * 200)
    node = await new_node(rate_limits=False)
    wires = [await dial(node) for _ in range(3)]
    await meet(*wires)
    friends = Friends(node, wires, random.Random(seed))
    for _ in range(60):
        await friends.act()
        await friends.check()
    assert friends.runs >= 10
