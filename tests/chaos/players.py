"""Bots that use the real client library, keep trying, and remember all that they see."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack, nullcontext
from functools import partial

from basepyramid_client import Client, Refusal
from basepyramid_protocol import events
from basepyramid_server.bots.policies import steady

THINKING_S = (0.02, 0.1)


class Witness(Client):
    def __init__(self, port, everyone):
        super().__init__(f"127.0.0.1:{port}")
        self.seen = []
        self.sent = defaultdict(set)  # by race and seq
        self.moved_at = 0
        self.endings = []  # of races watched to the finish: the race, and the boards then held
        everyone.append(self)

    def play(self, move):
        self.sent[self.state.room.race, self.state.board.seq + 1].add(move)
        super().play(move)

    def acknowledged(self):
        return [
            e for e in self.seen if isinstance(e, events.Diff) and e.player == self.state.player
        ]

    def _hear(self, event):
        self.seen.append(event)
        super()._hear(event)
        if isinstance(event, events.Diff) and event.player == self.state.player:
            self.moved_at = time.monotonic()
        elif isinstance(event, events.Result):
            self.endings.append((event.race, dict(self.state.boards)))


async def persist(request, done=lambda: False, also=None):
    """A request whose answer was lost may have been carried out: `done` tells."""
    while not done():
        try:
            return await request()
        except Refusal as refusal:
            if refusal.code not in ("unavailable", also):
                raise
            await asyncio.sleep(0.1)
    return None


async def race(player, chance):
    async for board in player.turns():
        await asyncio.sleep(chance.uniform(*THINKING_S))
        if player.state.racing and player.state.board == board:
            player.play(steady(board, chance))
    await player.result()


async def casual(host, guest, fan, chance):
    seed = f"chaos-{chance.getrandbits(32)}"
    code = (await persist(lambda: host.create(seed=seed, countdown_s=chance.choice([0, 1])))).room
    await persist(lambda: guest.join(code))
    await persist(lambda: fan.watch(code))

    async def sit(player):
        # After a lost answer to `create`, the host's connection may be back in its last room.
        await persist(lambda: player.join(code))
        await persist(player.ready, lambda: player.state.room.state != "waiting")
        await race(player, chance)

    await asyncio.gather(sit(host), sit(guest), fan.result())


async def quick(player, chance, searching=None):
    """`searching` is held until there is a match."""

    def matched():
        room = player.state.room
        return room and room.race != last and room.kind == "quick"

    last = player.state.room and player.state.room.race
    async with searching or nullcontext():
        await persist(partial(player.quick, apart=True), matched)
        await player.wait_for(matched)
    await race(player, chance)


async def daily(player, chance):
    await persist(player.daily, lambda: player.state.room and player.state.room.kind == "daily")
    await race(player, chance)


async def attempt(player, enter, chance):
    """Runs a challenge, and gives its code."""

    def is_in():
        room = player.state.room
        return room and room.challenge and room.race != last

    last = player.state.room and player.state.room.race
    await persist(enter, is_in)
    await race(player, chance)
    return player.state.room.challenge


async def invitation(host, friend, chance):
    """The host has gone when the friend opens the link. The last challenge is left waiting."""
    code = (await persist(lambda: host.create(open=True))).room
    await persist(lambda: host.join(code))
    await persist(host.leave, lambda: not host.state.room)
    await persist(lambda: friend.join(code))
    # A node that has died may still count the host as there.
    sent = await attempt(friend, partial(persist, friend.race_later, also="wrong_state"), chance)
    while not any(item.challenge == sent for item in await persist(host.inbox)):
        await asyncio.sleep(0.1)
    await attempt(host, partial(host.accept_challenge, sent), chance)
    await attempt(host, partial(host.send_challenge, friend.state.player), chance)


async def challenge(sender, taker, chance):
    """One sends a run of their own, and the other takes it and sends one back."""
    play = partial(attempt, chance=chance)
    code = (await persist(lambda: sender.create(seats=1, countdown_s=0))).room
    await persist(lambda: sender.join(code))
    await persist(sender.ready, lambda: sender.state.room.state != "waiting")
    await race(sender, chance)
    sent = await persist(partial(sender.create_challenge, sender.state.result.race))
    await play(taker, partial(taker.accept_challenge, sent.challenge))
    reply = await play(taker, partial(taker.send_back, sent.challenge))
    await play(sender, partial(sender.accept_challenge, reply))


async def night_owls(port, everyone, chance, enough, night):
    """Lone guests ask for a quick match one after another. Nobody else begins to, at `night`."""
    has_matched = False
    while not (enough() and has_matched):
        owl = Witness(port, everyone)
        await persist(owl.connect)
        try:
            await quick(owl, chance, night)
        finally:
            await owl.close()
        has_matched |= any(line.ghost for line in owl.state.result.standings)


async def tournament(organiser, entrants, chance):
    """Two rounds, at either pace. An entrant whose node dies as one is dealt may miss it."""
    options = {
        "rounds": 2,
        "break_s": 0,
        "countdown_s": 1,
        "pace": chance.choice(["together", "own"]),
    }
    code = (await persist(lambda: organiser.create_tournament("Chaos", **options))).tournament
    for entrant in entrants:
        await persist(partial(entrant.join_tournament, code))
    await persist(lambda: organiser.start_tournament(code), lambda: entrants[0].tournament.round)

    async def play(entrant):
        async for _ in entrant.rounds():
            async for board in entrant.turns():
                await asyncio.sleep(chance.uniform(*THINKING_S))
                if entrant.state.racing and entrant.state.board == board:
                    entrant.play(steady(board, chance))

    await asyncio.gather(*map(play, entrants))
    await persist(lambda: organiser.manage_tournament(code, "end"))
    await persist(lambda: organiser.follow_tournament(code))
    await organiser.wait_for(lambda: organiser.tournament.stage == "finished")


async def table(port, everyone, chance, enough, night):
    """Three new guests play a few races of each kind, and so on until there have been enough."""
    while not enough():
        async with AsyncExitStack() as stack:
            one, other, fan = guests = [Witness(port, everyone) for _ in range(3)]
            for guest in guests:
                await persist(guest.connect)
                stack.push_async_callback(guest.close)
                await persist(guest.inbox)
            for kind in chance.sample(
                ["casual", "link", "quick", "quick", "daily", "tournament", "challenge"], 7
            ):
                if enough():
                    return
                if kind == "casual":
                    await casual(one, other, fan, chance)
                elif kind == "tournament":
                    await tournament(fan, [one, other], chance)
                elif kind == "link":
                    await invitation(one, other, chance)
                elif kind == "challenge":
                    await challenge(one, other, chance)
                elif kind == "daily" or not night.locked():
                    way = quick if kind == "quick" else daily
                    await asyncio.gather(way(one, chance), way(other, chance))
