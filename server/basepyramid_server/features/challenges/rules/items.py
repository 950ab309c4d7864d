"""The inbox's items about challenges. Each has its challenge's own code as its topic."""

from basepyramid_server.features.challenges.rules.state import Table
from basepyramid_server.features.inbox.rules.items import Item


def of_turn(table: Table) -> Item:
    """Gives the item for those who are invited, once somebody has run."""
    challenge = table.challenge
    first = challenge.sender if challenge.sender in table.entries else next(iter(table.entries))
    item = Item(challenge.code, "your_turn", until=challenge.closes_at, challenge=challenge.code)
    return item.by(first, table.naming)


def of_duel(table: Table, reader: str, runner: str) -> Item:
    """Gives the item for somebody whose run has been raced."""
    challenge, run = table.challenge, table.entries[runner]
    if challenge.rated:  # this is also their result of the race that had both runs
        item = Item(run.race, "matched", race=run.race, number=run.rating_changes.get(reader))
    else:
        item = Item(challenge.code, "answered", table.naming.alias(runner))
    item.challenge, item.result = table.link_of(reader), table.duel(reader, runner)
    return item.by(runner, table.naming)


def is_about(item: Item, code: str) -> bool:
    return code in (item.topic, item.challenge)


def is_news(item: Item) -> bool:
    """Says whether an item is of another's doing, which its player has yet to look at."""
    return item.kind != "result" and not (item.kind == "your_turn" and item.seen)
