"""Opens finished races, to watch, review or play again."""

from contextlib import suppress

from basepyramid_protocol import codes, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import Finding
from basepyramid_server.game.verdicts import Verdicts
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.locks import DealLocks, Use
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.node.solving import jobs
from basepyramid_server.node.solving.queue import Asker, SolverQueue
from basepyramid_server.race.explanations import review_of
from basepyramid_server.race.history.replay import replay_of
from basepyramid_server.race.new_rooms import KnownDeal, ghost_seat
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import GHOST_PREFIX, Ghost, Round, Seat
from basepyramid_server.store.encoding import Finished
from basepyramid_server.store.leaderboards import table_of
from basepyramid_server.store.races import Unfinished
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import NoSuchTournament
from basepyramid_server.tournament.messages import replay_round

RUN_S = 1.5  # of the solver's time, for one run's outlooks


class NotFinished(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.LOCKED, t("That race has not finished yet."))


class Replays:
    def __init__(
        self, store: Store, daily: DailyChallenge, locks: DealLocks, solver: SolverQueue
    ) -> None:
        self._locks = locks
        self._store, self._daily, self._solver = store, daily, solver

    async def replay(self, asked: requests.Replay, player: str) -> events.Replay:
        race = asked.race
        if race is None:
            stored = await self._store.rooms.find(str(asked.room))
            if not (stored and stored.room):
                raise NoSuchRoom(t("No room has that code now. A race's id outlasts its room."))
            if (race := stored.room.last_race) is None:
                raise NotFinished
        (record, steps), sealed = await self.open(race, player, "replay")
        replay = replay_of(record, steps, await self._store.players.names(steps), sealed=sealed)
        if record.heat_of:
            with suppress(NoSuchTournament):
                replay.heat_of = await self._round_of(record.heat_of, list(steps), player)
        return replay

    async def deal_of_day(self, asked: requests.Practice, player: str) -> KnownDeal:
        day = await self._daily.day_asked(asked.day)
        sealed = await self._daily.check_access(day, player)
        return KnownDeal(await self._daily.seed_to_practise(day), day, sealed)

    async def ghost(self, asked: requests.Ghost, player: str) -> tuple[KnownDeal, Seat]:
        race = asked.race if asked.race is not None else await self._attempt(asked, player)
        (record, steps), sealed = await self.open(race, player)
        one = _finisher(record, asked.player)
        name = one.house_name or (await self._store.players.names([one.player]))[one.player]
        return _deal(record, sealed)._replace(lifelines=record.lifelines), ghost_seat(
            one.player, name, Ghost(steps[one.player], one.status, one.hidden)
        )

    async def review(self, asked: requests.Review, player: str, asker: Asker) -> events.Review:
        (record, steps), _ = await self.open(asked.race, player)
        whose = _finisher(record, asked.player, player).player
        line = Line(step.move for step in steps[whose])
        found = await self._solver.ask(
            asker, Finding, jobs.review, record.dealt(), record.head_start, line.moves
        )
        return review_of(record, whose, line, found)

    async def outlooks(
        self, asked: requests.Outlooks, player: str, asker: Asker
    ) -> events.Outlooks:
        (record, steps), _ = await self.open(asked.race, player)
        opening, changes = record.dealt().after(record.head_start), []
        for whose, run in steps.items():
            track = OutlookTrack(record.race, whose)
            while (moves := track.question(run)) is not None:
                board = opening.after(Line(step.move for step in run[: track.next_seq]).moves)
                found = await self._solver.ask(
                    asker, Verdicts, jobs.find_verdicts, board, moves, RUN_S
                )
                track.answer(run, len(moves), found)
            changes += track.changes
        return events.Outlooks(record.race, changes)

    async def retry(self, asked: requests.Retry, player: str) -> KnownDeal:
        (record, steps), sealed = await self.open(asked.race, player)
        run = steps[_finisher(record, asked.player, player).player]
        head_start = (*record.head_start, *Line(step.move for step in run[: asked.seq]).moves)
        if asked.seq > len(run) or record.dealt().after(head_start).status != "playing":
            raise bad_input(t("That run had ended by then. Give an earlier `seq`."))
        return _deal(record, sealed)._replace(head_start=head_start)

    async def _attempt(self, asked: requests.Ghost, player: str) -> str:
        day = await self._daily.day_asked(asked.day)
        await self._daily.check_access(day, player)
        leaders = (await self._store.leaderboards.page(table_of(day, "day"), 0, 1, "")).rows
        whose = [asked.player] if asked.player else [row.player for row in leaders]
        for race in (await self._store.daily.ledger(day).races(whose)).values():
            return race
        raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such run to race on {day}.", day=day))

    async def _round_of(self, of: Round, racers: list[str], player: str) -> events.ReplayRound:
        stored = await self._store.tournaments.load(of.tournament, player)
        rows = await self._store.tournaments.rows(of.tournament, racers)
        has_part = stored.entered or player == stored.tournament.organiser
        return replay_round(stored.tournament, of.number, rows, has_part=has_part)

    async def open(self, race: str, player: str, use: Use = "help") -> tuple[Finished, bool]:
        """Gives a race if this player may see it, and whether its seed is secret."""
        try:
            found = await self._store.races.find(codes.tidy_code(race).lower())
        except Unfinished:
            raise NotFinished from None
        if found is None:
            raise NoSuchRoom(t("There is no race with that id. Its replay may have expired."))
        sealed = await self._locks.check_access(found.record, player, use)
        if of := found.record.round:  # an organiser can hide a name at any time
            with suppress(NoSuchTournament):
                tournament = (await self._store.tournaments.load(of.tournament)).tournament
                for one in found.record.finishers:
                    one.hidden = one.house_name is None and tournament.hides(
                        one.player.removeprefix(GHOST_PREFIX)
                    )
        return found, sealed


def _finisher(record: Record, named: str | None, else_if_there: str = "") -> Finisher:
    """Gives the player named; or else the second one, if they raced; or else the winner."""
    for one in record.finishers:
        if one.player == (named or else_if_there):
            return one
    if named:
        raise Refusal(Code.NO_SUCH_PLAYER, t("That player was not in that race."))
    return record.finishers[0]


def _deal(record: Record, sealed: bool) -> KnownDeal:
    return KnownDeal(
        record.seed,
        record.day,
        sealed,
        record.deck,
        record.variant,
        record.head_start,
        record.round,
        challenge=record.challenge,
    )
