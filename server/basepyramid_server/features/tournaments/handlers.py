"""Making, entering, playing and organising tournaments."""

from contextlib import suppress

from basepyramid_protocol import Code, Refusal, codes, events, requests, t
from basepyramid_server.features.daily.traps import find_trap
from basepyramid_server.features.replays.analysis import Analysis
from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from basepyramid_server.features.tournaments.entries import Entries
from basepyramid_server.features.tournaments.following import Following
from basepyramid_server.features.tournaments.heats import Heats
from basepyramid_server.features.tournaments.news import tell_entrant
from basepyramid_server.features.tournaments.queries import TournamentQueries
from basepyramid_server.features.tournaments.round_store import RoundStore
from basepyramid_server.features.tournaments.rules import entrants, organising
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.net.rate_limits import TooMany
from basepyramid_server.net.routes import Call, route
from basepyramid_server.race.connection_ids import window_of
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.updates import NoSuchRoom


@handler("new_tournaments", for_members=True)
async def create(caller: Caller, asked: requests.CreateTournament) -> events.Tournament:
    services = caller.services
    services.blocked_words.check(asked.name)
    code = (await services[TournamentUpdater].create(asked, caller.player)).code
    stored = await services[TournamentStore].load(code, caller.player)
    caller[Following].drop_others(code)
    return await caller[Following].follow(stored, code, plays=False)


@handler("lookups", for_members=True)
async def join(caller: Caller, asked: requests.JoinTournament) -> None:
    services, stored = caller.services, await _find(caller, asked.tournament)
    code = stored.tournament.code
    if codes.tidy_code(asked.tournament) != code:
        raise NoSuchRoom(t("A code of that length is for watching only: follow it instead."))
    await services[Entries].enter(stored, caller.player, window_of(caller.connection.id))
    stored = await services[TournamentStore].load(code, caller.player)
    await _follow(caller, stored, code, plays=True, takes_over=True)


@handler("lookups")
async def follow(caller: Caller, asked: requests.FollowTournament) -> None:
    stored = await _find(caller, asked.tournament)
    if asked.play and stored.entered:
        await caller.services[EntrantStore].note(stored.tournament.code, caller.player, out="")
    await _follow(caller, stored, asked.tournament, plays=asked.play, takes_over=False)


@handler("lookups")
async def play_all(caller: Caller, asked: requests.PlayTournaments) -> None:
    following, answers = caller[Following], []
    queries = caller.services[TournamentQueries]
    own = await queries.entered(caller.player, caller.address) if asked.play else []
    following.play_all(asked.play)
    for stored in own:
        code = following.code_for(stored.tournament.code)
        answers.append(await following.follow(stored, code, plays=True))
    caller.connection.answer(Outgoing(events.Tournaments(answers)))
    for stored, answer in zip(own, answers, strict=True):
        if answer.turn == "dealt":
            with suppress(Refusal):  # it has been answered
                room = await caller.services[Heats].running_room(stored.tournament, caller.player)
                await _return_to(caller, room, takes_over=False)


@handler("lookups", "account_changes")
async def leave(caller: Caller, asked: requests.LeaveTournament) -> events.Tournament:
    stored = await _find(caller, asked.tournament)
    tournament, store = stored.tournament, caller.services[EntrantStore]
    if stored.entered and not tournament.is_over:  # one who has played stays in the standings
        if await caller.services[RoundStore].of_player(tournament, caller.player):
            await store.note(tournament.code, caller.player, out="left")
        else:
            await store.remove(tournament.code, caller.player)
        await tell_entrant(caller.services, tournament, caller.player)
    caller[Following].drop(stored.tournament.code)
    return await _describe(caller, asked.tournament)


@handler("lookups", "account_changes")
async def start(caller: Caller, asked: requests.StartTournament) -> events.Tournament:
    code = (await _organised(caller, asked.tournament)).code
    await caller.services[TournamentUpdater].change(
        code, lambda stored: organising.start(stored.tournament, stored.now, stored.entrants)
    )
    return await _describe(caller, asked.tournament)


@handler("lookups", "account_changes")
async def manage(caller: Caller, asked: requests.ManageTournament) -> events.Tournament:
    def act(stored: TournamentSnapshot) -> None:
        organising.manage(stored.tournament, asked.action, stored.now, asked.round)

    tournament = await _organised(caller, asked.tournament)
    if asked.action in organising.OF_A_PLAYER:
        await caller.services[Entries].judge(tournament, asked)
    else:
        await caller.services[TournamentUpdater].change(tournament.code, act)
    return await _describe(caller, asked.tournament)


