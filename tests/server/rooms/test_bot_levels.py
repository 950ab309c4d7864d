import json
from random import Random

import pytest

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_protocol.bot_levels import LEVELS
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.race import bot_pace
from tests.support.decks import move_of


def game_of(level, board, name):
    """Plays as a node should for the bot with this name, and gives its moves and its plans."""
    line, kept, plans = [], None, 0
    while board.status == "playing":
        sight, seed = Sight.of(board, len(line), line), f"{name}/{len(line)}"
        if move := levels.choose(level, sight, kept, Random(f"{seed}/move")):
            board, line = board.play(move)[0], [*line, move]
        else:
            found = levels.plan(levels.remember(level, sight, Random(f"{seed}/memory")))
            kept, plans = levels.plan_to_keep(sight, found.moves), plans + 1
    return line, plans


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_every_level_plays_a_whole_game_that_any_node_could_work_out(
    ann, monkeypatch, variant
):
    monkeypatch.setattr(bot_pace, "Random", lambda seed: Random(seed.partition("/")[2]))
    monkeypatch.setattr(bot_pace, "HURRIED_STEP_MS", 20_000)
    options = {"variant": variant.name, "seed": "2", "countdown_s": 0, "finish_window_s": 600}
    await ann.ask("create", seats=len(LEVELS) + 1, **options)
    for level in LEVELS:
        await ann.ask("add_bot", level=level)
    await ann.ask("ready")
    await ann.expect("board")
    await ann.ask("resign")
    replay = await ann.ask("replay", race=(await ann.expect("result"))["race"])
    verify(parse_replay(json.dumps(replay).encode()))

    runs = {run["name"].lower(): run for run in replay["players"]}
    dealt, plans = Board.deal(variant, deck_of("2")), []
    for level in LEVELS:
        line, planned = game_of(level, dealt, runs[level]["player"])
        assert [(move.action, set(move.cards)) for move in map(move_of, runs[level]["moves"])] == [
            (move.action, set(move.cards)) for move in line
        ]
        plans.append(planned)
    assert sum(plans) >= 3
