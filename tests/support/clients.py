"""The Python client and the browser's, behind one interface, so that one test can drive either."""

import asyncio

from basepyramid_protocol import Refusal, codec
from basepyramid_protocol.fields import Message
from tests.support.decks import move_of
from tests.support.wire import until


class Driver:
    async def reaches(self, **wanted):
        """Waits until these fields of `state` have these values."""

        async def matches():
            return wanted.items() <= (await self.state()).items()

        try:
            await until(matches)
        except TimeoutError:
            raise AssertionError(f"wanted {wanted}, but {await self.state()}") from None


class PythonDriver(Driver):
    def __init__(self, client):
        self._client, self._left = client, None
        self.token = client.token
        client.listeners.append(self._note)

    async def ask(self, kind, **fields):
        """Gives the code of its refusal, if it is refused."""
        try:
            await self._client._ask(codec.to_request({"type": kind, **fields}), Message)
        except Refusal as refusal:
            return refusal.code
        return None

    async def ask_and_give_up(self, kind, **fields):
        asking = asyncio.create_task(self.ask(kind, **fields))
        await until(lambda: self._client._asked)
        asking.cancel()

    async def play(self, steps):
        for step in steps:
            self._client.play(move_of(step))

    async def state(self):
        client, state = self._client, self._client.state
        board = state.boards.get(state.player)
        return {
            "player": state.player,
            "online": client.online,
            "stopped": client.failure and client.failure.code,
            "room": state.room and state.room.room,
            "stage": state.room and state.room.state,
            "has_seat": state.me is not None,
            "searching": state.queue is not None,
            "seq": board and board.seq,
            "unanswered": len(state._unanswered),
            "left": self._left,
        }

    def _note(self, event):
        self._left = getattr(event, "reason", None) or self._left


class BrowserDriver(Driver):
    @classmethod
    async def open(cls, tab):
        driver = cls()
        driver._page = tab.page
        driver.token = await tab.evaluate_with_source("""async () => {
            const { Client } = await import("/source/net/client.js");
            window.client = new Client();
            client.listen((event) => { window.left = event?.reason ?? window.left; });
            await client.ask("ping");
            return client.connection.welcome.token;
        }""")
        return driver

    async def ask(self, kind, **fields):
        asking = "([kind, fields]) => client.ask(kind, fields).then(() => null, (why) => why.code)"
        return await self._page.evaluate(asking, [kind, fields])

    async def ask_and_give_up(self, kind, **fields):
        asking = """async ([kind, fields]) => {
            const timeout = AbortSignal.timeout;
            AbortSignal.timeout = () => timeout.call(AbortSignal, 50);
            const answer = client.ask(kind, fields);
            AbortSignal.timeout = timeout;
            return answer.catch((why) => why.code);
        }"""
        assert await self._page.evaluate(asking, [kind, fields]) == "unavailable"

    async def play(self, steps):
        playing = "(steps) => steps.forEach(({ action, cards }) => client.play({ action, cards }))"
        await self._page.evaluate(playing, steps)

    async def state(self):
        return await self._page.evaluate("""({
            player: client.player,
            online: client.connection.online,
            stopped: client.connection.stopped || null,
            room: client.state.room?.room ?? null,
            stage: client.state.room?.state ?? null,
            has_seat: client.state.me !== undefined,
            searching: client.state.queue !== null,
            seq: client.state.boards.get(client.player)?.seq ?? null,
            unanswered: client.state.unanswered.length,
            left: window.left ?? null,
        })""")
