"""Brings data of formats 1 to 3, in any mixture, to format 4."""

import msgspec

from basepyramid_protocol import codes
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.accounts.credentials import link_key, recovery_key
from basepyramid_server.features.careers.store import best_key, days_key, recent_key, unpack_outcome
from basepyramid_server.features.challenges.store import ChallengeStore, challenge_key
from basepyramid_server.features.outbox.store import OutboxStore, Post, outbox_key
from basepyramid_server.features.own_site.webhook import QUEUE
from basepyramid_server.features.tournaments.store import TournamentStore, tournament_key
from basepyramid_server.node.migration.format_1_progress import give_progress
from basepyramid_server.node.migration.format_3_news import fill_inbox
from basepyramid_server.race.names.naming import new_name_key
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import pack_room, readable, unpack_record, with_record

_DROPPED = ("bp:renamed", "bp:{nodes}:ousted", "bp:{nodes}:migrating")
_LASTING_BY_MISTAKE = ("bp:player:*:counted:*", "bp:day:*:running", "bp:challenge:*:running")


async def migrate(services: Services) -> None:
    database = services.database
    database.set_clock(await database.time())
    await database.call_all([("DEL", key) for key in _DROPPED])
    for pattern in _LASTING_BY_MISTAKE:
        found = await database.scan(pattern)
        await database.call_all([("PEXPIRE", key, 90 * DAY_MS, "NX") for key in found])
    await _migrate_webhooks(services)
    name_keys = await _migrate_tournaments(services)
    await _migrate_rooms(services, name_keys)
    await _migrate_challenges(services)
    for key in await database.scan(keys.EVERY_RACE):
        await _migrate_race(database, key, name_keys)
    for player in await services.players.everyone():
        await _migrate_player(services, player)
        await fill_inbox(services, player)


async def _migrate_webhooks(services: Services) -> None:
    """Moves the list of notices that wait into the outbox."""
    database, listed = services.database, outbox_key(QUEUE, "queue")
    for turn, held in enumerate(await database.call("LRANGE", listed, 0, -1)):
        notice = msgspec.msgpack.decode(held)
        await database.call("DEL", outbox_key(QUEUE, f"queued:{notice['id']}"))
        await services[OutboxStore].add(QUEUE, Post(notice["id"], notice["at"], held), turn)
    await database.call("DEL", listed, outbox_key(QUEUE, "turn"))


async def _migrate_tournaments(services: Services) -> dict[str, str]:
    """Gives each that has generated names a key for its aliases. Gives those keys, by code."""
    name_keys = {}
    for stored in await services[TournamentStore].everything():
        if (tournament := stored.tournament).terms.generated_names:
            name_keys[tournament.code] = tournament.name_key = tournament.name_key or new_name_key()
            await _write_doc(services.database, tournament_key(tournament.code), tournament)
    return name_keys


async def _migrate_rooms(services: Services, name_keys: dict[str, str]) -> None:
    for room in await services[RoomStore].everything():
        if not room.name_key:
            tournament = room.race.round.tournament if room.race.round else ""
            room.name_key = name_keys.get(tournament) or new_name_key()
            await services.database.run(
                "update_hash", [keys.room(room.code)], "doc", pack_room(room)
            )


async def _migrate_challenges(services: Services) -> None:
    """Marks those that were made from a finished race, and those whose race had generated names."""
    found = await services.database.scan(challenge_key("?" * codes.CHALLENGE_CODE_LENGTH))
    for table in await services[ChallengeStore].load_each(map(keys.hash_tag_of, found)):
        challenge = table.challenge
        if first := [one for one in table.entries.values() if not (one.turn or one.house_name)]:
            challenge.deal.was_played = True
            if all(one.hidden for one in first):
                challenge.name_key = challenge.name_key or new_name_key()
            await _write_doc(services.database, challenge_key(challenge.code), challenge)


async def _migrate_race(database: Database, key: str, name_keys: dict[str, str]) -> None:
    """Gives a race with generated names its key, and tells its players' outcomes where it is."""
    for record in readable(unpack_record, [held := await database.call("GET", key)]):
        people = [one for one in record.finishers if one.is_person]
        if record.heat_of:
            record.name_key = name_keys.get(record.heat_of.tournament)
        elif people and all(one.hidden for one in people):
            record.name_key = record.name_key or new_name_key()
        if record.name_key:
            await database.call("SET", key, with_record(held, record), "XX", "KEEPTTL")
        for one in people:
            if record.name_key:
                await _keep_from_profile(database, one.player, record)
            if day := record.attempt_day:
                await _note_shard(database, one.player, day, int(keys.hash_tag_of(key)))


async def _keep_from_profile(database: Database, player: str, record: Record) -> None:
    recent, best = recent_key(player), best_key(player)
    for at, held in enumerate(await database.call("LRANGE", recent, 0, -1)):
        if marked := _marked_anonymous(held, record):
            await database.call("LSET", recent, at, marked)
    for held in await database.call("ZRANGE", best, 0, -1):
        if marked := _marked_anonymous(held, record):
            score = await database.call("ZSCORE", best, held)
            await database.call_all([("ZADD", best, score, marked), ("ZREM", best, held)])


def _marked_anonymous(held: bytes, record: Record) -> bytes | None:
    """Gives a stored outcome with its mark, if it is of this race and lacks that."""
    for outcome in readable(unpack_outcome, [held]):
        if outcome.race == record.race and not outcome.is_anonymous:
            outcome.is_anonymous = True
            return msgspec.msgpack.encode(outcome)
    return None


async def _note_shard(database: Database, player: str, day: str, shard: int) -> None:
    days = days_key(player)
    for outcome in readable(unpack_outcome, [await database.call("HGET", days, day)]):
        if outcome.shard is None:
            outcome.shard = shard
            await database.call("HSET", days, day, msgspec.msgpack.encode(outcome))


async def _migrate_player(services: Services, player: str) -> None:
    database, own = services.database, keys.player(player)
    fields = ("races", "has_progress", "seen", "recovery", "link", "link_device")
    races, has_progress, seen, recovery, link, maker = await database.call("HMGET", own, *fields)
    if races and not has_progress:
        await give_progress(services, player)
    if not seen:  # an idle guest's time is counted from now
        await database.call("HSET", own, "seen", database.now())
    is_member = codes.is_member_id(player)  # whose codes would outlast their signing out
    if link and (is_member or not maker):  # with no maker, signing its device out could not end it
        await database.call("DEL", link_key(link.decode()))
    if recovery and is_member:
        await database.call("DEL", recovery_key(recovery.decode()))
        await database.call("HDEL", own, "recovery")


async def _write_doc(database: Database, key: str, doc: msgspec.Struct) -> None:
    await database.run("update_hash", [key], "doc", msgspec.msgpack.encode(doc))
