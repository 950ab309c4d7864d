"""Gathers the locks that features have on a deal. race/access.py then decides what a player gets.

tests/server/rooms/test_locks.py tries every route to a deal against every lock.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import msgspec

from basepyramid_protocol import Code, Refusal, t
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.game.board import Board
from basepyramid_server.race import access
from basepyramid_server.race.access import Lock, Right
from basepyramid_server.race.kinds import KINDS
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Race, Room, Round, dealt_board
from basepyramid_server.runtime.services import Hook, Services

KEPT_MS = 8 * DAY_MS  # longer than any deal counts after it is dealt


class Contest(NamedTuple):
    """What a deal is played for."""

    day: str | None
    round: Round | None
    challenge: str | None


class Question(NamedTuple):
    """What one player wants to see."""

    player: str
    asker: access.Asker  # as far as that is known without any feature
    contest: Contest
    runners: Collection[str] = ()  # the people whose runs it is
    finished_race: str | None = None  # its id


class FoundLock(NamedTuple):
    """A lock that is on a deal, with the sentences that say when it opens."""

    lock: Lock
    asker: access.Asker
    until_over: str
    until_played: str = ""  # for what the asker's own attempt would open
    challenge: str | None = None


FINDING_LOCKS: Hook[[Services, Question], list[FoundLock]] = Hook()


class Access:
    """What one player may have of one deal, just now."""

    def __init__(self, found: Iterable[FoundLock]) -> None:
        self._found = list(found)
        each = (access.rights(one.lock, one.asker) for one in self._found)
        self.rights = access.EVERYTHING.intersection(*each)
        # The open challenge or match that has this deal. Practice on it must be locked as well.
        self.challenge = next((one.challenge for one in self._found if one.challenge), None)

    def require(self, right: Right) -> None:
        for lock, asker, until_over, until_played, _ in self._found:
            if right not in access.rights(lock, asker):
                would_open = right in access.rights(lock, asker._replace(has_finished=True))
                raise Refusal(Code.LOCKED, (would_open and until_played) or until_over)


async def access_to_room(services: Services, room: Room, player: str) -> Access:
    race, runners = room.race, [seat.player for seat in room.seats] or room.race.reserved
    finished = race.id if race.state == "finished" else None
    dealt = partial(dealt_board, room.options.variant, race.seed, race.deck)
    return Access(await _locks_on(services, race, finished, runners, player, dealt))


async def access_to_record(services: Services, record: Record, player: str) -> Access:
    runners = [one.player for one in record.finishers]
    found = await _locks_on(services, record, record.race, runners, player, record.dealt)
    if record.shown_at > services.database.now():
        asker = access.Asker(has_finished=player in runners)
        found.append(FoundLock("delay", asker, t("That race has not finished yet.")))
    return Access(found)


async def still_counts(services: Services, room: Room) -> bool:
    return "seed" not in (await access_to_room(services, room, "")).rights


async def note_counting_deal(services: Services, room: Room) -> None:
    """Remembers a deal that counts by its cards, so that a chosen deck that copies it is known."""
    contest = msgspec.msgpack.encode(_contest_of(room.race))
    key = _key_of(room.board_after())  # which deals can share, and one must not lift another's lock
    await services.database.call_all([("SADD", key, contest), ("PEXPIRE", key, KEPT_MS)])


async def _locks_on(
    services: Services,
    deal: Race | Record,
    finished_race: str | None,
    runners: Collection[str],
    player: str,
    dealt: Callable[[], Board],
) -> list[FoundLock]:
    people = {one.removeprefix(GHOST_PREFIX) for one in runners}
    asker = access.Asker(
        runner="self" if people == {player} else "stranger",
        is_attempt=not KINDS[deal.kind].is_throwaway,
        is_only_account=services.site.members_only,
    )
    questions = [Question(player, asker, _contest_of(deal), people, finished_race)]
    for held in await services.database.call("SMEMBERS", _key_of(dealt())) if deal.deck else ():
        copied = msgspec.msgpack.decode(held, type=Contest)
        questions.append(Question(player, asker._replace(is_attempt=False), copied, people))
    found = [await FINDING_LOCKS.run(services, question) for question in questions]
    return [lock for answers in found for locks in answers for lock in locks]


def _contest_of(deal: Race | Record) -> Contest:
    return Contest(deal.day, deal.round, deal.challenge)


def _key_of(dealt: Board) -> str:
    """Gives the key of the set of Contests that lately had this deal.

    It goes by how many of each rank the tableau has, which no order or change of suits alters. Two
    unrelated deals share that once in 820,000 times, or once in 1,700,000 with no base.
    """
    ranks = "".join(sorted(card[0] if card else "K" for card in dealt.tableau))
    return f"bp:counting:{sha256(ranks.encode()).hexdigest()[:32]}"
