"""A player's move: checked against the rules, stored, and only then answered.

A move that goes smoothly needs no task: `judge` hands it to the store, which calls back.
"""

import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

from basepyramid_protocol import requests
from basepyramid_protocol.cards import Move
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.live.feed import RoomFeed
from basepyramid_server.node.live.viewer import Viewer
from basepyramid_server.node.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.encoding import number_of
from basepyramid_server.store.moves import PendingMove

# Redis refuses a move only when this node's copy is behind, and each attempt first catches up.
MAX_ATTEMPTS = 3

# Is called once, with what is left to do before the move has its answer, if anything is.
OnDone: TypeAlias = Callable[[Coroutine[Any, Any, None] | None], None]


def judge(
    asked: requests.Move, viewer: Viewer, feed: RoomFeed, services: Services, then: OnDone
) -> None:
    """Either raises a Refusal or leads to `then`."""
    if viewer.awaiting_resync:
        raise Unavailable
    if (pending := _check(asked, viewer, feed)) is None:
        then(None)
        return
    began, connection = time.monotonic(), viewer.connection

    def stored(event: bytes | None) -> None:
        if event:
            _note(pending, began, services)
            if connection.unanswered:  # its announcement has not come first
                feed.on_own_event(event)
        then(_retry(asked, viewer, feed, services, event) if connection.unanswered else None)

    services.updater.moves.submit(pending, stored)


async def _retry(
    asked: requests.Move, viewer: Viewer, feed: RoomFeed, services: Services, event: bytes | None
) -> None:
    updater, attempts = services.updater, 1
    try:
        while event is not None:
            # The feed answers with the diff. If it has to reload instead, `_check` sends the board.
            await feed.wait_for_event(
                number_of(event) if event else (await updater.change(feed.code))[1]
            )
            if not viewer.connection.unanswered or not (pending := _check(asked, viewer, feed)):
                return
            if attempts == MAX_ATTEMPTS:
                break
            attempts, began = attempts + 1, time.monotonic()
            if event := await updater.moves.commit(pending):
                _note(pending, began, services)
        raise Unavailable
    except Unavailable:
        viewer.awaiting_resync = True
        feed.resync()
        raise


def _check(asked: requests.Move, viewer: Viewer, feed: RoomFeed) -> PendingMove | None:
    """None if it has been answered here."""
    if viewer.own_board:
        cursor, permit = viewer.own_board
        if asked.seq == cursor.seq + 1 and asked.race in (None, cursor.race):
            move = Move(asked.action, tuple(asked.cards or ()))
            return permit.pending(asked.seq, move, cursor.try_out(move)[0])
    # The rest are in the order that the protocol gives.
    replica = feed.replica
    room, seat = replica.room, viewer.seat(replica.room)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, "You are watching this race, not playing in it.")
    if asked.race not in (None, room.race.id):
        raise Refusal(Code.NOT_PLAYING, "That move was meant for another race.")
    if seat.player not in replica.live:
        raise Refusal(Code.NOT_PLAYING, "The race has not started yet.")
    cursor = replica.live[seat.player]
    if asked.seq <= cursor.seq:
        viewer.connection.answer(replica.board(cursor, seat))
        return None
    if not seat.playing:
        raise Refusal(Code.NOT_PLAYING, "Your race is over.")
    raise Refusal(Code.OUT_OF_ORDER, f"The next move on this board is number {cursor.seq + 1}.")


def _note(pending: PendingMove, began: float, services: Services) -> None:
    if services.metrics.wanted:
        services.metrics.moves.inc()
        services.metrics.commit.observe(time.monotonic() - began)
    if pending.ends_board:
        services.updater.alarms.set(keys.shard_of(pending.code), pending.code)
