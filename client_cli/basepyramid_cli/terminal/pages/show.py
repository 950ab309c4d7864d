"""Something to watch on any server: the best live race, or else the best finished one."""

import asyncio
import time
from contextlib import suppress

from rich.text import Text

from basepyramid_cli.terminal.pages.public_rooms import PublicRoomsPage
from basepyramid_cli.terminal.pages.replay import ReplayPage
from basepyramid_cli.terminal.pages.result import ResultPage
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import Refusal, events

LINGER_S = 8  # on a race's end, which offers its deal
MAX_SEEN = 30


class ShowPage(FetchedPage[list[events.Listing]]):
    """Keeps looking for a live race, whose page then lies over this one until it is over."""

    REFRESH_S = 2

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._playing: tuple[events.Show, ReplayPage] | None = None
        self._seen: list[str] = []
        self._watched: set[str] = set()  # live rooms, so that leaving one does not lead back to it
        self._next_show, self._is_asking = 0.0, False

    async def fetch(self) -> list[events.Listing]:
        live = [one for one in await self.client.rooms() if one.state == "racing" and one.active]
        self._watched &= {one.room for one in live}
        if fresh := [one for one in live if one.room not in self._watched]:
            best = max(fresh, key=lambda one: (len(one.names) > 1, one.watching != "progress"))
            self._watched.add(best.room)
            with suppress(Refusal):  # its deal may be locked to this player
                await self.client.watch(best.room)
                self.shell.do(self._leave_at_end(best.room))
        return live

    async def _leave_at_end(self, code: str) -> None:
        """Goes on from a live race's result, unless the viewer has done something there."""

        def is_there() -> bool:
            return self.client.state.room is not None and self.client.state.room.room == code

        while is_there() and not self.client.state.result:
            await asyncio.sleep(self.REFRESH_S / 4)
        await asyncio.sleep(LINGER_S)
        is_idle = is_there() and not (self.client.state.me or self.client.state.waiter)
        if is_idle and isinstance(self.shell.page, ResultPage):
            await self.client.leave()

    def tick(self) -> None:
        super().tick()
        if self._playing:
            self._playing[1].tick()
            if not self._playing[1].playback.at_end:
                self._next_show = time.monotonic() + LINGER_S
        if self.data is not None and time.monotonic() >= self._next_show:
            self._skip()

    def hear(self, event: events.Event | None) -> None:
        if self._playing:
            self._playing[1].hear(event)

    def title(self) -> tuple[str, str]:
        if not self._playing:
            return "watch", ""
        show = self._playing[0]
        names = {"day": f"the best runs of {show.day}", "bots": "two bots on a fresh deal"}
        return names.get(show.kind, "a recent race"), "not live"

    def body(self) -> list[Text]:
        return self._playing[1].body() if self._playing else self.message("Finding a race...")

    def hint(self) -> Text:
        if not self._playing:
            return Text()
        page = self._playing[1]
        if not page.playback.at_end:
            return page.hint()
        return self.text(f"{page.close_finish()}Press a to race this deal.", "accent", "a")

    def bindings(self) -> Keys:
        if self._playing:
            yield self._playing[1].ghost_key("race this deal")
            yield Key("enter", "next", self._skip)
        yield Key("tab", "public rooms", self.opening(PublicRoomsPage))

    def _skip(self) -> None:
        if not self._is_asking:
            self._is_asking, self._next_show = True, time.monotonic() + self.REFRESH_S
            # One that is locked has now been seen, and a busy server is asked again.
            self.shell.do(self._play_next(), quietly=True)

    async def _play_next(self) -> None:
        try:
            show = await self.client.show(tuple(self._seen[-MAX_SEEN:]))
            self._seen.append(show.race)
            self._playing = show, ReplayPage(self.shell, await self.client.replay(race=show.race))
            self._playing[1].shown()
        finally:
            self._is_asking = False
