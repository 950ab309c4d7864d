"""Random evenings on two nodes. After each action, every open page must agree with a fresh load of
it, and with a model of who is in and whose name is hidden."""

from functools import partial
from random import Random

import pytest
from websockets.exceptions import ConnectionClosed

from basepyramid_server.features.tournaments import feed
from basepyramid_server.race.names.naming import generated_name
from tests.support.clock import skip
from tests.support.wire import until

NAMES = ("Host", "Ann", "Bob", "Cat")
STEPS = 60
# How often each is chosen.
ACTIONS = {"join": 5, "start": 4, "resign": 4, "wait": 3, "on a player": 3}
ACTIONS |= {"leave": 2, "next_deal": 2, "reload": 2, "on the whole": 1}


class Page:
    """Knows only what it was sent, and asks for the standings only when told that they changed."""

    def __init__(self, wire, probe, code):
        self.wire, self._probe, self._code, self._standings = wire, probe, code, {}

    async def open(self):
        await self.wire.ask("play_tournaments")
        await self.wire.ask("follow_tournament", tournament=self._code)
        return self

    async def shown(self):
        await self.wire.ask("ping")  # which fails at once if this device has been closed
        news = next(one for one in reversed(self.wire.frames) if one["type"] == "tournament")
        if self._standings.get("version", 0) != news["standings_version"] or not self._standings:
            self._standings = await self.wire.ask("standings", tournament=self._code)
        return _comparable(news, self._standings)

    async def fresh(self):
        news = await self._probe.ask("follow_tournament", tournament=self._code)
        return _comparable(news, await self._probe.ask("standings", tournament=self._code))

    async def settled(self):
        seen = []

        async def agrees():
            seen[:] = await self.shown(), await self.fresh()
            return seen[0] == seen[1]

        try:
            await until(agrees)
        except TimeoutError:
            assert seen[0] == seen[1]
        return seen[0]


def _comparable(news, standings):
    return news | {"id": None, "elsewhere": None}, standings | {"id": None}


