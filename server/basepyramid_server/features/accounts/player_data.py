"""Says what a player has to lose, exports it, deletes it, and lets idle guests go."""

import asyncio
import logging
from contextlib import suppress

from basepyramid_protocol import codes, events
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.accounts import credentials
from basepyramid_server.features.accounts.watching import PlayerChannels
from basepyramid_server.features.careers.store import days_key
from basepyramid_server.features.careers.tables import CAREER_CHANGED
from basepyramid_server.runtime import player_parts
from basepyramid_server.runtime.player_parts import PLAYER_PARTS, as_texts
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable

GUEST_SWEEP = "bp:guest-sweep"  # a string, which is there until guests are next to be looked over
BATCH = 500
HOUR_MS = 3_600_000
SWEEPS_A_TERM = 16  # in the time that a guest is kept, so one stays at most this share longer

log = logging.getLogger(__name__)


async def export_player(services: Services, player: str) -> events.Export:
    name = (await services.players.names([player], even_banned=True))[player]
    reading = [(part.read[0], part.key(player), *part.read[1:]) for part in PLAYER_PARTS.values()]
    flat, *answers = await services.database.call_all([("HGETALL", keys.player(player)), *reading])
    fields = dict(zip(as_texts(flat[::2]), as_texts(flat[1::2]), strict=True))
    data = {"account": fields | dict.fromkeys(fields.keys() & {"link", "recovery"}, "a hash")}
    for (title, part), answer in zip(PLAYER_PARTS.items(), answers, strict=True):
        data[title] = part.shown(answer)
    for more in await player_parts.EXPORTING.run(services, player):
        data |= more
    return events.Export(player, name, data)


async def delete_player(services: Services, player: str) -> None:
    played_on = await days_played(services, player)
    last_steps = await player_parts.DELETING.run(services, player)
    await _delete_keys(services, player)
    await asyncio.gather(*(step() for step in last_steps if step))
    await CAREER_CHANGED.run(services, player, played_on)


async def days_played(services: Services, player: str) -> list[str]:
    """Gives the days of a player's daily attempts, without reading the attempts."""
    return await services.database.texts("HKEYS", days_key(player))


async def stakes_of(services: Services, player: str) -> list[str]:
    """Lists what a player has to lose."""
    stakes = [stake for some in await player_parts.STAKES.run(services, player) for stake in some]
    return [stake.words for stake in sorted(stakes, key=lambda stake: stake.order)]


@BACKGROUND.add
async def _keep_expiring_guests(services: Services) -> None:
    """Notes who is connected here. In each period, one node then looks over all the guests."""
    database, term_ms = services.database, round(services.settings.guest_days * DAY_MS)
    period_ms = max(1000, min(term_ms // SWEEPS_A_TERM, DAY_MS))
    while term_ms:
        with suppress(Unavailable):
            here, seen = services[PlayerChannels].players(), ("seen", database.now())
            for start in range(0, len(here), BATCH):
                calls = [([keys.player(player)], seen) for player in here[start : start + BATCH]]
                await database.run_each("update_hash", calls)
            if await database.call("SET", GUEST_SWEEP, "", "NX", "PX", period_ms):
                await expire_guests(services, term_ms)
        await asyncio.sleep(min(period_ms, HOUR_MS) / 1000)


async def expire_guests(services: Services, term_ms: int) -> None:
    """Deletes guests who have been away this long, with no recovery code and nothing to lose."""
    everyone, now, expired = await services.players.everyone(), await services.database.time(), 0
    for start in range(0, len(everyone), BATCH):
        players = everyone[start : start + BATCH]
        found = await services.database.call_all(
            [("HMGET", keys.player(player), "seen", "races", "recovery") for player in players]
        )
        for player, (seen, races, recovery) in zip(players, found, strict=True):
            is_kept = races or recovery or codes.is_member_id(player)
            is_idle = seen and not is_kept and float(seen) + term_ms <= now
            if is_idle and not await stakes_of(services, player):
                expired += await _delete_keys(services, player, if_last_seen=seen)
    if expired:
        log.info("Expired idle guests.", extra={"guests": expired})


async def _delete_keys(services: Services, player: str, if_last_seen: bytes = b"") -> bool:
    """Deletes a player's keys, and those that lead to them. False if they were seen since."""
    parts = [one.key(player) for one in PLAYER_PARTS.values()]
    own = [keys.player(player), credentials.tokens_key(player), *parts]
    if (hashes := await services.database.run("delete_player", own, if_last_seen)) is None:
        return False
    link, recovery, *tokens = as_texts(hashes)
    leading = [credentials.link_key(link), credentials.recovery_key(recovery)]
    leading += map(credentials.token_key, tokens)
    await services.database.call_all([("DEL", key) for key in leading])
    await services.players.announce_name(player)
    return True
