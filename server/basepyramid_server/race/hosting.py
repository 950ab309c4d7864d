"""What a host does to a room. Each function changes it in place, or raises a Refusal."""

from itertools import count
from typing import Any

from msgspec import UNSET, convert
from msgspec.structs import asdict

from basepyramid_protocol import Code, Refusal, bad_input, requests, t
from basepyramid_protocol.fields import Level
from basepyramid_protocol.variants import BASE, variant_named
from basepyramid_server.game.solver import search_for
from basepyramid_server.race import seating, standings, waiting_list
from basepyramid_server.race.names.naming import Naming, new_name_key
from basepyramid_server.race.room import HOUSE, Guest, Options, Race, Room, Score, Seat

# A room forgets the earliest of those it has kicked, or hidden, once there are more than this.
MAX_BARRED = 64


def options_of(asked: requests.Create, max_pace: float) -> Options:
    variant = variant_named(asked.variant)
    search_for(variant)  # refuses a game whose deals could never be proved or reviewed
    options = convert(asked, Options, from_attributes=True)
    options.variant, options.max_pace = variant.name, max_pace
    return options


def race_of(asked: requests.Create, race: str) -> Race:
    deck = tuple(asked.deck) if asked.deck else None
    return Race(race, seed=asked.seed, deck=deck, custom=bool(asked.seed or deck))


def configure(room: Room, host: Guest, holder: str, asked: requests.Configure) -> None:
    _check_host(room, host.player)
    changes = {name: held for name, held in asdict(asked).items() if held is not UNSET}
    only_stands_up = changes.keys() <= {"id", "play"} and asked.play is False
    if not only_stands_up or room.seat_of(host.player):
        _check_waiting(room)
    _check_changeable(room)
    if only_stands_up:  # the others' race is the same, so they stay ready
        seating.stand_up(room, host.player)
        return
    wanted = requests.Create(**_options_that_stay(room, changes) | changes)
    if wanted.first_to not in (None, room.options.first_to):
        standings.begin_series(room)
    if wanted.generated_names != room.options.generated_names:
        if not wanted.generated_names and host.player != room.maker:
            raise Refusal(Code.LOCKED, t("Only whoever made this room can show everyone's names."))
        _change_naming(room)
    room.options, room.held_by = options_of(wanted, room.options.max_pace), None
    room.race = race_of(wanted, room.race.id)
    for seat in room.seats:
        if not seat.house and (seat.ready or seat.news == "next_race"):  # still on the result
            seat.ready, seat.news = False, None if seat.player == host.player else "new_options"
    _refit_seats(room, host, holder, changes)


def hold(room: Room, host: str, held: bool) -> None:
    """Keeps the next race from starting while the host changes its options, or lets it."""
    _check_host(room, host)
    _check_changeable(room)
    room.held_by = host if held else None
    if held and room.state in ("waiting", "countdown"):
        seating.call_off(room)


def start(room: Room, player: str) -> None:
    if not (room.host_overdue and room.is_member(player)):
        _check_host(room, player)
    _check_waiting(room)
    check_not_arranged(room)
    if room.place_of(player) and not room.seat_of(player):
        # Those who are away would sit out anyway, so the caller can have one of their seats.
        waiting_list.fill_seats(room, is_lost=lambda seat: True)
    if room.seat_of(player):
        seating.set_ready(room, player, True)
    if not room.starters():
        raise Refusal(Code.WRONG_STATE, t("Nobody is here and ready yet."))
    room.race.called, room.held_by = True, None


def kick(room: Room, host: str, player: str) -> None:
    _check_host(room, host)
    check_not_arranged(room)
    if (place := room.place_of(player)) is None or player == host:
        raise Refusal(Code.NO_SUCH_PLAYER, t("Name another player who has a seat in this room."))
    if not place.house:
        hide_name(room, host, player, True)
    seating.stand_up(room, player)
    room.kept_wins.pop(player, None)
    room.barred = [*room.barred, player][-MAX_BARRED:]
    if seat := room.seat_of(player):  # it stays until the rematch, with their score
        if room.state == "racing":
            seat.forfeit = "removed"
        if standings.series_winner(room) != player:  # or the series is over anyway
            seat.wins, seat.has_won = 0, False


def hide_name(room: Room, host: str, player: str, hidden: bool) -> None:
    _check_host(room, host)
    if (place := room.place_of(player)) is None or place.house:
        raise Refusal(Code.NO_SUCH_PLAYER, t("Name a person who is in this room."))
    others = [one for one in room.hidden if one != player]
    room.hidden = [*others, player][-MAX_BARRED:] if hidden else others