class Evening:
    def __init__(self, chance, nodes, dial):
        self.chance, self.nodes, self.dial = chance, nodes, dial
        self.entered, self.left, self.barred, self.hidden = set(), set(), set(), set()
        self.is_open_to_all = self.has_taken_over = False
        self.rounds_dealt = set()
        self.pages, self.people, self.probes = {}, {}, {}

    async def begin(self, pace):
        for name in (*NAMES, "Projector"):
            self.people[name] = self.probes[name] = await self.dial(self.nodes[0], name=name)
        terms = {"name": "Cup", "rounds": 20, "pace": pace, "countdown_s": 30, "break_s": 600}
        terms["open_s"] = 86_400
        made = await self.people["Host"].ask("create_tournament", **terms)
        self.code, self.watch_code = made["tournament"], made["watch_code"]
        for name in ("Ann", "Bob"):
            await self.people[name].ask("join_tournament", tournament=self.code)
            await self.people[name].ask("play_tournaments", play=False)
            self.entered.add(name)
        for name in self.people:
            await self.open_page(name, 0)
        await self.open_page("Ann", 1)

    async def open_page(self, name, device):
        if old := self.pages.get((name, device)):
            await old.wire.close()
        wire = await self.dial(self.chance.choice(self.nodes), token=self.people[name].token)
        code = self.watch_code if name == "Projector" else self.code
        self.pages[name, device] = await Page(wire, self.probes[name], code).open()

    async def act(self):
        name, device = self.chance.choice([key for key in self.pages if key[0] != "Projector"])
        [action] = self.chance.choices(list(ACTIONS), list(ACTIONS.values()))
        if action == "start" and self.is_open_to_all:
            action = "next_deal"
        self.has_taken_over |= name == "Ann" and action in ("join", "next_deal")
        await self.despite_takeover((name, device), partial(self.do, action, name, device))

    async def do(self, action, name, device):
        wire, host = self.pages[name, device].wire, self.pages["Host", 0].wire
        before = (await self.pages[name, device].fresh())[0]
        if action == "join":
            answer = await wire.ask("join_tournament", tournament=self.code)
            assert (answer["type"] != "error") == (name in self.entered or "can_enter" in before)
            if answer["type"] != "error":
                self.entered.add(name)
                self.left.discard(name)
        elif action == "leave":
            still_in = (await wire.ask("leave_tournament", tournament=self.code))["entered"]
            if still_in:
                self.left.add(name)
            else:
                self.entered.discard(name)
            await self.open_page(name, device)
        elif action == "next_deal":
            answer = await wire.ask("next_deal", tournament=self.code)
            if answer["type"] != "room" and before.get("turn") == "open":  # it has just ended
                await wire.expect("tournament", round=before["round"], turn=None)
            if answer["type"] == "room" and before.get("turn") != "dealt":
                self.left.discard(name)
        elif action == "start":
            await host.ask("start_tournament", tournament=self.code)
        elif action == "on a player":
            await self.judge(host, name)
        elif action == "on the whole":
            offered = (await self.pages["Host", 0].fresh())[0].get("actions", [])
            if choices := [one for one in offered if one not in ("start", "end")]:
                assert await self.manage(host, self.chance.choice(choices))
        elif action == "resign":
            await wire.ask("resign")
        elif action == "wait":
            await skip(self.nodes[0], self.chance.choice([31, 31, 271]), self.nodes[1])
        else:
            await self.open_page(name, device)

    async def judge(self, host, name):
        action = self.chance.choice(["remove", "bar", "unbar", "hide_name", "show_name", "strike"])
        if not await self.manage(host, action, player=self.people[name].player, round=1):
            return
        if action in ("remove", "bar"):
            self.entered.discard(name)
        if action in ("bar", "unbar"):
            (self.barred.add if action == "bar" else self.barred.discard)(name)
        if action in ("bar", "hide_name", "show_name"):
            (self.hidden.discard if action == "show_name" else self.hidden.add)(name)

    async def manage(self, host, action, **fields):
        answer = await host.ask("manage_tournament", tournament=self.code, action=action, **fields)
        return answer["type"] != "error"

    async def check(self):
        for key in self.pages:
            news, standings = await self.despite_takeover(key, partial(self.settled, key))
            self.is_open_to_all = news["closes_at_ms"] is not None
            name = key[0]
            if news.get("turn") == "dealt":
                self.rounds_dealt.add(news.get("dealt", news["round"]))
            assert news["entered"] == (name in self.entered)
            assert (news["entry"] == "barred") == (name in self.barred)
            if news["stage"] != "finished":
                assert (news["entry"] == "left") == (name in self.left & self.entered)
            assert sorted(one["name"] for one in standings["entries"]) == sorted(
                generated_name(self.people[one].player) if one in self.hidden else one
                for one in self.entered
            )
            barred = {one["name"] for one in standings.get("barred", [])}
            assert barred == (self.barred if name == "Host" else set())

    async def settled(self, key):
        return await self.pages[key].settled()

    async def despite_takeover(self, key, step):
        """A device whose seat was taken by the other is closed, and its player opens it again."""
        try:
            return await step()
        except (AssertionError, ConnectionClosed):
            if not any(one.get("code") == "replaced" for one in self.pages[key].wire.frames):
                raise
        assert self.has_taken_over, "A seat moved to a device that never asked for it."
        await self.open_page(*key)
        return await step()


@pytest.mark.parametrize(("seed", "pace"), [(1, "together"), (2, "together"), (4, "own")])
async def test_every_open_page_agrees_with_a_fresh_load(
    seed, pace, new_node, deals, dial, monkeypatch
):
    monkeypatch.setattr(feed, "TICK_S", 0.02)
    deals(*["1"] * 30)
    nodes = [await new_node(rate_limits=False) for _ in range(2)]
    evening = Evening(Random(seed), nodes, dial)
    await evening.begin(pace)
    for _ in range(STEPS):
        await evening.act()
        await evening.check()
    await evening.manage(evening.people["Host"], "end")
    await evening.pages["Projector", 0].wire.expect("tournament", stage="finished")
    await evening.check()
    assert len(evening.rounds_dealt) >= 2, "This seed plays too few rounds to test much."
