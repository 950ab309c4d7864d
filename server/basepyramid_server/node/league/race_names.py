"""Reads what is needed to name the people in finished races."""

from collections.abc import Collection

from basepyramid_server.race.record import Record
from basepyramid_server.store.store import Store


async def names_in(store: Store, records: Collection[Record]) -> dict[str, str]:
    """Makes each record ready to be shown, and gives the own names of the players in them."""
    await mark_hidden(store, records)
    return await store.players.names(one for record in records for one in record.named_players())


async def mark_hidden(store: Store, records: Collection[Record]) -> None:
    """Marks, in these copies of heats, the names that their tournaments now hide.

    A room's host changes the stored record, but an organiser hides a name in every round at once.
    """
    codes = {record.heat_of.tournament for record in records if record.heat_of}
    for stored in await store.tournaments.load_each(codes):
        for record in records:
            if record.heat_of and record.heat_of.tournament == stored.tournament.code:
                for one in record.finishers:
                    one.hidden = stored.tournament.naming.hides(one.player)
