"""Chooses the earlier runs of a day that are shown beside a player's own."""

from basepyramid_server.node.league.clubs import charge_for_reading
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.store.leaderboards import table_of
from basepyramid_server.store.store import Store

MOST = 3
FROM_THE_MIDDLE = (0, -1, 1, -2)  # one more than is needed, as one may be the player's own


async def runs_to_pace(store: Store, day: str, me: str, address: AddressLimits) -> dict[str, str]:
    """Gives each run's race by its player: the best of those they know, then the field's middle."""
    tables, table = store.leaderboards, table_of(day, "day")
    clubs = await store.clubs.of(me)
    charge_for_reading(clubs, address)
    known = {*await store.careers.rivals(me), *(one for club in clubs for one in club.members), me}
    best = await tables.page_among(list(known), table, 0, MOST + 1, "")
    middle = (await tables.page(table, 0, 1, "")).total // 2
    indexes = [middle + step for step in FROM_THE_MIDDLE if middle + step >= 0]
    players = [*(row.player for row in best.rows), *await tables.players_at(table, indexes)]
    chosen = [player for player in dict.fromkeys(players) if player != me]
    return await store.daily.ledger(day).races(chosen[:MOST])
