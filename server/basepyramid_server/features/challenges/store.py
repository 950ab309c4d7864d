"""Stores challenges, their tables, each player's list of them, and the runs that await a rival."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import chain
from typing import Any, Literal

import msgspec

from basepyramid_protocol import Code, Refusal, codes, t
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.features.challenges.rules.state import Challenge, Entry, Table
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.rooms.attempts import Ledger
from basepyramid_server.rooms.renames import NAME_HIDDEN
from basepyramid_server.runtime.player_parts import DELETING, EXPORTING, player_part
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Store
from basepyramid_server.store.encoding import Unreadable

KEPT_MS = 30 * DAY_MS  # after it has closed
MAX_LISTED = 50  # of a player's challenges, and of their matches
NEIGHBOURS = 20  # waiting runs that are looked at on each side of a rating
MAX_MUTED = 200
_REPLY, _LINK, _FROM, _HIDDEN = "reply:", "link:", "from:", "hidden:"


WAITING_RUNS = "bp:waiting-runs"  # sorted set: matches played apart that lack a rival, by rating


# Sorted sets of the codes of a player's latest challenges, and matches, and of the ids of those
# whom they have muted, by time. `last_match` is a field of their own hash.
challenges_key = player_part("challenges", "challenges", "ZRANGE", 0, -1)
matches_key = player_part("matches", "matches", "ZRANGE", 0, -1)
muted_key = player_part("muted", "muted_players", "ZRANGE", 0, -1)


def challenge_key(code: str, part: str = "") -> str:
    """A hash of `doc`, `turns`, `declined` and `shut`; and for each player `reply:ID`, `link:ID`,
    `from:ID` and `hidden:ID`, as a Table describes them. Its parts are:

    table     a hash, by player: their turn, a space, and their Entry as JSON
    running   as a day's
    """
    return f"bp:challenge:{{{code}}}:{part}" if part else f"bp:challenge:{{{code}}}"


def challenge_from_key(source: str) -> str:
    """A string: the code of the challenge that a race's id, a room's code, a sender's own code or
    a `source_of` leads to."""
    return f"bp:challenge-from:{source}"


def source_of(*parts: str) -> str:
    """Names a reason for a challenge without keeping the ids of its players."""
    return sha256(" ".join(parts).encode()).hexdigest()[:32]


class NoSuchChallenge(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.NO_SUCH_ROOM, t("No challenge has that code. It may have expired."))


class ChallengeStore(Store):
    async def create(self, challenge: Challenge, entries: Sequence[Entry] = ()) -> None:
        code = challenge.code
        commands: list[tuple[Argument, ...]] = [
            ("HSET", challenge_key(code), "doc", msgspec.msgpack.encode(challenge))
        ]
        if entries:
            lines = [(one.player.encode(), b"0 " + msgspec.json.encode(one)) for one in entries]
            commands.append(("HSET", challenge_key(code, "table"), *chain(*lines)))
        await self._database.call_all([*commands, *self._expiries(challenge)])

    async def delete(self, code: str) -> None:
        await self._database.call("DEL", *_keys(code))

    async def load(self, code: str) -> Table | None:
        whole, table = await self._database.call_all(
            [("HGETALL", challenge_key(code)), ("HVALS", challenge_key(code, "table"))]
        )
        fields = dict(zip(map(bytes.decode, whole[::2]), whole[1::2], strict=True))
        if "doc" not in fields:
            return None
        try:
            challenge = msgspec.msgpack.decode(fields["doc"], type=Challenge)
            entries = {one.player: one for one in map(_entry, table)}
            VARIANTS[challenge.deal.variant]
        except (msgspec.DecodeError, ValueError, KeyError) as fault:
            raise Unreadable("challenge", fault) from None

        def by_player(prefix: str) -> dict[str, str]:
            found = (name for name in fields if name.startswith(prefix))
            return {name.removeprefix(prefix): fields[name].decode() for name in found}

        links = by_player(_REPLY), by_player(_LINK), by_player(_FROM)
        hidden = frozenset(by_player(_HIDDEN))
        return Table(challenge, entries, *links, hidden, "declined" in fields, "shut" in fields)

    async def load_each(self, some: Iterable[str]) -> list[Table]:
        """Passes over those that have gone, or cannot be read."""
        found = []
        for code in some:
            with suppress(Unreadable):
                found.append(await self.load(code))
        return list(filter(None, found))

    async def find(self, typed: str) -> Table:
        """Gives the challenge that has this code, or that it is a room's or a sender's code for."""
        code = codes.tidy_code(typed)
        if codes.is_code(code, codes.JOIN_CODE_LENGTH):
            code = await self.made_from(code) or ""
        if codes.is_code(code, codes.CHALLENGE_CODE_LENGTH):
            if table := await self.load(code):
                return table
            if (first := await self.made_from(code)) and (table := await self.load(first)):
                senders = (player for player, link in table.links.items() if link == code)
                return table._replace(opened_from=next(senders, None))
        raise NoSuchChallenge

    async def made_from(self, source: str) -> str | None:
        return await self._database.text("GET", challenge_from_key(source))

    async def claim_source(self, source: str, was: str | None, challenge: Challenge) -> str:
        """Makes this the challenge from a source, if that is as it `was`. Gives the one that is."""
        key, keep_ms = challenge_from_key(source), self._keep_ms(challenge)
        return await self._database.swap(key, was or "", challenge.code, keep_ms)

    async def lead_to(self, code: str, source: str, challenge: Challenge) -> None:
        """Has a source lead to one of a challenge's codes, for as long as that is kept."""
        key = challenge_from_key(source)
        await self._database.call("PSETEX", key, self._keep_ms(challenge), code)

    async def link_for(self, table: Table, sender: str) -> str:
        """Gives the code by which a challenge is from this player, and makes it if need be."""
        challenge = table.challenge
        if sender == challenge.sender or sender in table.links:
            return table.link_of(sender)
        link = codes.new_code(codes.CHALLENGE_CODE_LENGTH)
        await self.lead_to(challenge.code, link, challenge)
        key, field = challenge_key(challenge.code), _LINK + sender
        _, held, *_ = await self._database.call_all(
            [("HSETNX", key, field, link), ("HGET", key, field), *self._expiries(challenge)]
        )
        return str(held.decode())

    async def mark(self, challenge: Challenge, flag: Literal["declined", "shut"]) -> None:
        await self._set(challenge.code, flag, "")

    async def note_sender(self, table: Table, player: str) -> None:
        """Notes whose code a player has come by."""
        if table.sender != table.sender_of(player):
            await self._set(table.challenge.code, _FROM + player, table.sender)

    async def note_sent(self, challenge: Challenge) -> None:
        """Notes that a challenge to one person is on its way, as its sender has run."""
        if challenge.answers:
            await self._set(challenge.answers, _REPLY + challenge.sender, challenge.code)
        if challenge.to and challenge.name_key is None:
            source = source_of("to", challenge.sender, challenge.to)
            await self.lead_to(challenge.code, source, challenge)

    async def hide_name(self, code: str, player: str) -> None:
        await self._set(code, _HIDDEN + player, "")

    def ledger(self, challenge: Challenge) -> Ledger:
        """The table says who has played, so a run ends with `add_entry`."""
        _, table, running = _keys(challenge.code)
        return Ledger(self._database, running, table, most=challenge.most_runs)

    async def add_entry(self, challenge: Challenge, entry: Entry) -> None:
        arguments = entry.player, msgspec.json.encode(entry), challenge.closes_at + KEPT_MS
        await self._database.run("add_entry", _keys(challenge.code)[:2], *arguments)

    async def note(self, player: str, challenge: Challenge) -> None:
        """Puts a challenge first in a player's list."""
        names = [keys.player(player), (matches_key if challenge.rated else challenges_key)(player)]
        await self._database.run("note_latest", names, challenge.code, MAX_LISTED)

    async def codes_of(self, player: str, listed: Callable[[str], str]) -> list[str]:
        """Gives a player's `challenges` or `matches`, the latest first."""
        return await self._database.texts("ZRANGE", listed(player), 0, -1, "REV")

    async def tables_of(self, player: str) -> list[Table]:
        sent = await self.codes_of(player, challenges_key)
        return await self.load_each(sent + await self.codes_of(player, matches_key))

    async def mute(self, player: str, other: str) -> None:
        names = [keys.player(player), muted_key(player)]
        await self._database.run("note_latest", names, other, MAX_MUTED)

    async def unmute(self, player: str, other: str) -> None:
        await self._database.call("ZREM", muted_key(player), other)

    async def has_muted(self, player: str, other: str) -> bool:
        return await self._database.call("ZSCORE", muted_key(player), other) is not None

    async def offer(self, code: str, rating: int) -> None:
        await self._database.call("ZADD", WAITING_RUNS, rating, code)

    async def withdraw(self, code: str) -> None:
        await self._database.call("ZREM", WAITING_RUNS, code)

    async def waiting_near(self, rating: int) -> list[str]:
        """Gives some of the runs that wait, the nearest in rating first."""
        terms = "LIMIT", 0, NEIGHBOURS, "WITHSCORES"
        above, below = await self._database.call_all(
            [
                ("ZRANGE", WAITING_RUNS, rating, "+inf", "BYSCORE", *terms),
                ("ZRANGE", WAITING_RUNS, f"({rating}", "-inf", "BYSCORE", "REV", *terms),
            ]
        )
        flat = above + below
        gaps = (abs(float(score) - rating) for score in flat[1::2])
        return [code.decode() for _, code in sorted(zip(gaps, flat[::2], strict=True))]

    async def last_match(self, player: str) -> str | None:
        return await self._database.text("HGET", keys.player(player), "last_match")

    async def export(self, player: str, listed: Callable[[str], str]) -> list[dict[str, object]]:
        """Gives a player's part in each of their `challenges` or `matches`, and never the deal."""

        def shown(challenge: Challenge, other: str) -> str:
            return other if other == player else Naming(challenge.name_key).alias(other)

        return [
            {
                "challenge": one.code,
                "sender": shown(one, one.sender),
                "to": one.to and shown(one, one.to),
                "closes_at_ms": one.closes_at,
            }
            | (msgspec.to_builtins(entries[player]) if player in entries else {})
            for one, entries, *_ in await self.load_each(await self.codes_of(player, listed))
        ]

    async def _set(self, code: str, field: str, held: str) -> None:
        await self._database.run("update_hash", [challenge_key(code)], field, held)

    def _keep_ms(self, challenge: Challenge) -> int:
        return max(1, challenge.closes_at + KEPT_MS - self._database.now())

    def _expiries(self, challenge: Challenge) -> list[tuple[Argument, ...]]:
        return [("PEXPIRE", key, self._keep_ms(challenge)) for key in _keys(challenge.code)]


