"""A record and its moves, as the `replay` message."""

from collections.abc import Mapping, Sequence

import msgspec

from basepyramid_protocol import Move, events
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.game.line import Rewind
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import Step


def replay_of(
    record: Record,
    steps: Mapping[str, Sequence[Step]],
    names: Mapping[str, str],
    *,
    hides_seed: bool,
) -> events.Replay:
    """One that hides its seed has only the cards that its boards showed."""
    opening = record.dealt().after(record.head_start)
    standings = record.standings(names)
    runs = []
    for line in standings:
        cursor = BoardCursor(record.race, line.player, opening, 0, record.lifelines)
        run = steps[line.player]
        recorded = [recorded_step(cursor, run) for _ in run]
        moves = [one for one in recorded if isinstance(one, events.RecordedMove)]
        rewinds = tuple(one for one in recorded if isinstance(one, events.Rewind))
        runs.append(events.Run(line.player, line.name, moves, rewinds))
    return events.Replay(
        race=record.race,
        variant=record.variant,
        commit=None if record.custom else commit_of(str(record.seed)),
        seed=None if hides_seed else record.seed,
        deck=None if hides_seed else record.deck or deck_of(str(record.seed)),
        time_limit_s=record.time_limit_s,
        standings=standings,
        board=BoardCursor(record.race, standings[0].player, opening, 0).snapshot(opening.status),
        players=runs,
        kind=record.kind,
        day=record.day,
        started_at_ms=record.started_at,
        interrupted=record.interrupted,
        cards=opening.variant.goal,
        lifelines=record.lifelines,
        head_start=tuple(events.PlainMove(*move) for move in record.head_start),
    )


def recorded_step(cursor: BoardCursor, run: Sequence[Step]) -> events.RecordedMove | events.Rewind:
    """Takes the next step of a run, and gives it as a replay has it."""
    move, ms = run[cursor.seq]
    if not isinstance(move, Rewind):
        return recorded_move(cursor, move, ms)
    cursor.follow(run)
    return events.Rewind(cursor.seq, move.to, ms, move.is_undo)


def recorded_move(cursor: BoardCursor, move: Move, ms: int) -> events.RecordedMove:
    diff = msgspec.structs.asdict(cursor.advance(move, ms))
    del diff["why_stuck"]  # a replay is verified, so it holds no sentence
    return events.RecordedMove(action=move.action, cards=move.cards, **diff)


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
