"""Making, entering, playing and organising tournaments."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from basepyramid_protocol import Code, Refusal, codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.net.connection import Outgoing
from basepyramid_server.node.net.rate_limits import TooMany
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.race import seating
from basepyramid_server.race.room import Room, Round
from basepyramid_server.store.clubs import NoSuchClub
from basepyramid_server.store.tournaments import TournamentSnapshot
from basepyramid_server.tournament import organising, rounds
from basepyramid_server.tournament.state import Tournament

_OF_A_PLAYER = ("remove", "bar", "hide_name", "show_name", "strike")


async def create(caller: Caller, asked: requests.CreateTournament) -> events.Tournament:
    services = caller.services
    services.blocked_words.check(asked.name)
    code = (await services.tournaments.create(asked, caller.player)).code
    stored = await services.store.tournaments.load(code, caller.player)
    return caller.following.follow(stored, code, plays=False)


async def join(caller: Caller, asked: requests.JoinTournament) -> None:
    store = caller.services.store
    stored = await _find(caller, asked.tournament)
    tournament = stored.tournament
    if codes.tidy_code(asked.tournament) != tournament.code:
        raise NoSuchRoom(t("A code of that length is for watching only: follow it instead."))
    if not stored.entered:
        organising.check_may_enter(tournament, caller.player)
        if tournament.terms.club:
            try:
                await store.clubs.as_member(tournament.terms.club, caller.player)
            except NoSuchClub:
                raise Refusal(
                    Code.LOCKED, t("That is for a club's members. You can watch.")
                ) from None
        await store.tournaments.enter(tournament.code, caller.player)
        stored = await store.tournaments.load(tournament.code, caller.player)
    await _follow(caller, stored, asked.tournament, plays=True, takes_over=True)


async def follow(caller: Caller, asked: requests.FollowTournament) -> None:
    stored = await _find(caller, asked.tournament)
    await _follow(caller, stored, asked.tournament, plays=asked.play, takes_over=False)


async def leave(caller: Caller, asked: requests.LeaveTournament) -> events.Tournament:
    store, stored = caller.services.store, await _find(caller, asked.tournament)
    tournament = stored.tournament
    if caller.following.followed == tournament.code:
        caller.following.stop()
    if stored.entered and not await store.rounds.of_player(tournament, caller.player):
        await store.tournaments.remove(tournament.code, caller.player)
    return await _describe(caller, asked.tournament)


async def start(caller: Caller, asked: requests.StartTournament) -> events.Tournament:
    tournament = await _organised(caller, asked.tournament)
    await caller.services.tournaments.change(
        tournament.code,
        lambda stored: organising.start(stored.tournament, stored.now, stored.entrants),
    )
    return await _describe(caller, asked.tournament)


async def manage(caller: Caller, asked: requests.ManageTournament) -> events.Tournament:
    services, player = caller.services, asked.player or ""
    tournament = await _organised(caller, asked.tournament)
    if asked.action in _OF_A_PLAYER and not (
        codes.is_id(player)
        and (await services.store.tournaments.load(tournament.code, player)).entered
    ):
        raise Refusal(Code.NO_SUCH_PLAYER, t("Name an entrant of this tournament."))
    if asked.action == "strike":
        if asked.round is None or not await services.store.rounds.strike(
            Round(tournament.code, asked.round), player
        ):
            raise bad_input(t("Name a round in which that entrant has a score."))
    elif asked.action in ("remove", "bar"):
        await services.store.tournaments.remove(tournament.code, player)
    stored = await services.tournaments.change(
        tournament.code,
        lambda stored: organising.manage(stored.tournament, asked.action, player, stored.now),
    )
    if asked.action in _OF_A_PLAYER and (
        room := await services.heats.running_room(tournament, player)
    ):
        with suppress(NoSuchRoom):
            await services.updater.change(
                room.code, partial(_apply_to_heat, stored.tournament, asked)
            )
    return await _describe(caller, asked.tournament)


async def next_deal(caller: Caller, asked: requests.NextDeal) -> None:
    services, membership = caller.services, caller.membership
    stored = await _find(caller, asked.tournament)
    tournament = stored.tournament
    if tournament.is_together:
        raise Refusal(Code.WRONG_STATE, t("Its rounds are played together, and are dealt to you."))
    if not stored.entered:
        raise Refusal(Code.NOT_PLAYING, t("You are not an entrant: join the tournament first."))
    # A second device can claim the same round meanwhile. Both then have its room.
    if (room := await services.heats.running_room(tournament, caller.player)) is None:
        begun = len(await services.store.rounds.of_player(tournament, caller.player))
        if begun == tournament.terms.rounds:
            raise Refusal(Code.ALREADY_PLAYED, t("You have played every round. See the standings."))
        membership.check_free()
        if stored.now <= rounds.dealing_until(tournament):
            await services.heats.deal(
                tournament, begun + 1, {membership.guest: caller.connection.id}
            )
        room = await services.heats.running_room(tournament, caller.player)
    if room is None:
        why = (
            t("It has not begun yet.")
            if tournament.stage == "waiting"
            else t("It has closed. See the standings.")
        )
        raise Refusal(Code.WRONG_STATE, why)
    await membership.join(room.code)
    await caller.search.stop()


async def watch_leaders(caller: Caller, asked: requests.WatchLeaders) -> None:
    store, tournament = caller.services.store, (await _find(caller, asked.tournament)).tournament
    heats = await store.rounds.heats(tournament.code) if tournament.is_together else []
    if not heats:
        raise Refusal(Code.WRONG_STATE, t("No round is being played together just now."))
    scores = await store.rounds.exchange_field(tournament.code, {})
    heat_of = {player: heat for heat in heats for player in heat.players if player in scores}
    racing = [player for player in heat_of if scores[player].playing] or list(heat_of)
    # Those who are level, as all are at first, go by the standings.
    best = min((scores[player] for player in racing), default=None)
    level = [player for player in racing if scores[player] == best]
    order = await store.tournaments.indexes(tournament.code, level) if level else {}
    heat = heat_of[min(order, key=order.__getitem__)] if order else heats[0]
    if (room := (await store.rooms.load(heat.code)).room) is None:
        raise Refusal(Code.WRONG_STATE, t("The round is only just being dealt. Try again."))
    await caller.membership.watch(room.watch_code)


async def standings(caller: Caller, asked: requests.Standings) -> events.Standings:
    await caller.membership.count_last_race()
    if caller.following.followed and asked.tournament == caller.following.code:
        return await caller.services.tournament_queries.standings(asked, caller.player)
    async with caller.address.guessing():
        return await caller.services.tournament_queries.standings(asked, caller.player)


async def listed(caller: Caller, asked: requests.Tournaments) -> events.Tournaments:
    return await caller.services.tournament_queries.listed(caller.player, caller.address)


async def results(caller: Caller, asked: requests.Feed) -> events.Feed:
    await caller.membership.count_last_race()
    return await caller.services.tournament_queries.results(asked)


async def _find(caller: Caller, typed: str) -> TournamentSnapshot:
    tournaments = caller.services.store.tournaments
    try:
        async with caller.address.guessing():
            return await tournaments.find(typed, caller.player)
    except TooMany:
        # A neighbour's guessing must not keep anybody from a tournament that they are in.
        if codes.tidy_code(typed) not in await tournaments.codes_of(caller.player):
            raise
    return await tournaments.find(typed, caller.player)


async def _organised(caller: Caller, typed: str) -> Tournament:
    tournament = (await _find(caller, typed)).tournament
    organising.check_organiser(tournament, caller.player)
    return tournament


async def _describe(caller: Caller, typed: str) -> events.Tournament:
    stored = await caller.services.store.tournaments.find(typed, caller.player)
    return caller.following.describe(stored, codes.tidy_code(typed))


async def _follow(
    caller: Caller, stored: TournamentSnapshot, typed: str, *, plays: bool, takes_over: bool
) -> None:
    """Answers, and then leads an entrant back to a round that they have not finished."""
    services, tournament, player = caller.services, stored.tournament, caller.player
    room = (
        await services.heats.running_room(tournament, player)
        if plays and stored.entered and tournament.round
        else None
    )
    dealt = (
        None
        if tournament.is_together
        else len(await services.store.rounds.of_player(tournament, player))
    )
    answer = caller.following.follow(stored, typed, plays=plays)
    caller.connection.answer(Outgoing(replace(answer, dealt=dealt)))
    seat = room and room.seat_of(player)
    if (
        room
        and seat
        and seat.playing
        and seat.holder
        and (takes_over or not room.is_present(player))
    ):
        with suppress(Refusal):  # such as being in another race; they can ask again
            await caller.membership.take_reserved_seat(room.code)


def _apply_to_heat(tournament: Tournament, asked: requests.ManageTournament, room: Room) -> None:
    """Carries an action on a player over to the room that they are racing in."""
    room.hidden = [seat.player for seat in room.seats if seat.player in tournament.hidden]
    if asked.player and asked.action in ("remove", "bar"):
        seating.stand_up(room, asked.player)
        room.barred, room.hidden = [*room.barred, asked.player], [*room.hidden, asked.player]