def add_bot(room: Room, host: str, level: Level) -> None:
    _check_host(room, host)
    _check_waiting(room)
    check_not_arranged(room)
    if len(room.seats) >= room.options.seats or room.race.reserved:
        raise Refusal(Code.ROOM_FULL, t("There is no free seat for a bot."))
    player = next(name for n in count(1) if not room.seat_of(name := f"{HOUSE}-{n}"))
    names = (level.capitalize() if n == 1 else f"{level.capitalize()} {n}" for n in count(1))
    name = next(name for name in names if all(seat.name != name for seat in room.seats))
    room.seats.append(
        Seat(player, name, Score(), HOUSE, bot=True, house=True, ready=True, level=level)
    )


def lock(room: Room, host: str, locked: bool) -> None:
    _check_host(room, host)
    check_not_arranged(room)
    room.locked = locked


def hand_over(room: Room, host: str, player: str) -> None:
    _check_host(room, host)
    seat = room.seat_of(player)
    if seat is None or seat.house or not seat.holder:
        raise Refusal(Code.NO_SUCH_PLAYER, t("The host must be a person with a seat in this room."))
    room.host = player
    if seat.interest == "looking":  # a host's seat yields to nobody
        seat.interest = "returning"


def _change_naming(room: Room) -> None:
    """Leaves nothing by which the names that were shown could be matched with the new ones."""
    room.name_key = new_name_key()
    standings.begin_series(room)
    by_alias = Naming(room.name_key).alias
    room.seats.sort(key=lambda seat: by_alias(seat.player))


def _options_that_stay(room: Room, changes: dict[str, Any]) -> dict[str, Any]:
    """Gives the room's options as `create` takes them, less any that the changes rule out."""
    race, kept = room.race, asdict(room.options)
    del kept["max_pace"]
    if race.custom and not (changes.keys() & {"seed", "deck"} or changes.get("grade")):
        kept |= {"seed": race.seed, "deck": race.deck and list(race.deck)}
    if changes.get("seed") or changes.get("deck") or changes.get("variant", BASE.name) != BASE.name:
        del kept["grade"]
    if changes.get("open", room.options.open) != room.options.open:
        kept["seats"] = UNSET if changes["open"] else max(2, len(room.seats))
    return kept | {"play": False}  # `_refit_seats` counts the seats that are really taken


def _refit_seats(room: Room, host: Guest, holder: str, changes: dict[str, Any]) -> None:
    """Seats or unseats the host and the bots as asked, and refuses if too few seats are left."""
    if changes.get("play") is False:
        seating.stand_up(room, host.player)
    bots = [seat for seat in room.seats if seat.house]
    number = changes.get("bots", len(bots))
    level = changes.get("bot_level", bots[-1].level if bots else "steady")
    staying = [bot for bot in bots if changes.get("bot_level", bot.level) == bot.level][:number]
    room.seats = [seat for seat in room.seats if not seat.house or seat in staying]

    host_sits = changes.get("play") and room.seat_of(host.player) is None
    needed = len(room.seats) + number - len(staying) + (1 if host_sits else 0)
    for seat in [seat for seat in reversed(room.seats) if seat.interest == "looking"]:
        if needed > room.options.seats:
            waiting_list.displace(room, seat, "seat_taken")
            needed -= 1
    if needed > room.options.seats:
        why = t("That needs {count} seats. Choose more, or remove a player or a bot.", count=needed)
        raise bad_input(why)
    for _ in range(number - len(staying)):
        add_bot(room, host.player, level)
    if host_sits:
        seating.stand_up(room, host.player)  # from the waiting list
        waiting_list.seat(room, seating.new_place(host, holder))


def _check_host(room: Room, player: str) -> None:
    if room.host != player:
        raise Refusal(Code.NOT_HOST, t("Only the host can do that."))


def check_not_arranged(room: Room) -> None:
    if room.invited:
        raise Refusal(Code.LOCKED, t("This race was arranged, so its terms cannot be changed."))


def _check_changeable(room: Room) -> None:
    check_not_arranged(room)
    if not room.kind.can_invite:
        raise Refusal(Code.WRONG_STATE, t("The options of this kind of room cannot be changed."))


def _check_waiting(room: Room) -> None:
    if room.state != "waiting":
        raise Refusal(Code.WRONG_STATE, t("That can only be done before the countdown."))
