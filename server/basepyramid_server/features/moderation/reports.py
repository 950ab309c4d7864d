"""Players' reports of the names of players and of clubs, until the operator deals with them."""

from hashlib import sha256

from basepyramid_protocol import Code, Refusal, bad_input, codes, events, requests, t
from basepyramid_server.features.accounts.operators import OperatorStore
from basepyramid_server.features.clubs.store import NoSuchClub, club_keys, club_reports_key
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.runtime.player_parts import DELETING, player_part
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store

TOPIC = "reports"  # in an inbox
MAX_REPORTS = 50  # of one name
MAX_LISTED = 1000  # of each kind; the one reported longest ago makes way


REPORTED = "bp:reported"  # sorted set: players by when their name was last reported
REPORTED_CLUBS = "bp:reported-clubs"  # sorted set: clubs, likewise
# A hash of when a player's name was reported, and what it was, by a hash of who reported it.
reports_key = player_part("reports", "reports_of_name", "HVALS")


class ReportStore(Store):
    """Holds the reports of one kind of name."""

    _index: str

    def _keys_of(self, subject: str) -> tuple[str, str]:
        """Gives the hash that has a name, and the hash of its reports."""
        raise NotImplementedError

    async def add(self, reporter: str, subject: str) -> bool:
        """Keeps one report from each reporter, who is not named in it. False for an unknown id."""
        if not codes.is_id(subject):
            return False
        by = sha256(f"{reporter} {subject}".encode()).hexdigest()[:16]
        at = await self._database.run("report_name", self._keys_of(subject), by, MAX_REPORTS)
        if at is None:
            return False
        _, surplus = await self._database.call_all(
            [("ZADD", self._index, at, subject), ("ZRANGE", self._index, 0, -MAX_LISTED - 1)]
        )
        for other in surplus:
            await self.dismiss(other.decode())
        return True

    async def all(self) -> list[events.ReportedName]:
        """Also drops those of a name that has gone, as when a club's last member has left."""
        ids, listed = await self._database.texts("ZRANGE", self._index, 0, -1), []
        naming = [("HGET", self._keys_of(i)[0], "name") for i in ids]
        present = await self._database.call_all(naming)
        found = await self._database.call_all([("HVALS", self._keys_of(i)[1]) for i in ids])
        for subject, name, held in zip(ids, present, found, strict=True):
            notes = sorted((note.decode().split(" ", 1) for note in held), reverse=True)
            if not name:
                await self.dismiss(subject)
            elif notes:
                names = list(dict.fromkeys(then for _, then in notes))
                facts = name.decode(), names, len(notes), int(notes[0][0])
                listed.append(events.ReportedName(subject, self._index == REPORTED_CLUBS, *facts))
        return listed

    async def dismiss(self, subject: str) -> None:
        await self._database.call_all(
            [("DEL", self._keys_of(subject)[1]), ("ZREM", self._index, subject)]
        )


class PlayerReports(ReportStore):
    _index = REPORTED

    def _keys_of(self, subject: str) -> tuple[str, str]:
        return keys.player(subject), reports_key(subject)


class ClubReports(ReportStore):
    _index = REPORTED_CLUBS

    def _keys_of(self, subject: str) -> tuple[str, str]:
        return club_keys(subject)[0], club_reports_key(subject)


async def reported_names(services: Services) -> list[events.ReportedName]:
    """Gives those of players and of clubs, the most reported first."""
    found = await services[PlayerReports].all() + await services[ClubReports].all()
    return sorted(found, key=lambda one: (-one.reports, -one.last_at))


@handler("account_changes")
async def report(caller: Caller, asked: requests.Report) -> events.Reported:
    services, me = caller.services, caller.player
    if asked.player == me:
        raise bad_input(t("That is your own name. You can change it in your profile."))
    if asked.club is not None and not await services[ClubReports].add(me, asked.club):
        raise NoSuchClub(t("There is no such club. It may have closed."))
    if asked.player is not None and not await services[PlayerReports].add(me, asked.player):
        raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
    for operator in await services[OperatorStore].all():
        # While one is unread, more reports add nothing, so nobody can flood an operator's phone.
        items = await services[Inbox].items(operator)
        if not any(item.topic == TOPIC and not item.seen for item in items):
            await services[Inbox].add([operator], Item(TOPIC, "report", codes.new_id()))
    return events.Reported()


async def dismiss_reports(services: Services, kind: type[ReportStore], subject: str) -> None:
    """Drops a name's reports. With the last of all, the operators' news of them goes too."""
    await services[kind].dismiss(subject)
    if not any(await services.database.call_all([("ZCARD", REPORTED), ("ZCARD", REPORTED_CLUBS)])):
        await services[Inbox].remove(await services[OperatorStore].all(), TOPIC)


@DELETING.add
async def _dismiss(services: Services, player: str) -> None:
    await dismiss_reports(services, PlayerReports, player)
