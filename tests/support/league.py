"""Playing dailies and quick matches over bare connections."""

from basepyramid_server.runtime.services import Services
from basepyramid_server.store.database import Database, Unavailable
from tests.support.clock import skip
from tests.support.decks import WON


async def begin_daily(wire, *nodes, **fields):
    room = await wire.ask("daily", **fields)
    assert room["type"] == "room", room
    await skip(nodes[0], 3, *nodes[1:])
    await wire.expect("board", race=room["race"])
    return room


async def play_daily(wire, *nodes, moves=None, **fields):
    """Clears seed 1, or resigns after this many of its moves. Gives the result."""
    room = await begin_daily(wire, *nodes, **fields)
    await wire.play(WON, stop=moves)
    if moves is not None:
        await wire.ask("resign")
    return await wire.expect("result", race=room["race"])


async def join_club(owner, *others):
    """Makes a club of them all, and gives its id."""
    [club] = (await owner.ask("create_club", name="Club"))["clubs"]
    for wire in others:
        await wire.ask("join_club", invitation=club["invitation"])
    return club["club"]


async def match(one, other):
    for wire in (one, other):
        wire.unread.clear()
        assert (await wire.ask("quick"))["searching"]
    room = await one.expect("room", state="countdown")
    await other.expect("room", race=room["race"])
    return room


async def begin_quick(one, other, *nodes):
    room = await match(one, other)
    await skip(nodes[0], 3, *nodes[1:])
    for wire in (one, other):
        await wire.expect("board", race=room["race"])
    return room


async def beat(winner, loser, *nodes):
    room = await begin_quick(winner, loser, *nodes)
    await winner.play(WON, stop=1)
    for wire in (winner, loser):
        await wire.ask("resign")
    await loser.expect("result", race=room["race"])
    return await winner.expect("result", race=room["race"])


async def table(wire, **fields):
    answer = await wire.ask("leaderboard", **fields)
    return [(entry["place"], entry["name"], entry["left"]) for entry in answer["entries"]]


async def all_that_lasts(wire, day, races):
    answers = [await wire.ask(kind) for kind in ("profile", "ladder", "clubs")]
    answers += [
        await wire.ask("leaderboard", day=day, period=p, limit=100) for p in ("day", "week")
    ]
    answers += [await wire.ask("replay", race=race) for race in races]
    return [answer | {"id": None} for answer in answers]


def holds(found, wanted):
    """A later release may add fields."""
    if isinstance(wanted, dict):
        return all(name in found and holds(found[name], wanted[name]) for name in wanted)
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


class Dying(Database):
    """Stops for good after this many round trips."""

    def __init__(self, url, lives):
        super().__init__(url)
        self.lives = lives

    def _spend(self):
        self.lives -= 1
        if self.lives < 0:
            raise Unavailable

    async def _send(self, *arguments):
        self._spend()
        return await super()._send(*arguments)


def beside(node, database=None):
    """Gives the services of another node of the same store, which does nothing by itself."""
    return Services(node.services.settings, database or node.services.database)
