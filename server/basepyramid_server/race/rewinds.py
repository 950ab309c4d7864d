"""The rules of going back: when a lifeline does, and who may undo."""

from collections.abc import Sequence

from basepyramid_protocol import Code, Refusal, t
from basepyramid_protocol.fields import LIFELINE_PAUSE_S
from basepyramid_server.game.line import Line, Rewind
from basepyramid_server.game.review import LifelineFinding
from basepyramid_server.race.room import Played, Room, Seat

PAUSE_MS = LIFELINE_PAUSE_S * 1000
RETRY_MS = 200  # between looks at a board whose pause is over, while the solver is still thinking
MAX_UNDOS = 100  # in a run. Without it, nothing would limit a run's length.


def pause_ends_at(room: Room, seat: Seat) -> int:
    return room.moment(seat.score.move_ms + PAUSE_MS)


def next_due(room: Room, now: int) -> list[int]:
    """Gives the moment at which each person's paused board should go back."""
    paused = [seat for seat in room.playing() if seat.score.rewinding and not seat.house]
    ends = [pause_ends_at(room, seat) for seat in paused]
    return [at if at > now else now + RETRY_MS for at in ends]


def keep_finding(room: Room, found: LifelineFinding) -> LifelineFinding:
    """Adds a lifeline's finding to the race, unless it has one already. Gives the one it has."""
    for kept in room.race.lifeline_findings:
        if (kept.player, kept.seq) == (found.player, found.seq):
            return kept
    room.race.lifeline_findings += (found,)
    return found


def check_help(room: Room, player: str, holder: str) -> None:
    """Refuses a hint or an undo, unless this player may have one."""
    seat = room.seat_of(player)
    if not (seat and seat.holder == holder and room.is_racing(player)):
        raise Refusal(Code.NOT_PLAYING, t("You are not in a running race."))
    if not room.race.allows_help:
        why = t("Others can still play this deal, so it has no hints or undo.")
        raise Refusal(Code.LOCKED, why)
    if not room.gives_hints():
        raise Refusal(Code.LOCKED, t("Only practice has hints and undo."))


def note_undo(room: Room, player: str, holder: str) -> None:
    """Marks a race as one that sets no best time, just before a move is taken back."""
    check_help(room, player, holder)
    room.race.hinted = True


def note_hint(room: Room, race: str) -> None:
    """Does so just before a hint is sent, unless it comes too late to help."""
    room.race.hinted |= room.race.id == race and room.state == "racing"


def undo_of(made: Sequence[Played]) -> Rewind:
    """Gives the rewind that takes back the last move of a run."""
    line = Line(one.move for one in made)
    if not line.moves:
        raise Refusal(Code.WRONG_STATE, t("There is no move to take back."))
    if made[-1].status == "rewinding":
        raise Refusal(Code.NOT_PLAYING, t("A lifeline is already taking this board back."))
    if sum(isinstance(one.move, Rewind) and one.move.is_undo for one in made) >= MAX_UNDOS:
        why = t("A run can have {count} undos. Play on, or deal again.", count=MAX_UNDOS)
        raise Refusal(Code.LIMIT_REACHED, why)
    return Rewind(line.seqs[-2], is_undo=True)
