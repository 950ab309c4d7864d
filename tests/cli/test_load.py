import pytest

from basepyramid_cli.commands.loadtest import winning_games
from basepyramid_cli.load.generator import generate
from basepyramid_protocol import Refusal
from basepyramid_server.game.deal import commit_of
from benchmarks.load.picked import PickedRaces
from tests.support.wire import until


@pytest.mark.parametrize("as_json", [False, True])
async def test_load_wins_the_deal_that_the_server_picks(new_node, deals, as_json):
    suggested, picked = winning_games()[:2]
    deals(*[picked.seed] * 5)  # a write that collides loses its deal
    url = f"ws://127.0.0.1:{(await new_node(rate_limits=False)).port}/ws"
    table = PickedRaces(url, {commit_of(picked.seed): picked}, as_json)
    try:
        assert await table.race(suggested) == picked
        for seat in table.seats:
            seat.moves = picked.moves
        for seat in table.seats * len(picked.moves):
            seat.send(0, None)
        await until(table.played.is_set)
    finally:
        table.close()


async def test_load_stops_at_a_deal_that_it_does_not_know(node, deals):
    deals(*["1"] * 5)
    table = PickedRaces(f"ws://127.0.0.1:{node.port}/ws", {})
    with pytest.raises(Refusal, match="known games"):
        await generate([table], winning_games(), rate=1, warm_up_s=0, seconds=1)
