"""Holding tournaments over bare connections. Their first round is seed 1."""

from tests.support.clock import skip
from tests.support.decks import WON


async def hold(organiser, *entrants, **options):
    """Makes a tournament, enters them all, and gives its code."""
    options = {"name": "Cup", "rounds": 2, "countdown_s": 0} | options
    made = await organiser.ask("create_tournament", **options)
    assert made["type"] == "tournament", made
    for wire in entrants:
        assert (await wire.ask("join_tournament", tournament=made["tournament"]))["entered"]
    return made["tournament"]


async def play_round(wire, number, moves):
    """Waits for a round's board, makes this many winning moves, and resigns. Gives its room."""
    room = await wire.expect("room", round=number, state="racing")
    await wire.expect("board", race=room["race"], player=wire.player)
    await wire.play(WON, stop=moves)
    if moves is not None:
        await wire.ask("resign")
    return room


async def until_break(wire, number):
    return await wire.expect("tournament", round=number, round_starts_at_ms=None)


async def sit_out_break(node, *others):
    await skip(node, 20, *others)


async def points(wire, code):
    entries = (await wire.ask("standings", tournament=code))["entries"]
    return [(one["place"], one["name"], round(one["points"], 2)) for one in entries]
