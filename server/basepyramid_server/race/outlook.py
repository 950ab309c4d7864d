"""Keeps the solver's verdicts on one board, and says which positions still need a search."""

from collections.abc import Sequence

from basepyramid_protocol import Move, events
from basepyramid_server.game.line import Rewind
from basepyramid_server.game.verdicts import Verdicts
from basepyramid_server.race.room import Played, Step


class OutlookTrack:
    def __init__(self, race: str, player: str) -> None:
        self.changes: list[events.Outlook] = []
        self.next_seq = 0  # the first board that has no verdict
        self._race, self._player = race, player
        self._line: Sequence[Move] = ()  # that wins from the last board that has one

    def question(self, made: Sequence[Played | Step]) -> list[Move] | None:
        """Gives the moves from board `next_seq` that need a search, or None if no board does.

        It first passes over those that need none: a lost board stays lost, and a move along a known
        winning line keeps the win. Neither holds across a rewind, so a question stops at one.
        """
        while self.changes and self.next_seq <= len(made):
            move = made[self.next_seq - 1].move
            if isinstance(move, Rewind):
                break
            if self._line and _is_same(move, self._line[0]):
                self._line = self._line[1:]
            elif self.changes[-1].verdict != "loss":
                break
            self.next_seq += 1
        if self.next_seq > len(made):
            return None
        moves = []
        for one in made[self.next_seq :]:
            if isinstance(one.move, Rewind):
                break
            moves.append(one.move)
        return moves

    def answer(
        self, made: Sequence[Played | Step], moves: int, found: Verdicts, reason: str | None = None
    ) -> None:
        """Takes the verdicts on a question of this many moves, and why one of those lost."""
        for board in range(moves + 1):
            verdict, seq = found.of(board), self.next_seq
            if not self.changes or self.changes[-1].verdict != verdict:
                ms, why = made[seq - 1].ms if seq else 0, reason if verdict == "loss" else None
                self.changes.append(events.Outlook(self._race, self._player, seq, verdict, ms, why))
            self.next_seq += 1
        self._line = found.line if found.last_won == moves else ()

    def changes_up_to(self, seq: int) -> list[events.Outlook]:
        return [change for change in self.changes if change.seq <= seq]


def _is_same(one: Move, other: Move) -> bool:
    return one.action == other.action and set(one.cards) == set(other.cards)
