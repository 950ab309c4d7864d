"""The routes for the operator's own back end. These fields are public."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct

from basepyramid_protocol import Code, Refusal, bad_input, codes, events, requests
from basepyramid_protocol.fields import MAX_SEATS, doc
from basepyramid_protocol.names import check_name
from basepyramid_server.features.accounts.credentials import CredentialStore
from basepyramid_server.features.accounts.player_data import delete_player
from basepyramid_server.features.own_site.member_store import MemberStore
from basepyramid_server.features.own_site.receipts import Receipt
from basepyramid_server.features.own_site.reports import RaceReport, Reports, TournamentReport
from basepyramid_server.features.tournaments.rules import organising
from basepyramid_server.features.tournaments.rules.messages import Reader, describe
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import TournamentSnapshot, TournamentStore
from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.net.routes import Call, route
from basepyramid_server.race import messages, new_rooms
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.player_parts import PLAYER_MADE
from basepyramid_server.store import keys
from basepyramid_server.store.players import UnknownPlayer
from basepyramid_server.store.races import Unfinished

MAX_NAMED = 64

PlayerId: TypeAlias = Annotated[str, Meta(max_length=200)]


@dataclass(eq=False, slots=True)
class KeyedCall(Call):
    receipt: Receipt


class NewPlayer(Struct):
    external_id: Annotated[str, Meta(min_length=1, max_length=200), doc("The site's own id.")]
    name: Annotated[str, doc("It replaces their last. One over 24 characters is cut.")]

    def __post_init__(self) -> None:
        self.name = check_name(self.name, shorten=True)


class SignIn(Struct):
    player: Annotated[str, doc("The same for the same `external_id`.")]
    name: str
    link: Annotated[str, doc("A code for `/link#CODE`, or for `hello`. It works once.")]
    expires_at_ms: int


class Deleted(Struct, tag="forgotten"):
    forgotten: bool
    player: str


class SignedOut(Struct, tag="signed_out"):
    player: str


class NewRoom(requests.Create, tag="create", forbid_unknown_fields=True):
    """The options of `create`, but that `play` means nothing. The first to sit is the host."""

    players: Annotated[
        Annotated[list[PlayerId], Meta(min_length=1, max_length=MAX_NAMED)] | None,
        doc("The only players who may take a seat. `seats` is then their number, unless given."),
    ] = None

    def __post_init__(self) -> None:
        self.play = False
        if self.players and self.seats is UNSET and not self.open:
            self.seats = min(len(set(self.players)) + self.bots, MAX_SEATS)
        super().__post_init__()


class NewTournament(requests.CreateTournament, tag="create_tournament", forbid_unknown_fields=True):
    """The options of `create_tournament`."""

    organiser: Annotated[PlayerId | None, doc("The player who is given its controls.")] = None


class RoomReport(Struct):
    room: events.Room
    result: Annotated[RaceReport | None, doc("Of the last race to finish in it.")]


class StandingsQuery(Struct):
    code: requests.Short
    offset: requests.Offset = 0


@route("POST", "players", is_keyed=True)
async def sign_in(call: KeyedCall, asked: NewPlayer) -> SignIn:
    """Finds or makes a member's player, and gives a code that signs them in."""
    services = call.services
    if call.receipt.subject:  # a retry, which must undo no later renaming or deletion
        [player] = call.receipt.subject
    else:
        if not (found := await services[MemberStore].find(asked.external_id)):
            found = await services[MemberStore].find_or_create(asked.external_id, asked.name)
            await PLAYER_MADE.run(services, found[0])
        player, name = found
        await services.players.name(player)  # which refuses one who is banned
        if name != asked.name:
            await services.players.rename(player, asked.name, by_operator=True)
        await call.receipt.settle(player)
    try:
        name = await services.players.name(player)
    except UnknownPlayer:
        raise Refusal(Code.NO_SUCH_PLAYER, "That member has since been deleted.") from None
    return SignIn(player, name, *await services[CredentialStore].issue_link(player))


@route("POST", "players/{external_id}/sign-out", is_keyed=True)
async def sign_out(call: KeyedCall) -> SignedOut:
    """Signs a member out on every device, closes their connections, and ends their links."""
    player = await _member(call)
    await call.services[CredentialStore].sign_out_member(player)
    return SignedOut(player)


@route("DELETE", "players/{external_id}", is_keyed=True)
async def forget(call: KeyedCall) -> Deleted:
    """Deletes a member's player for good."""
    player = await _member(call)
    await delete_player(call.services, player)
    return Deleted(True, player)


