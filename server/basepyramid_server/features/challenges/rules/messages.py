"""A challenge as one player may see it."""

from collections.abc import Mapping
from typing import NamedTuple

from basepyramid_protocol import events
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.challenges.rules.state import Entry, Table


class Reader(NamedTuple):
    """Whoever is shown a challenge. `player` is empty for a stranger."""

    player: str
    now: int
    rivals: Mapping[str, events.Versus]
    is_running: bool = False
    has_news: bool = False


def in_brief(table: Table, player: str) -> list[tuple[int, Entry]]:
    """Gives the entries that a listing has: the leader's, the latest, theirs and their rival's."""
    ranked = table.ranked()
    latest = sorted(ranked, key=lambda placed: placed[1].turn)[-1:]
    wanted = {player, table.sender, table.rival_of(player)}
    wanted |= {one.player for _, one in ranked[:1] + latest}
    return [(place, one) for place, one in ranked if one.player in wanted]


def people_in(table: Table, shown: list[tuple[int, Entry]]) -> list[str]:
    """Gives those whose names `challenge` needs."""
    people = [one.player for _, one in shown if one.house_name is None]
    return [*people, *filter(None, (table.sender, table.challenge.waits_for))]


def challenge(
    table: Table,
    shown: list[tuple[int, Entry]],
    names: Mapping[str, str],
    reader: Reader,
    *,
    is_open: bool,
) -> events.Challenge:
    """A race's id opens its replay, so it is kept from anyone who may still take the challenge."""
    sent, has_played = table.challenge, reader.player in table.entries
    changes = {p: n for one in table.entries.values() for p, n in one.rating_changes.items()}
    naming = table.naming

    def name_of(player: str) -> str:
        return naming.name(player, names[player])

    def entry(place: int, one: Entry) -> events.ChallengeEntry:
        return events.ChallengeEntry(
            place=place,
            name=one.house_name or name_of(one.player),
            race=one.race if has_played or not is_open else None,
            hidden=naming.hides(one.player),
            versus=reader.rivals.get(one.player) if naming.key is None else None,
            rating_change=changes.get(one.player),
            **fields_for(events.ChallengeEntry, one, "race", "hidden"),
        )

    message = events.Challenge(
        challenge=table.link_of(table.sender),
        sender=table.sender,
        name=name_of(table.sender),
        rival=table.rival_of(reader.player) if has_played else None,
        declined=table.is_declined,
        closes_at_ms=sent.closes_at,
        attempt="finished" if has_played else "running" if reader.is_running else "none",
        entries=[entry(*placed) for placed in shown],
        total=len(table.entries),
        full=table.is_shut or len(table.entries) >= sent.most_runs,
        to=events.Member(to, name_of(to)) if (to := sent.waits_for) else None,
        sent_back=table.sent_back.get(reader.player),
        news=reader.has_news,
        rated=sent.rated,
        waiting=table.is_waiting(reader.now),
        generated_names=naming.key is not None,
        **fields_for(events.Challenge, sent.deal),
    )
    return naming.for_reader(message, reader.player)
