"""`basepyramid loadtest`."""

import json
from typing import Annotated

from typer import Option

from basepyramid_cli.commands import running
from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.flags import Json
from basepyramid_cli.commands.serve import allow_many_sockets
from basepyramid_cli.load.generator import Game, generate
from basepyramid_cli.load.races import Races
from basepyramid_client.address import Address
from basepyramid_client.client import Client
from basepyramid_protocol import Code, Refusal
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve

SEEDS = 60
WARM_UP_S = 3
ADVICE = "A load test needs a server of your own, started with --no-rate-limits."


def winning_games() -> list[Game]:
    seeds = map(str, range(SEEDS))
    games = (Game(seed, solve(Board.deal(BASE, deck_of(seed))).moves) for seed in seeds)
    return [game for game in games if game.moves]


@command
def loadtest(
    server: Annotated[str, Option(help="Your own, started with --no-rate-limits.")] = "localhost",
    sockets: Annotated[int, Option(min=2, max=100_000)] = 1000,
    rate: Annotated[float, Option(min=1, max=10**6, help="Moves a second, in all.")] = 1000,
    seconds: Annotated[float, Option(min=0.1, max=3600)] = 10,
    as_json: Json = False,
) -> None:
    """Race real games on a server at a fixed rate, and report how it kept up."""
    running.finish(_run(Address.parse(server), sockets, rate, seconds, as_json), fast=True)


async def _run(address: Address, sockets: int, rate: float, seconds: float, as_json: bool) -> None:
    allow_many_sockets()
    async with Client(str(address), bot=True):  # says plainly if nothing is there
        tables = [Races(address.url) for _ in range(sockets // 2)]
    failure = None
    try:
        found = await generate(tables, winning_games(), rate, min(WARM_UP_S, seconds), seconds)
    except* (Refusal, OSError) as failures:
        reason = str(failures.exceptions[0]).rstrip(".") or "the server stopped answering"
        failure = Refusal(Code.UNAVAILABLE, f"The load test stopped: {reason}. {ADVICE}")
    if failure:
        raise failure
    figures = {
        "sockets": 2 * len(tables),
        "moves_due": found.due,
        "moves_answered": len(found.waits_ms),
        "races_finished": found.races,
        "median_ms": round(found.wait_ms(0.5), 2) if found.waits_ms else None,
        "p99_ms": round(found.wait_ms(0.99), 2) if found.waits_ms else None,
        "held": found.held,
        "generator_was_the_limit": found.generator_bound,
    }
    rows = (f"{name.replace('_', ' '):26}{figure}" for name, figure in figures.items())
    print(json.dumps(figures) if as_json else "\n".join(rows))
