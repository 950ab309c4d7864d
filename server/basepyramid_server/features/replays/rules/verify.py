"""Checks a replay with nothing but the rules. Each fault is a Refusal that names it."""

import json
from typing import Any

import msgspec

from basepyramid_protocol import Refusal, bad_input, events, requests, t
from basepyramid_protocol.board_view import steps_of
from basepyramid_protocol.cards import Move, check_deck, check_seed
from basepyramid_protocol.variants import variant_named
from basepyramid_server.features.replays.rules.replay import recorded_step
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.game.line import Action, Rewind
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.kinds import KINDS, PRACTICE
from basepyramid_server.race.rewinds import PAUSE_MS
from basepyramid_server.race.room import Played, Score, Seat, Step
from basepyramid_server.race.standings import places


def verify(replay: events.Replay) -> None:
    opening = _check_deal(replay)
    for number, early in enumerate(replay.head_start, start=1):
        try:
            requests.Move(number, early.action, list(early.cards))
            opening, _ = opening.play(Move(early.action, early.cards))
        except Refusal as refusal:
            why = f"Move {number} of the head start is illegal. {refusal.message}"
            raise bad_input(why) from None
    dealt = BoardCursor(replay.race, replay.board.player, opening, 0).snapshot(opening.status)
    _compare("The opening board", replay.board, dealt)
    seats = [_check_run(replay, run, opening) for run in replay.players]
    _check_standings(replay.standings, seats)


def _check_deal(replay: events.Replay) -> Board:
    if replay.deck is None:
        if replay.day:
            raise bad_input(
                t(
                    "The replay has no deck: a daily's is secret until its day has closed, so "
                    "export it again then."
                )
            )
        raise bad_input(t("The replay has no deck."))
    if replay.commit is not None and replay.seed is None:
        raise bad_input(t("The replay has a commit, but no seed to check it against."))
    if replay.seed is not None:
        check_seed(replay.seed)
        if replay.commit not in (None, commit_of(replay.seed)):
            raise bad_input(t("The commit is not the SHA-256 of the seed."))
        if replay.deck != deck_of(replay.seed):
            raise bad_input(t("The deck is not the one that the seed deals."))
    if replay.commit is None and replay.kind in KINDS and KINDS[replay.kind].ranked:
        raise bad_input(f"A {replay.kind} race has a commit, but this replay has none.")
    return Board.deal(variant_named(replay.variant), check_deck(list(replay.deck)))


def _check_run(replay: events.Replay, run: events.Run, opening: Board) -> Seat:
    cursor = BoardCursor(replay.race, run.player, opening, 0, replay.lifelines)
    score, steps = Score(opening.status, opening.left), list[Step]()
    for number, claimed in enumerate(steps_of(run), start=1):
        where = f"Move {number} of {run.name}"
        if score.status != "playing":
            raise bad_input(f"{where} comes after the board was {score.status}.")
        if claimed.ms < score.move_ms:
            raise bad_input(f"{where} is timed before the move that it follows.")
        if claimed.ms > replay.time_limit_s * 1000 and not replay.interrupted:
            raise bad_input(f"{where} is timed after the time limit.")
        try:
            steps.append(Step(_action_of(claimed, replay, score), claimed.ms))
            made = recorded_step(cursor, steps)
        except Refusal as refusal:
            raise bad_input(f"{where} is against the rules. {refusal.message}") from None
        except ValueError:
            raise bad_input(f"{where} goes back to a board that is not on its line.") from None
        _compare(where, claimed, made)
        status = "rewinding" if cursor.rewinding else cursor.status
        score.record(Played(steps[-1].move, cursor.board.left, status, claimed.ms))
    return Seat(run.player, run.name, score, "")


def _action_of(
    claimed: events.RecordedMove | events.Rewind, replay: events.Replay, score: Score
) -> Action:
    """Where a lifeline went is taken as recorded: only the solver could say that it was best."""
    is_lifeline = isinstance(claimed, events.Rewind) and not claimed.undo
    if is_lifeline != score.rewinding:
        raise bad_input(t("A lifeline follows, and only follows, a stuck board with one in hand."))
    if isinstance(claimed, events.RecordedMove):
        requests.Move(1, claimed.action, list(claimed.cards))
        return Move(claimed.action, claimed.cards)
    if is_lifeline and claimed.ms < score.move_ms + PAUSE_MS:
        raise bad_input(t("It comes before the lifeline's pause was over."))
    is_practice = replay.kind == PRACTICE.name or len(replay.players) == 1
    if claimed.undo and (not is_practice or (replay.kind in KINDS and KINDS[replay.kind].ranked)):
        raise bad_input(t("Only practice has undo."))
    return Rewind(claimed.to, claimed.undo)


def _check_standings(standings: list[events.Standing], seats: list[Seat]) -> None:
    forfeits = {line.player: line.forfeit for line in standings}
    for seat in seats:  # nothing in the moves tells of a removal
        if forfeits.get(seat.player) == "removed":
            seat.forfeit = "removed"
        elif forfeits.get(seat.player) == "no_move" and seat.score.seq == 0:
            seat.forfeit = "no_move"
    earned = {seat.player: (place, seat) for place, seat in places(seats)}
    listed = sorted(line.player for line in standings)
    if not seats or len(earned) != len(seats) or listed != sorted(earned):
        raise bad_input(t("The standings do not list each of the players once."))
    for line in standings:
        place, seat = earned[line.player]
        score, status = seat.score, seat.score.status
        # Nothing in the moves tells resigning from timing out. Either can just precede a last move.
        if line.status in ("resigned", "timed_out"):
            status = line.status
        elif status == "playing":
            status = "resigned"
        right = msgspec.structs.replace(
            line,
            name=seat.name,
            place=place,
            status=status,
            left=score.left,
            ms=score.discard_ms,
            lifelines_spent=score.spent,
            forfeit=seat.forfeit,
        )
        _compare(f"The standing of {seat.name}", line, right)
    if [line.place for line in standings] != sorted(line.place for line in standings):
        raise bad_input(t("The standings are not in order of place."))


def _compare(what: str, claimed: msgspec.Struct, right: msgspec.Struct) -> None:
    def shown(held: Any) -> str:
        text = json.dumps(held, ensure_ascii=False)
        return text if len(text) <= 80 else f"{text[:77]}..."

    said, found = msgspec.to_builtins(claimed), msgspec.to_builtins(right)
    for name in found | said:  # a message leaves out a field that has its default
        a, b = said.get(name), found.get(name)
        if name == "removed":
            a, b = sorted(a), sorted(b)
        elif name in ("tableau", "layout") and len(a) == len(b) and a != b:
            slot = next(slot for slot in range(len(a)) if a[slot] != b[slot])
            name, a, b = f"{name}[{slot}]", a[slot], b[slot]
        if a != b:
            raise bad_input(f"{what} has `{name}` {shown(a)}, but it should be {shown(b)}.")
