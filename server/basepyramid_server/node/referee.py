"""Every change to a room: read it, decide with `race`, and write it if nobody else has."""

import asyncio
import random
import secrets
from collections.abc import Callable
from weakref import WeakValueDictionary

from basepyramid_protocol import codes, requests
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.bots import steady
from basepyramid_server.race import seating, timing
from basepyramid_server.race.room import Attendance, Guest, Room
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.deals import DealStore
from basepyramid_server.store.moves import MoveStore
from basepyramid_server.store.rooms import RoomStore, Stored

MAX_ATTEMPTS = 30


class NoSuchRoom(Refusal):
    def __init__(self, message: str = "There is no room with that code. It may have expired."):
        super().__init__(Code.NO_SUCH_ROOM, message)


def new_race_id() -> str:
    return secrets.token_hex(12)


class Referee:
    def __init__(self, database: Database, node: str, room_expiry_s: int) -> None:
        self.node = node
        self.live_nodes = frozenset([node])
        self.rooms = RoomStore(database)
        self.moves = MoveStore(database)
        self.deals = DealStore(database)
        # Set when something may have fallen due sooner than the timers expect.
        self.hurry = asyncio.Event()
        self._expiry_ms = room_expiry_s * 1000
        # Changes from one node queue up here, so only those from different nodes ever collide.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(self, asked: requests.Create, host: Guest, holder: str) -> str:
        for _ in range(MAX_ATTEMPTS):
            code, watch_code = _code(codes.JOIN_CODE_LENGTH), _code(codes.WATCH_CODE_LENGTH)
            stored = await self.rooms.load(code)
            room = seating.open_room(
                asked, host, holder, (code, watch_code), new_race_id(), stored.now
            )
            room.lost_ms = stored.lost_ms
            self.mark_present(room, host.player)
            if stored.room is None and await self.rooms.claim_watch_code(watch_code, code):
                if await self._save(stored, room, holder):
                    return code
                await self.rooms.release_watch_code(watch_code)
        raise Unavailable

    async def change(
        self, code: str, action: Callable[[Room], None] = lambda room: None, by: str = ""
    ) -> tuple[Stored, int]:
        """Apply what is due, then `action`, which may run more than once.

        Gives what was decided on, with the room as changed, and the room's last event number.
        """
        async with self._turns.setdefault(code, asyncio.Lock()):
            for attempt in range(MAX_ATTEMPTS):
                stored = await self.rooms.load(code)
                if room := stored.room:
                    timing.make_up_for_outage(room, stored.lost_ms)
                    timing.drop_dead_nodes(room, self.live_nodes)
                    timing.advance(room, stored.now)
                if room is None or timing.has_expired(room, stored.now, self._expiry_ms):
                    if await self.rooms.delete(code, stored):
                        raise NoSuchRoom
                    continue
                action(room)
                if n := await self._save(stored, room, by):
                    return stored, n
                await asyncio.sleep(random.uniform(0, 0.002 * attempt))
        raise Unavailable

    async def attend_to(self, code: str) -> None:
        """Do all that has fallen due in a room, its bots' moves included."""
        stored, _ = await self.change(code)
        room = stored.room
        assert room
        due = [s for s in room.playing() if s.house and timing.bot_due(room, s) <= stored.now]
        for seat in due:
            board, seq = room.board_after(stored.moves[seat.player]), seat.score.seq
            move = steady.choose(board.view(seq), random.Random())
            after, _ = board.play(move)
            await self.moves.commit(room, seat.player, seat.holder, seq + 1, move, after)
        if due:
            await self.change(code)

    def mark_present(self, room: Room, player: str) -> None:
        """Ahead of this node's next report, so that a newcomer never shows as away."""
        here = room.attendance.setdefault(self.node, Attendance())
        here.members |= {player}

    async def _save(self, stored: Stored, room: Room, by: str) -> int | None:
        timing.advance(room, stored.now)
        timing.begin_race_if_due(room, stored.now)
        if timing.needs_deal(room):
            # If the write then collides, this deal is never used. Proving another is cheap.
            room.race.seed = await self.deals.take(room.options.variant)
        if room.can_start() and (room.race.seed or room.race.deck):
            timing.begin_countdown(room, stored.now)
        due = timing.next_due(room, stored.now, self._expiry_ms)
        n = await self.rooms.save(stored, room, due, by)
        if due < stored.now + timing.DEAL_RETRY_MS:
            self.hurry.set()
        return n


def _code(length: int) -> str:
    return "".join(secrets.choice(codes.ALPHABET) for _ in range(length))