def _keys(code: str) -> list[str]:
    return [challenge_key(code, part) for part in ("", "table", "running")]


def _entry(held: bytes) -> Entry:
    turn, _, text = held.partition(b" ")
    return msgspec.structs.replace(msgspec.json.decode(text, type=Entry), turn=int(turn))


@DELETING.add
async def _erase(services: Services, player: str) -> None:
    """Takes a player's runs out of the challenges in their lists.

    One that they sent goes too, if nobody else has run in it.
    """
    for table in await services[ChallengeStore].tables_of(player):
        code = table.challenge.code
        if table.challenge.sender == player and table.entries.keys() <= {player}:
            await services[ChallengeStore].withdraw(code)
            await services[ChallengeStore].delete(code)
        else:
            await services.database.call("HDEL", challenge_key(code, "table"), player)
            fields = (prefix + player for prefix in (_REPLY, _LINK, _FROM, _HIDDEN))
            await services.database.call("HDEL", challenge_key(code), *fields)


@NAME_HIDDEN.add
async def _hide_in_race(services: Services, race: str, player: str) -> None:
    """Hides a name in the challenge that was made from a race, if one was."""
    if code := await services[ChallengeStore].made_from(race):
        await services[ChallengeStore].hide_name(code, player)


@EXPORTING.add
async def _export(services: Services, player: str) -> dict[str, Any]:
    export = partial(services[ChallengeStore].export, player)
    return {"challenges": await export(challenges_key), "matches": await export(matches_key)}
