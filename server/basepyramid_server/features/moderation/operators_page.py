"""Answers the operator's page. The `admin` commands use the same listings."""

from unicodedata import combining, normalize

from basepyramid_protocol import events, requests
from basepyramid_protocol.codes import is_id
from basepyramid_protocol.release import RELEASE
from basepyramid_server.features.accounts.operators import OperatorStore
from basepyramid_server.features.moderation import actions, statistics
from basepyramid_server.features.moderation.reports import reported_names
from basepyramid_server.features.moderation.server_log import ActionLog, Warnings
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import messages
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys

LAST_BACKUP = "bp:last-backup"  # string: when `admin backup` last finished. No backup has it.
DAYS_CHARTED = 52 * 7
MOST_LISTED = 50  # of anything on the page
BATCH = 1000


@handler("replays", for_operators=True)
async def overview(caller: Caller, asked: requests.AdminOverview) -> events.AdminOverview:
    services, database = caller.services, caller.services.database
    backed_up_at = await database.text("GET", LAST_BACKUP)
    rooms = sorted(await services[RoomStore].everything(), key=lambda room: -room.created_at)
    rooms = [room for room in rooms if room.state != "finished" or len(room.seats) > 1]
    tournaments = services[TournamentStore]
    listed = await tournaments.load_each(await tournaments.listed(MOST_LISTED))
    done = await services[ActionLog].latest(MOST_LISTED)
    named = {one.by for one in done} | {one.target for one in done if "club" not in one.action}
    return events.AdminOverview(
        version=RELEASE,
        days=await statistics.last_days(services, DAYS_CHARTED),
        backed_up_at_ms=int(backed_up_at) if backed_up_at else None,
        store_bytes=sum(int(about.get("used_memory", 0)) for about in await database.info()),
        warnings=await services[Warnings].latest(),
        reports=(await reported_names(services))[:MOST_LISTED],
        rooms=[messages.listing(room, database.now()) for room in rooms[:MOST_LISTED]],
        tournaments=[one.described() for one in listed],
        actions=done,
        names=await services.players.names(filter(is_id, named), even_banned=True),
    )


@handler("replays", for_operators=True)
async def players(caller: Caller, asked: requests.AdminPlayers) -> events.AdminPlayers:
    return await search_players(caller.services, asked.name, MOST_LISTED)


@handler("account_changes", for_operators=True)
async def act(caller: Caller, asked: requests.AdminAct) -> events.AdminDone:
    return await actions.act(
        caller.services, caller.player, asked.action, asked.target, asked.value
    )


@handler("new_tournaments", for_operators=True)
async def schedule(caller: Caller, asked: requests.AdminSchedule) -> events.AdminDone:
    return await actions.schedule(caller.services, caller.player, asked)


async def search_players(services: Services, words: str, most: int) -> events.AdminPlayers:
    """Finds those whose name holds these words, or whose id starts with them, the last seen first.

    Anything but a whole id reads every player.
    """
    wanted, id_start = _as_searched(words), actions.start_of_id(words)
    everyone = [id_start] if is_id(id_start) else await services.players.everyone()
    operators, found = await services[OperatorStore].all(), events.AdminPlayers([], 0)
    for start in range(0, len(everyone), BATCH):
        some, fields = everyone[start : start + BATCH], ("name", "seen", "banned", "name_fixed")
        held = await services.database.call_all([("HMGET", keys.player(p), *fields) for p in some])
        for player, (stored, seen, banned, fixed) in zip(some, held, strict=True):
            name = (stored or b"").decode(errors="replace")
            has_id = id_start and player.startswith(id_start)
            if name and (has_id or wanted in _as_searched(name)):
                facts = bool(banned), bool(fixed), player in operators
                one = events.FoundPlayer(player, name, seen and int(float(seen)), *facts)
                found.players.append(one)
                found.total += 1
        if len(found.players) > most or start + BATCH >= len(everyone):
            found.players = sorted(found.players, key=lambda it: -(it.seen_at_ms or 0))[:most]
    return found


def _as_searched(name: str) -> str:
    """Drops case and accents, and straightens the apostrophe that a phone types."""
    letters = normalize("NFKD", name.strip().casefold().replace("\u2019", "'"))
    return "".join(letter for letter in letters if not combining(letter))
