"""What a tournament has in its entrants' inboxes."""

from basepyramid_server.features.inbox.rules.items import Item, Kind
from basepyramid_server.features.tournaments.rules import rounds
from basepyramid_server.features.tournaments.rules.state import Tournament

SOON_MS = 5 * 60_000  # before its start
UNDEALT_MS = 2000  # after a round opens, those who are here have been dealt it


def standing_item(tournament: Tournament, now: int) -> Item | None:
    """Gives the item that leads every entrant back to it, while there is soon something to play."""
    if tournament.stage == "finished":
        return None
    if tournament.stage == "running" or tournament.starts_at is None:
        return item_of(tournament, "tournament", seen=True)
    is_soon = now >= tournament.starts_at - SOON_MS
    return item_of(tournament, "tournament_soon") if is_soon else None


def round_item(tournament: Tournament, now: int) -> Item | None:
    """Gives the item for those who could be playing a round now, and are not."""
    until = rounds.dealing_until(tournament)
    if now >= until or now < (tournament.round_opened_at or 0) + UNDEALT_MS:
        return None
    item = item_of(tournament, "round")
    item.topic, item.until = round_topic(tournament), until
    item.occasion, item.number = str(tournament.round), tournament.round
    return item


def ids_of_items(tournament: Tournament, now: int) -> tuple[str, str]:
    standing, running = standing_item(tournament, now), round_item(tournament, now)
    return standing.id if standing else "", running.id if running else ""


def next_change(tournament: Tournament, now: int) -> int | None:
    """Gives when its entrants must next be told something, unless it changes before then."""
    if ids_of_items(tournament, now) != tournament.told:
        return now
    starts_at, opened_at = tournament.starts_at, tournament.round_opened_at
    moments = starts_at and starts_at - SOON_MS, opened_at and opened_at + UNDEALT_MS
    return min((moment for moment in moments if moment and moment > now), default=None)


def round_topic(tournament: Tournament) -> str:
    return f"{tournament.code}:round"


def item_of(tournament: Tournament, kind: Kind, *, seen: bool = False) -> Item:
    code = tournament.code
    return Item(code, kind, seen=seen, tournament=code, title=tournament.terms.name)
