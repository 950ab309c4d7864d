"""How many of the mistakes that a review finds are given a reason, on one core.

The games are Novice's, Steady's, and those of a Steady that draws in one move of ten whatever is
open, as the other two seldom lose by a draw.
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import get_args, get_type_hints

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import DRAW, Move
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.bots import policies
from basepyramid_server.game.board import Board
from basepyramid_server.game.reasons import Reason, reason_for
from basepyramid_server.solving import jobs
from benchmarks.shared.deals import proved_deals

DEALS = 100
SLIP = 0.1
KINDS = get_args(get_type_hints(Reason)["kind"])


def hasty(board: BoardView, chance: Random) -> Move:
    return DRAW if board.stock.count and chance.random() < SLIP else policies.steady(board, chance)


def game(policy: Callable[[BoardView, Random], Move], board: Board, seed: int) -> Iterator[Move]:
    chance = Random(seed)
    while board.status == "playing":
        yield (move := policy(board.view(0), chance))
        board, _ = board.play(move)


def main() -> None:
    print(f"{'':10}", *(f"{name:>12}" for name in ("mistakes", "explained", *KINDS)))
    times_ms = []
    for variant in VARIANTS.values():
        kinds: Counter[str | None] = Counter()
        for n, dealt in enumerate(proved_deals(variant, DEALS, "reasons")):
            for policy in (policies.novice, policies.steady, hasty):
                moves = list(game(policy, dealt, n))
                if (found := jobs.review(dealt, (), moves)).verdict == "mistake":
                    kinds[found.reason.kind if found.reason else None] += 1
                    board, began = dealt.after(moves[: found.made]), time.process_time()
                    reason_for(board, moves[found.made], found.line, lambda positions: False)
                    times_ms.append((time.process_time() - began) * 1000)
        total = kinds.total()
        shares = [1 - kinds[None] / total, *(kinds[kind] / total for kind in KINDS)]
        print(f"{variant.name:10} {total:12}", *(f"{share:12.0%}" for share in shares))
    print(f"ms to find one: mean {statistics.mean(times_ms):.1f}, worst {max(times_ms):.0f}")


if __name__ == "__main__":
    main()