@route("POST", "rooms", is_keyed=True)
async def make_room(call: KeyedCall, asked: NewRoom) -> events.Room:
    """Makes a room with nobody in it."""
    named = list(dict.fromkeys(asked.players or ()))
    for player in named:
        await _check_player(call, player)
    build = partial(new_rooms.arranged, asked=asked, invited=named)
    build(new_rooms.NewRoomIds("", "", "", 0, 0))  # so that a refused request leaves no receipt
    lengths, room = (codes.JOIN_CODE_LENGTH, codes.WATCH_CODE_LENGTH), None
    while room is None:
        code, watch_code = await call.receipt.draw_codes(*lengths)
        room = await call.services[RoomUpdater].create_once(code, watch_code, build)
    return messages.room(room, room.code)


@route("GET", "rooms/{code}", is_keyed=True)
async def read_room(call: KeyedCall) -> RoomReport:
    """A room, for as long as it lasts, and its last result."""
    services = call.services
    stored = await services[RoomStore].find(call.name)
    if not (stored and (room := stored.room)):
        raise NoSuchRoom("No room has that code now. Its `race` outlasts it: see /api/races/.")
    last = room.last_race and await services.races.record(keys.shard_of(room.code), room.last_race)
    result = await call.services[Reports].race(last) if last else None
    return RoomReport(messages.room(room, room.code), result)


@route("GET", "races/{race}", is_keyed=True)
async def read_race(call: KeyedCall) -> RaceReport:
    """A finished race's result, for as long as its replay is kept."""
    try:
        found = await call.services.races.find(call.name)
    except Unfinished:
        raise Refusal(Code.WRONG_STATE, "That race has not finished yet.") from None
    if found is None:
        raise NoSuchRoom("No race with that id has been run, or its replay has expired.")
    return await call.services[Reports].race(found.record)


@route("POST", "tournaments", is_keyed=True)
async def make_tournament(call: KeyedCall, asked: NewTournament) -> events.Tournament:
    """Makes a tournament."""
    if asked.organiser is not None:
        await _check_player(call, asked.organiser)
    elif asked.club is not None:
        raise bad_input("A club's tournament needs the club's owner as its `organiser`.")
    updater, receipt = call.services[TournamentUpdater], call.receipt
    # A retry looks for it first, as a new draft would be refused if its start had passed.
    made = await updater.finish_creating(*receipt.subject) if receipt.subject else None
    while made is None:
        draft = await updater.draft(asked, asked.organiser)
        draft.code, draft.watch_code = await receipt.draw_codes(*codes.TOURNAMENT_CODE_LENGTHS)
        made = await updater.create_once(draft)
    return describe(made, 0, Reader(made.code))


@route("GET", "tournaments/{code}", is_keyed=True)
async def read_tournament(call: KeyedCall, asked: StandingsQuery) -> TournamentReport:
    """How a tournament stands, with 100 lines of its standings."""
    return await call.services[Reports].tournament(asked.code, asked.offset)


@route("POST", "tournaments/{code}/start", is_keyed=True)
async def start_tournament(call: KeyedCall) -> events.Tournament:
    """Starts a tournament now, as its organiser could."""

    def progress(tournament: Tournament) -> list[str]:
        return [tournament.stage, str(tournament.round)]

    def start(stored: TournamentSnapshot) -> None:
        if progress(stored.tournament) == call.receipt.subject:  # or it would cut a later break
            organising.start(stored.tournament, stored.now, stored.entrants)

    found = await call.services[TournamentStore].find(call.name[:200])
    code = found.tournament.code
    if not call.receipt.subject:
        # Tried on this copy first, so that a refused request leaves no receipt.
        organising.start(found.tournament, found.now, found.entrants)
        await call.receipt.settle(*progress(found.tournament))
    started = await call.services[TournamentUpdater].change(code, start)
    return describe(started.tournament, started.entrants, Reader(code))


async def _member(call: KeyedCall) -> str:
    if (found := await call.services[MemberStore].find(call.name)) is None:
        raise Refusal(Code.NO_SUCH_PLAYER, "No member has that `external_id`.")
    return found[0]


async def _check_player(call: KeyedCall, player: str) -> None:
    try:
        if not codes.is_id(player):
            raise UnknownPlayer
        await call.services.players.name(player)
    except UnknownPlayer:
        why = f"There is no player {player[:40]!r}. Give the `player` from POST /api/players."
        raise Refusal(Code.NO_SUCH_PLAYER, why) from None
