"""Keeps entrants' inboxes in step with their tournaments. Every step can be repeated."""

from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.rules import entrants, news
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.runtime.services import Services


async def tell_everyone(services: Services, tournament: Tournament, now: int) -> None:
    """Tells the entrants whatever they have yet to be told, and notes that in the tournament."""
    if (ids := news.ids_of_items(tournament, now)) == tournament.told:
        return
    inbox, store = services[Inbox], services[EntrantStore]
    everyone = await store.in_order(tournament.code)
    parts = await store.parts(tournament, everyone) if everyone and any(ids) else {}
    if ids[0] != tournament.told[0]:
        if item := news.standing_item(tournament, now):
            await inbox.add([one for one in parts if parts[one].wants_rounds], item)
        else:
            await inbox.remove(everyone, tournament.code)
    if tournament.told[1] and ids[1] != tournament.told[1]:
        await inbox.remove(everyone, news.round_topic(tournament))
    if item := news.round_item(tournament, now):
        undealt = (one for one in parts if entrants.turn_of(tournament, parts[one], now) == "open")
        await inbox.add(undealt, item)
    tournament.told = ids


async def tell_entrant(services: Services, tournament: Tournament, player: str) -> None:
    """Brings one player's inbox up to date, after they have entered, left or asked for a round."""
    inbox, now = services[Inbox], services.database.now()
    part = await services[EntrantStore].part(tournament, player)
    has_more = tournament.is_together or part.dealt < tournament.terms.rounds
    if part.wants_rounds and has_more and (item := news.standing_item(tournament, now)):
        # They may have left before, and taken this item out. One that is pushed comes only once.
        item.occasion = str(now) if item.seen else ""
        await inbox.add([player], item)
    else:
        await inbox.remove([player], tournament.code)
    if entrants.turn_of(tournament, part, now) != "open":
        await inbox.remove([player], news.round_topic(tournament))


async def tell_of_removal(services: Services, tournament: Tournament, player: str) -> None:
    item = news.item_of(tournament, "removed_from_tournament")
    item.occasion = str(services.database.now())
    await services[Inbox].remove([player], news.round_topic(tournament))
    await services[Inbox].add([player], item)
