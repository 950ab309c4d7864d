"""A player's move: checked against the rules, stored, and only then answered."""

import time

from basepyramid_protocol import requests
from basepyramid_protocol.cards import Move
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.feed import Feed
from basepyramid_server.node.services import Services
from basepyramid_server.node.viewer import Viewer
from basepyramid_server.store.database import Unavailable

# Redis refuses a move only when this node's copy is behind, and each attempt first catches up.
MAX_ATTEMPTS = 3


async def judge(asked: requests.Move, viewer: Viewer, feed: Feed, services: Services) -> None:
    if viewer.in_doubt:
        raise Unavailable
    try:
        for _ in range(MAX_ATTEMPTS):
            if await _attempt(asked, viewer, feed, services):
                return
        raise Unavailable
    except Unavailable:
        viewer.in_doubt = True
        feed.resync()
        raise


async def _attempt(asked: requests.Move, viewer: Viewer, feed: Feed, services: Services) -> bool:
    """Whether the move has been answered. The checks are in the order that the protocol gives."""
    mirror, connection = feed.mirror, viewer.connection
    room, seat = mirror.room, viewer.seat(mirror.room)
    if seat is None:
        raise Refusal(Code.NOT_PLAYING, "You are watching this race, not playing in it.")
    if asked.race not in (None, room.race.id):
        raise Refusal(Code.NOT_PLAYING, "That move was meant for another race.")
    track = mirror.live.get(seat.player)
    if track is None:
        raise Refusal(Code.NOT_PLAYING, "The race has not started yet.")
    if asked.seq <= track.seq:
        connection.answer(mirror.board(track, seat))
        return True
    if not seat.playing:
        raise Refusal(Code.NOT_PLAYING, "Your race is over.")
    if asked.seq > track.seq + 1:
        raise Refusal(Code.OUT_OF_ORDER, f"The next move on this board is number {track.seq + 1}.")
    move = Move(asked.action, tuple(asked.cards or ()))
    after, _ = track.try_out(move)

    referee, began = services.referee, time.monotonic()
    n = await referee.moves.commit(room, seat.player, connection.id, asked.seq, move, after)
    services.metrics.commit.observe(time.monotonic() - began)
    if n:
        services.metrics.moves.inc()
        if after.status != "playing":
            referee.hurry.set()
    else:
        _, n = await referee.change(room.code)
    # The feed answers with the diff. If it had to reload instead, the next attempt sends the board.
    await feed.reach(n)
    return not connection.unanswered
