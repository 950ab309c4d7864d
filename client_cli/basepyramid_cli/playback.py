"""A position in a replay. No I/O: the caller says how much time has passed."""

import json
from bisect import bisect_right

import msgspec

from basepyramid_protocol import BoardView, events
from basepyramid_protocol.board_view import boards_of, steps_of
from basepyramid_protocol.fields import Message

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)


class Playback:
    def __init__(self, replay: events.Replay) -> None:
        self._boards = {run.player: boards_of(replay, run) for run in replay.players}
        steps = ((run.player, step) for run in replay.players for step in steps_of(run))
        self._steps = sorted(steps, key=lambda one: one[1].ms)
        self.moves = [step for _, step in self._steps]  # and rewinds
        self.length_ms = self.moves[-1].ms if self.moves else 0
        self.made = 0  # how many of `moves` have been
        self.ms = 0.0
        self.speed: float = 1
        self.playing = True

    @property
    def at_end(self) -> bool:
        return self.made == len(self.moves)

    def board(self, player: str) -> BoardView:
        return self._boards[player][len(self._made_by(player))]

    def score(self, player: str) -> int:
        """Gives the fewest cards that a player has had left, which a lifeline cannot raise."""
        return min(board.left for board in self._boards[player][: len(self._made_by(player)) + 1])

    def last_move(self, player: str) -> events.Diff | None:
        made = self._made_by(player)
        return made[-1] if made and isinstance(made[-1], events.Diff) else None

    def _made_by(self, player: str) -> list[events.RecordedMove | events.Rewind]:
        return [step for whose, step in self._steps[: self.made] if whose == player]

    def advance(self, elapsed_ms: float) -> None:
        if self.playing:
            self.seek(self.ms + elapsed_ms * self.speed)
            self.playing = not self.at_end

    def seek(self, ms: float) -> None:
        self.ms = min(max(0, ms), self.length_ms)
        self.made = bisect_right(self.moves, self.ms, key=lambda move: move.ms)

    def step(self, by: int) -> None:
        """Pause a move later or earlier."""
        self.playing, self.made = False, min(max(0, self.made + by), len(self.moves))
        self.ms = self.moves[self.made - 1].ms if self.made else 0

    def toggle(self) -> None:
        if self.at_end:
            self.made, self.ms, self.playing = 0, 0, False
        self.playing = not self.playing

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(0, SPEEDS.index(self.speed) + by), len(SPEEDS) - 1)]


def json_file(answer: Message) -> str:
    """The text of a file to save. It is ASCII, so that no redirection or editor can garble it."""
    return json.dumps(msgspec.to_builtins(msgspec.structs.replace(answer, id=None))) + "\n"
