"""Turns a finished run into a pacer: times and counts, with no card, for a client to draw."""

from collections.abc import Sequence

from basepyramid_protocol import events
from basepyramid_server.game.line import Rewind
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import Step


def pacer_of(record: Record, one: Finisher, name: str, steps: Sequence[Step]) -> events.Pacer:
    boards = [record.dealt().after(record.head_start)]
    times, counts = [0], [boards[0].left]
    for move, ms in steps:
        boards.append(boards[move.to] if isinstance(move, Rewind) else boards[-1].play(move)[0])
        if boards[-1].left < counts[-1]:
            times.append(ms)
            counts.append(boards[-1].left)
    last_move_ms = steps[-1].ms if steps else 0
    ended_ms = record.time_limit_s * 1000 if one.status == "timed_out" else last_move_ms
    return events.Pacer(one.player, name, times, counts, one.status, ended_ms, one.hidden)
