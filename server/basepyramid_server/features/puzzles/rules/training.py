"""One player's puzzles: their rating, what they have seen, their own mistakes, and their rush.

It is stored: a new field needs a default. Every list has a limit.
"""

from collections.abc import Sequence

from msgspec import Struct

from basepyramid_protocol import events
from basepyramid_server.features.puzzles.rules.puzzle import Puzzle
from basepyramid_server.race.rating import Rating, rate

MOST_SEEN, MOST_UNANSWERED, MOST_OWN = 200, 20, 20
SKIPPED_TURNS = 3
EASIER_BY = 100  # points below the player, who should solve more than they miss
RUSH_MS, RUSH_WRONG = 180_000, 3
RUSH_FIRST_POINTS, RUSH_STEP = 1100, 40  # so that everyone's rush grows harder alike


class OwnPuzzle(Struct, array_like=True):
    puzzle: Puzzle
    race: str
    shard: int
    played_at: int
    due_at: int


class Rush(Struct, array_like=True):
    ends_at: int
    to_beat: int
    solved: int = 0
    wrong: int = 0
    puzzle: str | None = None  # that it is waiting for an answer to

    def is_over(self, now: int) -> bool:
        return now >= self.ends_at or self.wrong >= RUSH_WRONG

    def shown(self, now: int) -> events.RushScore:
        over = self.is_over(now)
        return events.RushScore(self.solved, self.wrong, self.ends_at, over, self.to_beat)


class Training(Struct, omit_defaults=True):
    rating: Rating = Rating()
    solved: int = 0
    seen: list[str] = []  # the latest last, as in the next two
    unanswered: list[str] = []
    own: list[OwnPuzzle] = []
    rush: Rush | None = None
    best_rush: int = 0
    weeks_rush: tuple[str, int] = ("", 0)  # a Monday, and the best of that week

    def add_own(self, new: OwnPuzzle) -> None:
        if all(one.puzzle.id != new.puzzle.id for one in self.own):
            self.own = [*self.own, new][-MOST_OWN:]

    def find_own(self, puzzle: str) -> OwnPuzzle | None:
        return next((one for one in self.own if one.puzzle.id == puzzle), None)

    def due(self, now: int) -> list[OwnPuzzle]:
        """Lists their own puzzles that are due. One that they skip waits a few turns."""
        skipped = set(self.seen[-SKIPPED_TURNS:]).intersection(self.unanswered)
        return [one for one in self.own if one.due_at <= now and one.puzzle.id not in skipped]

    def choose(self, sample: Sequence[Puzzle], *, for_rush: bool = False) -> Puzzle:
        """Gives the nearest to their level that is new, or else the one that was seen first."""
        level = self.rating.points - EASIER_BY
        if for_rush and self.rush:
            level = RUSH_FIRST_POINTS + RUSH_STEP * self.rush.solved
        seen = {name: order for order, name in enumerate(self.seen)}
        return min(sample, key=lambda one: (seen.get(one.id, -1), abs(one.rating.points - level)))

    def note_served(self, puzzle: Puzzle, *, is_own: bool = False, for_rush: bool = False) -> None:
        """A pooled puzzle whose answer they may have been shown is not scored again."""
        is_scored = is_own or puzzle.id not in self.seen or puzzle.id in self.unanswered
        self.seen = [*(one for one in self.seen if one != puzzle.id), puzzle.id][-MOST_SEEN:]
        self.unanswered = [one for one in self.unanswered if one != puzzle.id]
        if for_rush and self.rush:
            self.rush.puzzle = puzzle.id
        elif is_scored:
            self.unanswered = [*self.unanswered, puzzle.id][-MOST_UNANSWERED:]

    def score(self, puzzle: Puzzle, result: events.PuzzleResult, tomorrow: int) -> Rating | None:
        """Counts a first answer outside a rush. Gives the puzzle's new rating, if it has one."""
        before, puzzles_rating = self.rating, None
        if puzzle.id in self.unanswered:
            self.unanswered.remove(puzzle.id)
            self.solved += result.solved
            result.scored = True
            if (own := self.find_own(puzzle.id)) is None:
                places = (1, 2) if result.solved else (2, 1)
                self.rating, puzzles_rating = rate((before, puzzle.rating), places)
            elif result.solved:
                self.own.remove(own)
            else:
                own.due_at = tomorrow
        result.rating, result.rating_change = self.rating.points, self.rating.points - before.points
        return puzzles_rating

    def score_rush(self, result: events.PuzzleResult, now: int, monday: str) -> None:
        """Counts the answer that a rush was waiting for, if it came in time. A rush is unrated."""
        rush = self.rush
        assert rush
        if not rush.is_over(now):
            rush.solved, rush.wrong = rush.solved + result.solved, rush.wrong + (not result.solved)
            self.best_rush = max(self.best_rush, rush.solved)
            self.weeks_rush = max(self.weeks_rush, (monday, rush.solved))
            result.scored = True
        rush.puzzle, result.rush, result.rating = None, rush.shown(now), self.rating.points
