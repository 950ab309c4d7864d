"""A player's move: checked against the rules, stored, and only then answered.

A move that goes smoothly needs no task: `judge` hands it to the store, which calls back.
"""

import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

from basepyramid_protocol import requests
from basepyramid_protocol.cards import Move
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.feed import Feed
from basepyramid_server.node.services import Services
from basepyramid_server.node.viewer import Viewer
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.moves import Entry
from basepyramid_server.store.records import number_of

# Redis refuses a move only when this node's copy is behind, and each attempt first catches up.
MAX_ATTEMPTS = 3

# Is called once, with what is left to do before the move has its answer, if anything is.
Then: TypeAlias = Callable[[Coroutine[Any, Any, None] | None], None]


def judge(asked: requests.Move, viewer: Viewer, feed: Feed, services: Services, then: Then) -> None:
    """Either raises a Refusal or leads to `then`."""
    if viewer.in_doubt:
        raise Unavailable
    if (entry := _check(asked, viewer, feed)) is None:
        then(None)
        return
    began, connection = time.monotonic(), viewer.connection

    def stored(event: bytes | None) -> None:
        if event:
            _note(entry, began, services)
            if connection.unanswered:  # its announcement has not come first
                feed.hear_early(event)
        then(_see_through(asked, viewer, feed, services, event) if connection.unanswered else None)

    services.referee.moves.submit(entry, stored)


async def _see_through(
    asked: requests.Move, viewer: Viewer, feed: Feed, services: Services, event: bytes | None
) -> None:
    referee, attempts = services.referee, 1
    try:
        while event is not None:
            # The feed answers with the diff. If it has to reload instead, `_check` sends the board.
            await feed.reach(number_of(event) if event else (await referee.change(feed.code))[1])
            if not viewer.connection.unanswered or not (entry := _check(asked, viewer, feed)):
                return
            if attempts == MAX_ATTEMPTS:
                break
            attempts, began = attempts + 1, time.monotonic()
            if event := await referee.moves.commit(entry):
                _note(entry, began, services)
        raise Unavailable
    except Unavailable:
        viewer.in_doubt = True
        feed.resync()
        raise


def _check(asked: requests.Move, viewer: Viewer, feed: Feed) -> Entry | None:
    """None if it has been answered here."""
    if viewer.hand:
        track, gate = viewer.hand
        if asked.seq == track.seq + 1 and asked.race in (None, track.race):
            move = Move(asked.action, tuple(asked.cards or ()))
            return gate.entry(asked.seq, move, track.try_out(move)[0])
    # The rest are in the order that the protocol gives.
    mirror = feed.mirror
    room, seat = mirror.room, viewer.seat(mirror.room)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, "You are watching this race, not playing in it.")
    if asked.race not in (None, room.race.id):
        raise Refusal(Code.NOT_PLAYING, "That move was meant for another race.")
    if seat.player not in mirror.live:
        raise Refusal(Code.NOT_PLAYING, "The race has not started yet.")
    track = mirror.live[seat.player]
    if asked.seq <= track.seq:
        viewer.connection.answer(mirror.board(track, seat))
        return None
    if not seat.playing:
        raise Refusal(Code.NOT_PLAYING, "Your race is over.")
    raise Refusal(Code.OUT_OF_ORDER, f"The next move on this board is number {track.seq + 1}.")


def _note(entry: Entry, began: float, services: Services) -> None:
    if services.metrics.wanted:
        services.metrics.moves.inc()
        services.metrics.commit.observe(time.monotonic() - began)
    if entry.ends_board:
        services.referee.alarms.set(keys.shard_of(entry.code), entry.code)
