"""Keeps a round's deal from those whom it would help, and its hidden names out of its replays."""

from collections.abc import Collection
from contextlib import suppress

from basepyramid_protocol import events, t
from basepyramid_server.features.replays.handlers import SHOWING_REPLAY
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import rounds
from basepyramid_server.features.tournaments.rules.messages import replay_round
from basepyramid_server.features.tournaments.store import NoSuchTournament, TournamentStore
from basepyramid_server.net.dispatch import Requester
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.locks import FINDING_LOCKS, FoundLock, Question
from basepyramid_server.rooms.renames import MARKING_HIDDEN
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services


@FINDING_LOCKS.add
async def _find_round_lock(services: Services, question: Question) -> list[FoundLock]:
    of, player = question.contest.round, question.player
    for stored in await services[TournamentStore].load_each([of.tournament] if of else []):
        if not (of and rounds.is_in_play(tournament := stored.tournament, number := of.number)):
            break
        if run := (await services[RoundStore].of_player(tournament, player)).get(number):
            is_playing = await _is_playing(services, tournament.code, run.race, player)
            asker = question.asker._replace(has_finished=not is_playing)
        else:
            entered_at = (await services[EntrantStore].part(tournament, player)).entered_at
            may_play = rounds.may_yet_be_dealt(tournament, stored.now, entered_at)
            asker = question.asker._replace(may_yet_play=may_play)
        over = t("Round {round} is still being played. This opens when it ends.", round=number)
        played = t("Round {round} opens once you have played it, or it has ended.", round=number)
        return [FoundLock(rounds.lock_of(tournament), asker, over, played)]
    return []


async def _is_playing(services: Services, code: str, race: str, player: str) -> bool:
    if (heat := await services[RoundStore].heat(code, race)) is None:
        return False
    room = (await services[RoomStore].load(heat.code)).room
    return room is None or room.state in ("waiting", "countdown") or room.is_racing(player)


@MARKING_HIDDEN.add
async def _mark_hidden(services: Services, records: Collection[Record]) -> None:
    """An organiser hides a name in every round at once, so no stored heat says that they have."""
    held = {record.heat_of.tournament for record in records if record.heat_of}
    for stored in await services[TournamentStore].load_each(held):
        for record in records:
            if record.heat_of and record.heat_of.tournament == stored.tournament.code:
                for one in record.finishers:
                    one.hidden = stored.tournament.naming.hides(one.player)


@SHOWING_REPLAY.add
async def _name_round(caller: Requester, record: Record, replay: events.Replay) -> None:
    tournaments, of = caller.services[TournamentStore], record.heat_of
    with suppress(NoSuchTournament):
        if of:
            stored = await tournaments.load(of.tournament, caller.player)
            rows = await tournaments.rows(of.tournament, [one.player for one in record.finishers])
            has_part = stored.entered or caller.player == stored.tournament.organiser
            replay.heat_of = replay_round(stored.tournament, of.number, rows, has_part=has_part)
