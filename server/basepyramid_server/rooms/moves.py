"""Checks a player's move against the rules, stores it, and only then answers it.

A move that goes smoothly needs no task: it is handed to the store, which calls back.
"""

import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache
from typing import Any, TypeAlias

from basepyramid_protocol import Code, Refusal, requests, t
from basepyramid_protocol.cards import Action, Card, Move
from basepyramid_server.race.rewinds import undo_of
from basepyramid_server.race.room import status_after
from basepyramid_server.rooms.feed import RoomFeed
from basepyramid_server.rooms.move_store import MoveStore, PendingMove
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.rooms.viewer import Viewer
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deadlines import Deadline
from basepyramid_server.store.encoding import number_of

# Redis refuses a move only when this node's copy is behind, and each attempt first catches up.
MAX_ATTEMPTS = 3

Asked: TypeAlias = requests.Move | requests.Undo
# Called once, with None if the move has had its answer, or else with the work that will answer it.
OnDone: TypeAlias = Callable[[Coroutine[Any, Any, None] | None], None]


class MoveHandler:
    def __init__(self, services: Services) -> None:
        self._moves, self._updater = services[MoveStore], services[RoomUpdater]
        self._metrics = services.metrics

    def submit(self, asked: requests.Move, viewer: Viewer, feed: RoomFeed, done: OnDone) -> None:
        """Starts a move on its way. It either raises a Refusal or leads to a call of `done`."""
        if viewer.awaiting_resync:
            raise Unavailable
        if (pending := _check(asked, viewer, feed)) is None:
            done(None)
            return
        began, connection = time.monotonic(), viewer.connection

        def stored(event: bytes | None) -> None:
            if event:
                self._note_stored(pending, began)
                if connection.unanswered:  # its announcement has not come first
                    feed.on_own_event(event)
            done(self._retry(asked, viewer, feed, event) if connection.unanswered else None)

        self._moves.submit(pending, stored)

    async def undo(
        self,
        asked: requests.Undo,
        viewer: Viewer,
        feed: RoomFeed,
        note_help: Callable[[], Awaitable[None]],
    ) -> None:
        """Stores an undo as a move is stored. Only one that the rules allow counts as help."""
        if viewer.awaiting_resync:
            raise Unavailable
        viewer.connection.move_seq = asked.seq  # so that the feed's `board` is the answer
        if _check(asked, viewer, feed):
            await note_help()
            if pending := _check(asked, viewer, feed):
                await self._retry(asked, viewer, feed, await self._moves.commit(pending))

    async def _retry(
        self, asked: Asked, viewer: Viewer, feed: RoomFeed, event: bytes | None
    ) -> None:
        """Catches up with Redis, and submits the move again if it has still had no answer."""
        attempts = 1
        try:
            while event is not None:
                n = number_of(event) if event else await self._updater.reread(feed.code)
                # The feed answers with the diff. If it reloads instead, `_check` sends the board.
                await feed.wait_for_event(n)
                if not viewer.connection.unanswered or not (pending := _check(asked, viewer, feed)):
                    return
                if attempts == MAX_ATTEMPTS:
                    break
                attempts, began = attempts + 1, time.monotonic()
                if event := await self._moves.commit(pending):
                    self._note_stored(pending, began)
            raise Unavailable
        except Unavailable:
            viewer.awaiting_resync = True
            feed.resync()
            raise

    def _note_stored(self, pending: PendingMove, began: float) -> None:
        if self._metrics.wanted:
            self._metrics.moves.inc()
            self._metrics.commit.observe(time.monotonic() - began)
        if pending.ends_board:
            self._updater.alarms.set(Deadline.of_room(pending.code))


@cache  # a request's cards are real ones, so there are few
def _move_of(action: Action, *cards: Card) -> Move:
    return Move(action, cards)


def _check(asked: Asked, viewer: Viewer, feed: RoomFeed) -> PendingMove | None:
    """Gives a legal move, ready to store; or None for a resent one, which is answered here."""
    if viewer.own_board and not feed.replica.room.race.paused_at:
        cursor, permit = viewer.own_board
        is_next = asked.seq == cursor.seq + 1 and asked.race in (None, cursor.race)
        if is_next and not cursor.rewinding:
            if isinstance(asked, requests.Undo):
                made = feed.replica.moves[cursor.player]
                undo = undo_of(made)
                left = feed.replica.room.board_after(made[: undo.to]).left
                return permit.pending(asked.seq, undo, left, "playing")
            move = _move_of(asked.action, *asked.cards or ())
            after = cursor.try_out(move)[0]
            status = status_after(after, cursor.lifelines)
            return permit.pending(asked.seq, move, after.left, status)
    # The rest are in the order that the protocol gives.
    replica = feed.replica
    room, seat = replica.room, viewer.seat(replica.room)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, t("You are watching this race, not playing in it."))
    if asked.race not in (None, room.race.id):
        raise Refusal(Code.NOT_PLAYING, t("That move was meant for another race."))
    if seat.player not in replica.live:
        raise Refusal(Code.NOT_PLAYING, t("The race has not started yet."))
    cursor = replica.live[seat.player]
    if asked.seq <= cursor.seq:
        viewer.connection.answer(replica.board(cursor, seat))
        return None
    if not seat.playing:
        raise Refusal(Code.NOT_PLAYING, t("Your race is over."))
    if room.race.paused_at:
        raise Refusal(Code.NOT_PLAYING, t("This run is paused."))
    if cursor.rewinding:
        why = t("You are stuck. A lifeline will take you back in a moment.")
        raise Refusal(Code.NOT_PLAYING, why)
    why = t("The next move on this board is number {seq}.", seq=cursor.seq + 1)
    raise Refusal(Code.OUT_OF_ORDER, why)


@BACKGROUND.add
async def _write_moves(services: Services) -> None:
    await services[MoveStore].run()
