"""Moves the three kinds of news that formats 2 and 3 kept for a player into their inbox."""

import msgspec

from basepyramid_protocol import events
from basepyramid_server.features.careers.results import item_of
from basepyramid_server.features.careers.rules.career import Outcome
from basepyramid_server.features.careers.store import recent_key, unpack_outcome
from basepyramid_server.features.challenges.rules import items
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.inbox.rules.items import KEPT_MS, Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.encoding import readable


async def fill_inbox(services: Services, player: str) -> None:
    database, own, found = services.database, keys.player(player), list[Item | None]()
    codes, removals, results_seen = await database.call_all(
        [("SMEMBERS", f"{own}:news"), ("HVALS", f"{own}:removals"), ("HGET", own, "results_seen")]
    )
    if not (codes or removals or results_seen):
        return
    for table in await services[ChallengeStore].load_each(map(bytes.decode, codes)):
        if player not in table.entries:
            found.append(items.of_turn(table) if table.entries else None)
        elif rival := table.whom_to_answer(player):
            found.append(items.of_duel(table, player, rival))
    for removal in (msgspec.json.decode(one, type=events.RemovedFromClub) for one in removals):
        found.append(item := Item(removal.club, "removed_from_club", club=removal.club))
        item.kind, item.title = "club_closed" if removal.closed else item.kind, removal.name
    if results_seen:  # when they first asked, and then the start of each id that they have seen
        await services[Inbox].change(player, asks=True)
        since, *seen = results_seen.decode().split()
        for one in readable(
            unpack_outcome, await database.call("LRANGE", recent_key(player), 0, -1)
        ):
            if one.started_at >= int(since) and one.race[:8] not in seen:
                found.append(await _result(services, one))
    for item in filter(None, found):
        await services[Inbox].add([player], item)
    await database.call_all(
        [("DEL", f"{own}:news", f"{own}:removals"), ("HDEL", own, "results_seen", "was_removed")]
    )


async def _result(services: Services, outcome: Outcome) -> Item | None:
    finished = await services.races.find(outcome.race)
    is_tie = finished is not None and all(one.place == 1 for one in finished.record.finishers)
    if item := item_of(outcome, is_tie=is_tie):
        item.at, item.until = outcome.started_at, services.database.now() + KEPT_MS
    return item
