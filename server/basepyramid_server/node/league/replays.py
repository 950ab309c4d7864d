"""Opens finished races, to watch, review or play again."""

from contextlib import suppress

from basepyramid_protocol import codes, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import Finding
from basepyramid_server.game.verdicts import Verdicts
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.locks import Access, DealLocks
from basepyramid_server.node.league.race_names import names_in
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.node.solving import jobs
from basepyramid_server.node.solving.queue import Asker, SolverQueue
from basepyramid_server.race.access import Right
from basepyramid_server.race.explanations import review_of
from basepyramid_server.race.history.replay import replay_of
from basepyramid_server.race.new_rooms import KnownDeal, ghost_seat
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import Ghost, Round, Seat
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

    async def replay(self, asked: requests.Replay, player: str) -> tuple[events.Replay, Record]:
        race = asked.race
        if race is None:
            stored = await self._store.rooms.find(str(asked.room))
            if not (stored and stored.room):
                raise NoSuchRoom(t("No room has that code now. A race's id outlasts its room."))
            if (race := stored.room.last_race) is None:
                raise NotFinished
        (record, steps), access = await self.open(race, player, "replay")
        names = await names_in(self._store, [record])
        replay = replay_of(record, steps, names, sealed="seed" not in access.rights)
        if record.heat_of:
            with suppress(NoSuchTournament):
                replay.heat_of = await self._round_of(record.heat_of, list(steps), player)
        return record.naming.for_reader(replay, player), record

    async def deal_of_day(self, asked: requests.Practice, player: str) -> KnownDeal:
        day = await self._daily.day_asked(asked.day)
        (access := await self._locks.of_day(day, player, player)).require("retry")
        return KnownDeal(await self._daily.seed_to_practise(day), day, access.rights)

    async def ghost(self, asked: requests.Ghost, player: str) -> tuple[KnownDeal, Seat]:
        race = asked.race if asked.race is not None else await self._attempt(asked, player)
        (record, steps), access = await self.open(race, player, "retry")
        if record.lifelines:  # a lifeline is the solver's help
            access.require("help")
        one = _finisher(record, asked.player, player, or_own=False)
        name = record.name_of(one, await names_in(self._store, [record]))
        run = Ghost(steps[one.player], one.status, one.hidden)
        deal = _deal(record, access)._replace(lifelines=record.lifelines)
        return deal, ghost_seat(record.naming.alias(one.player), name, run)

    async def review(self, asked: requests.Review, player: str, asker: Asker) -> events.Review:
        (record, steps), access = await self.open(asked.race, player, "review")
        whose = _finisher(record, asked.player, player).player
        line = Line(step.move for step in steps[whose])
        found = await self._solver.ask(
            asker, Finding, jobs.review, record.dealt(), record.head_start, line.moves
        )
        withheld = None if "help" in access.rights else _when_help_opens(record)
        return record.naming.for_reader(review_of(record, whose, line, found, withheld), player)

    async def outlooks(
        self, asked: requests.Outlooks, player: str, asker: Asker
    ) -> events.Outlooks:
        (record, steps), _ = await self.open(asked.race, player, "help")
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
        return record.naming.for_reader(events.Outlooks(record.race, changes), player)

    async def retry(self, asked: requests.Retry, player: str) -> KnownDeal:
        (record, steps), access = await self.open(asked.race, player, "retry")
        run = steps[_finisher(record, asked.player, player).player]
        head_start = (*record.head_start, *Line(step.move for step in run[: asked.seq]).moves)
        if asked.seq > len(run) or record.dealt().after(head_start).status != "playing":
            raise bad_input(t("That run had ended by then. Give an earlier `seq`."))
        return _deal(record, access)._replace(head_start=head_start)

    async def _attempt(self, asked: requests.Ghost, player: str) -> str:
        day = await self._daily.day_asked(asked.day)
        (await self._locks.of_day(day, player, player)).require("retry")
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

    async def open(self, race: str, player: str, right: Right) -> tuple[Finished, Access]:
        """Gives a race if this player has this right to it, and all else that they may have."""
        try:
            found = await self._store.races.find(codes.tidy_code(race).lower())
        except Unfinished:
            raise NotFinished from None
        if found is None:
            raise NoSuchRoom(t("There is no race with that id. Its replay may have expired."))
        (access := await self._locks.of_record(found.record, player)).require(right)
        return found, access


def _finisher(record: Record, named: str | None, asker: str, *, or_own: bool = True) -> Finisher:
    """Gives the run named; or else the asker's, with `or_own`; or else the winner's."""
    by_player = {one.player: one for one in record.finishers}
    if not named:
        return by_player[asker] if or_own and asker in by_player else record.finishers[0]
    if one := by_player.get(record.naming.player_meant(named, by_player, asker)):
        return one
    raise Refusal(Code.NO_SUCH_PLAYER, t("That player was not in that race."))


def _deal(record: Record, access: Access) -> KnownDeal:
    return KnownDeal(
        record.seed,
        record.day,
        access.rights,
        record.deck,
        record.variant,
        record.head_start,
        record.round,
        challenge=access.challenge or record.challenge,
    )


def _when_help_opens(record: Record) -> str:
    if record.day:
        return t("The winning line, hints and everyone's runs open when the day is over.")
    if record.round:
        return t("The winning line and hints open when the tournament is over.")
    return t("The winning line and hints open once this run has found a rival.")
