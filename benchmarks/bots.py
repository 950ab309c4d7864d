"""A round robin of the server's bots, on one core.

Its arguments are [GAME [DEALS]].

Each bot plays each deal once, at its own pace. Boards are private, so any two runs of one deal make
a race, which is then cut short and decided as a room would.
"""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from basepyramid_cli.commands import demo
from basepyramid_protocol import requests
from basepyramid_protocol.bot_levels import LEVELS, Level
from basepyramid_protocol.cards import Move
from basepyramid_protocol.variants import variant_named
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game import grading
from basepyramid_server.game.board import Board
from basepyramid_server.race import bot_pace
from basepyramid_server.race.room import Played, Score
from benchmarks.shared.deals import proved_deals

DEALS = 1000
GRADES = ("easy", "medium", "hard")
ROOM = requests.Create()  # for its time limit and finish window


@dataclass
class Run:
    """One bot's game, and the seconds of CPU that each of its moves and plans took."""

    opening: Board
    played: list[Played] = field(default_factory=list)
    moves_s: list[float] = field(default_factory=list)
    plans_s: list[float] = field(default_factory=list)

    @property
    def cleared(self) -> bool:
        return self.played[-1].status == "cleared"

    def mark(self, deadline_ms: int) -> tuple[int, int]:
        """Gives the cards left at a deadline, and the time of the last discard."""
        score = Score(left=self.opening.left)
        for played in self.played:
            if played.ms < deadline_ms:
                score.record(played)
        return score.left, score.discard_ms


def play(level: Level, board: Board, chance: Random) -> Run:
    run, ms = Run(board), 0
    line: list[Move] = []
    kept: list[Move] | None = None
    while board.status == "playing":
        began = time.process_time()
        sight = Sight.of(board, len(line), line)
        move = levels.choose(level, sight, kept, chance)
        run.moves_s.append(time.process_time() - began)
        if move is None:
            found = levels.plan(levels.remember(level, sight, chance))
            kept = levels.plan_to_keep(sight, found.moves)
            run.plans_s.append(time.process_time() - began)
        else:
            ms += chance.randint(*bot_pace.pace_range(level, kept))
            board, _ = board.play(move)
            line.append(move)
            run.played.append(Played(move, board.left, board.status, ms))
    return run


def points(run: Run, rival: Run) -> float:
    """Gives 1 if the first run wins their race, 0 if it loses, and a half for a tie."""
    clears = [one.played[-1].ms for one in (run, rival) if one.cleared]
    ends = min([ROOM.time_limit_s * 1000, *(ms + ROOM.finish_window_s * 1000 for ms in clears)])
    own, theirs = run.mark(ends), rival.mark(ends)
    return 0.5 if own == theirs else float(own < theirs)


def share_won(deals: Sequence[dict[Level, Run]], level: Level, rival: Level) -> float:
    return statistics.mean(points(runs[level], runs[rival]) for runs in deals)


def print_row(name: str, cells: Sequence[str]) -> None:
    print(f"{name:22}", *(f"{cell:>8}" for cell in cells))


def print_costs(deals: Sequence[dict[Level, Run]]) -> None:
    moves_s = [[s for runs in deals for s in runs[level].moves_s] for level in LEVELS]
    plans_s = [[s for runs in deals for s in runs[level].plans_s] or [0] for level in LEVELS]
    for name, times in (("move", moves_s), ("plan", plans_s)):
        print_row(f"mean ms a {name}", [f"{statistics.mean(s) * 1000:.2f}" for s in times])
        print_row(f"worst ms a {name}", [f"{max(s) * 1000:.2f}" for s in times])
    plans = [statistics.mean(len(runs[level].plans_s) for runs in deals) for level in LEVELS]
    print_row("plans a race", [f"{number:.1f}" for number in plans])


def print_demo(deals: Sequence[dict[Level, Run]]) -> None:
    """Prints how the two bots of `basepyramid demo` do on the easy deals that it uses."""
    races = [(runs[demo.NORTH], runs[demo.SOUTH]) for runs in deals]
    clears = Counter(north.cleared + south.cleared for north, south in races)
    gaps = [abs(a.played[-1].ms - b.played[-1].ms) for a, b in races if a.cleared and b.cleared]
    print(
        f"The demo, of {len(races)} races: both cleared {clears[2]}, neither {clears[0]};", end=" "
    )
    print(f"median gap {statistics.median(gaps or [0]) / 1000 / demo.SPEED:.1f} s at its speed")


def main(game: str = "base", number: str = str(DEALS)) -> None:
    by_grade: dict[str, list[dict[Level, Run]]] = {name: [] for name in (*GRADES, "all")}
    for n, board in enumerate(proved_deals(variant_named(game), int(number))):
        runs = {level: play(level, board, Random(f"{n}/{level}")) for level in LEVELS}
        by_grade[grading.grade(board)].append(runs)
        by_grade["all"].append(runs)
    groups = {f"{name} ({len(deals)})": deals for name, deals in by_grade.items() if deals}

    print_row("Cleared", list(LEVELS))
    for name, deals in groups.items():
        shares = (statistics.mean(runs[level].cleared for runs in deals) for level in LEVELS)
        print_row(name, [f"{share:.0%}" for share in shares])
    print_row("Beat the one below", list(LEVELS))
    for name, deals in groups.items():
        won = (share_won(deals, level, below) for below, level in pairwise(LEVELS))
        print_row(name, ["", *(f"{share:.0%}" for share in won)])
    deals = by_grade["all"]
    print_row("Row beat column", list(LEVELS))
    for level in LEVELS:
        print_row(level, [f"{share_won(deals, level, rival):.0%}" for rival in LEVELS])
    print_row("Time", list(LEVELS))
    clears = [[r[level].played[-1].ms for r in deals if r[level].cleared] for level in LEVELS]
    print_row("median s a clear", [f"{statistics.median(ms or [0]) / 1000:.0f}" for ms in clears])
    print_costs(deals)
    print_demo(by_grade["easy"])


if __name__ == "__main__":
    main(*sys.argv[1:])