@handler("new_rooms", for_members=True)
async def next_deal(caller: Caller, asked: requests.NextDeal) -> None:
    services, membership, player = caller.services, caller[Membership], caller.player
    stored = await _find(caller, asked.tournament)
    tournament = stored.tournament
    if not stored.entered:
        raise Refusal(Code.NOT_PLAYING, t("You are not an entrant: join the tournament first."))
    # A second device can claim the same round meanwhile. Both then have its room.
    if (room := await services[Heats].running_room(tournament, player)) is None:
        part = await services[EntrantStore].part(tournament, player)
        number = entrants.round_to_deal(tournament, part, stored.now)
        membership.check_free()
        window = window_of(caller.connection.id)
        await services[EntrantStore].note(tournament.code, player, out="", device=window)
        guests = {caller.guest: caller.connection.id}
        await services[Heats].deal(tournament, number, guests, is_late=tournament.is_together)
        room = await services[Heats].running_room(tournament, player)
    if room is None:
        raise Refusal(Code.WRONG_STATE, t("That round has just ended."))
    if not _has_board(room, player):
        raise entrants.played_all(tournament)
    await tell_entrant(services, tournament, player)
    await membership.join(room.code)


@handler("lookups", "replays")
async def watch_leaders(caller: Caller, asked: requests.WatchLeaders) -> None:
    tournament = (await _find(caller, asked.tournament)).tournament
    if asked.project:
        organising.check_organiser(tournament, caller.player)
    room = await caller.services[TournamentQueries].leading_heat(tournament)
    await caller[Membership].watch(room.watch_code, as_stranger=asked.project)


@handler("lookups", "analyses")
async def round_trap(caller: Caller, asked: requests.RoundTrap) -> None:
    tournament = (await _find(caller, asked.tournament)).tournament
    if asked.round > tournament.rounds_done:
        raise Refusal(Code.LOCKED, t("That race has not finished yet."))
    runs = await caller.services[RoundStore].of_round(tournament.code, asked.round)
    lost = sorted((run.left, one) for one, run in runs.items() if run.left and not run.unranked)

    async def runs_at(indexes: list[int]) -> dict[str, str]:
        players = (lost[index][1] for index in indexes)
        return {tournament.naming.alias(player): runs[player].race for player in players}

    deal = f"{tournament.code} {asked.round}"
    caller[Analysis].answer_later(lambda: find_trap(caller, deal, len(lost), runs_at))


@handler("lookups", after_last_race=True)
async def standings(caller: Caller, asked: requests.Standings) -> events.Standings:
    if caller[Following].came_in_by(asked.tournament):
        return await caller.services[TournamentQueries].standings(asked, caller.player)
    async with caller.address.guessing():
        return await caller.services[TournamentQueries].standings(asked, caller.player)


@handler("lookups")
@route("GET", "tournaments")
async def listed(caller: Requester, asked: requests.Tournaments) -> events.Tournaments:
    """The tournaments that can be entered."""
    queries = caller.services[TournamentQueries]
    if asked.past_of is not None:
        return await queries.past(asked.past_of, caller.player, caller.address)
    return await queries.listed(caller.player, caller.address, public=asked.public)


@route("GET", "tournament/{code}")
async def standings_over_http(call: Call, asked: requests.Standings) -> events.Standings:
    """A page of a tournament's standings."""
    async with call.address.guessing():
        return await call.services[TournamentQueries].standings(asked, call.player)


async def _find(caller: Caller, typed: str) -> TournamentSnapshot:
    tournaments = caller.services[TournamentStore]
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
    stored = await caller.services[TournamentStore].find(typed, caller.player)
    return await caller[Following].describe(stored, typed)


async def _follow(
    caller: Caller, stored: TournamentSnapshot, typed: str, *, plays: bool, takes_over: bool
) -> None:
    """Answers, and then leads an entrant back to a round that they have not finished."""
    tournament, room = stored.tournament, None
    if (plays or caller[Following].plays_all) and stored.entered and tournament.round:
        room = await caller.services[Heats].running_room(tournament, caller.player)
    answer = await caller[Following].follow(stored, typed, plays=plays)
    caller[Following].drop_others(tournament.code)
    caller.connection.answer(Outgoing(answer))
    with suppress(Refusal):  # such as being in another race; they can ask again
        await _return_to(caller, room, takes_over=takes_over)


async def _return_to(caller: Caller, room: Room | None, *, takes_over: bool) -> None:
    player = caller.player
    if room and _has_board(room, player) and (takes_over or not room.is_present(player)):
        await caller[Membership].take_reserved_seat(room.code)


def _has_board(room: Room, player: str) -> bool:
    seat = room.seat_of(player)
    return bool(seat and seat.playing and seat.holder)
