"""The state of a room. These structures are stored: a new field needs a default."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_type_hints

from msgspec import Struct, defstruct, field
from msgspec.structs import fields

from basepyramid_protocol import requests
from basepyramid_protocol.cards import CARDS, Card, Move
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.fields import Grade, Level, State, Status
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.line import Action, Line, Rewind
from basepyramid_server.game.review import LifelineFinding
from basepyramid_server.race.kinds import APART, CASUAL, KINDS, QUICK, RoomKind
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.rating import Rating

HOUSE = "house"  # the holder of the server's own seats, and the start of its bots' ids
USUAL_COUNTDOWN_S = 3

# Why someone would wait for a seat if they had none. They `asked` for one; or are `returning` to a
# room that they have sat in; or are only `looking`, as they have opened its link and done no more.
Interest: TypeAlias = Literal["asked", "returning", "looking"]
# A board that is `rewinding` is stuck, but a lifeline is about to take it back.
StatusAfter: TypeAlias = Status | Literal["rewinding"]
# What has happened to someone's place by another's doing. They are told until they are ready.
News: TypeAlias = Literal["next_race", "new_options", "left_out", "seat_taken"]
# Why a run is placed last: the host removed its player, or they left a rated race unplayed.
Forfeit: TypeAlias = Literal["removed", "no_move"]


def status_after(board: Board, lifelines: int) -> StatusAfter:
    """Gives the status that a move leaves, for a player who had this many lifelines."""
    return "rewinding" if lifelines and board.status == "stuck" else board.status


class Guest(NamedTuple):
    player: str
    name: str
    bot: bool = False
    waits: bool = False  # their client can wait for a seat, and always wants to
    is_guided: bool = False  # their client wants to be told its situation


class Round(NamedTuple):
    """A round of a tournament."""

    tournament: str
    number: int


class Step(NamedTuple):
    move: Action
    ms: int


class Played(Struct, frozen=True, gc=False):
    """A stored move or rewind, with enough of its outcome to score a board without replaying it."""

    move: Action
    left: int
    status: StatusAfter
    ms: int


class Score(Struct, omit_defaults=True):
    status: Status = "playing"
    left: int = len(CARDS)  # the fewest that there have been
    seq: int = 0
    discard_ms: int = 0
    discard_seq: int = 0
    move_ms: int = 0
    spent: int = 0  # lifelines
    rewinding: bool = False

    def record(self, played: Played) -> None:
        if played.left < self.left:
            self.left, self.discard_ms, self.discard_seq = played.left, played.ms, self.seq + 1
        self.seq, self.move_ms, self.rewinding = self.seq + 1, played.ms, False
        if played.status == "rewinding":
            self.spent, self.rewinding = self.spent + 1, True
        # A move that was stored just before a resignation does not take the resignation back.
        elif self.status == "playing":
            self.status = played.status


class Ghost(Struct):
    """A recorded run, for the server to play again."""

    steps: list[Step]
    status: Status  # how it ended, or `playing` if its player is still adding to it
    hidden: bool = False  # it was run under a generated name
    interrupted: bool = False


class Seat(Struct, omit_defaults=True):
    """A player's place in a room: in its seats, or on its waiting list."""

    player: str
    name: str
    score: Score
    # The connection that may move here. Empty once the player has left a race that they were in.
    holder: str
    bot: bool = False
    house: bool = False  # played by the server
    ready: bool = False
    wins: int = 0
    claims: int = 0  # how often the holder has changed
    ghost: Ghost | None = None
    rating: Rating | None = None  # before a rated race
    level: Level = "steady"
    plan: list[Move] | None = None  # a house bot's whole game, once it has thought
    thinking_until: int = 0  # when another node should think for it instead
    not_before_ms: int = 0  # in the race: an outage has put a house bot's next move off until then
    interest: Interest | None = field(default=None, name="wish")  # None if its client never waits
    away_since: int | None = None
    overdue: bool = False  # they have been away for longer than a room waits
    news: News | None = None
    forfeit: Forfeit | None = None
    ended_at: int | None = None  # in a delayed room: when this race was over for them
    has_won: bool = False  # `wins` counts this race

    @property
    def playing(self) -> bool:
        return self.score.status == "playing"

    @property
    def person(self) -> str | None:
        """The player whose name this is: the one who sits here, or whose ghost does."""
        player = self.player.removeprefix(GHOST_PREFIX)
        return None if player.startswith(HOUSE) else player

    @property
    def follows_live_run(self) -> bool:
        """Whether it plays back a run that its player has yet to finish, in another room."""
        return self.ghost is not None and self.ghost.status == "playing"

    @property
    def bot_level(self) -> Level | None:
        return self.level if self.house and not self.ghost else None


class Attendance(Struct, omit_defaults=True):
    """Who is connected to a room through one node."""

    members: frozenset[str] = frozenset()  # the host, and those who have or await a seat
    spectators: int = 0


if TYPE_CHECKING:

    class Options(requests.Create):
        seats: int
        max_pace: float = 0

else:
    # A room keeps each option of `create` that outlasts one race. `max_pace` is the server's limit,
    # in moves a second, or 0 for none.
    _types, _for_one_race = get_type_hints(requests.Create), "id seed deck play bots bot_level"
    _kept = [one for one in fields(requests.Create) if one.name not in _for_one_race.split()]
    Options = defstruct(
        "Options",
        [*((one.name, _types[one.name], one.default) for one in _kept), ("max_pace", float, 0)],
    )


class Race(Struct, omit_defaults=True):
    """What a rematch replaces. Times are Unix milliseconds."""

    id: str
    kind: str = CASUAL.name
    rated: bool = False
    day: str | None = None  # the daily challenge whose deal this is
    make_up: bool = False  # it is an attempt at that day, made on the day after
    round: Round | None = None  # or the round whose deal it is
    challenge: str | None = None  # or the code of the challenge, or the match played apart
    # Others could still play that deal, when this was last looked at.
    hides_seed: bool = field(default=False, name="sealed")
    has_help: bool = False  # it is practice whose player may have help, although it hides its seed
    was_played: bool = False  # its deal was played before it became a challenge's
    reserved: tuple[str, ...] = ()  # if any are named, nobody else may sit
    begins_by: int | None = None  # an attempt's room that is still waiting then expires
    state: State = "waiting"
    seed: str | None = None
    deck: tuple[Card, ...] | None = None
    head_start: tuple[Move, ...] = ()  # played before anyone sees the board
    grade: Grade | None = None
    hinted: bool = False  # or a move has been undone, or it has been paused
    custom: bool = False
    is_lost: bool | None = None  # a custom deal cannot be won. Only a room with lifelines asks.
    lifeline_findings: tuple[LifelineFinding, ...] = ()
    called: bool = False  # the host said start
    starts_at: int | None = None
    ends_at: int | None = None
    shortened: bool = False  # the first clear has had its effect on `ends_at`
    shortened_by: Literal["clear", "last_player"] | None = None  # if `ends_at` has come forward
    interrupted: bool = False
    last_since: int | None = None  # when just one of several was left playing
    warned_until: int | None = None  # the time-out that this last player has been warned of
    finished_at: int | None = None
    replaced_at: int | None = None  # by a rematch, in a delayed room
    paused_at: int | None = None

    @property
    def allows_help(self) -> bool:
        """Whether the solver may say anything of its deal to those who play it."""
        return self.has_help or not self.hides_seed

    @property
    def has_given_deal(self) -> bool:
        """Whether its deal was settled before it, and is not picked at the countdown."""
        return self.custom or self.challenge is not None


class PastRace(NamedTuple):
    """A race that a rematch has replaced, and that late spectators may still be watching."""

    race: Race
    seats: list[Seat]
    options: Options


class WhoWasThere(NamedTuple):
    """Which of a delayed room's players were away, and which were ready, from one moment on."""

    since: int
    away: tuple[str, ...]
    ready: tuple[str, ...]


class Room(Struct, omit_defaults=True):
    code: str
    watch_code: str
    options: Options
    race: Race
    created_at: int
    host: str | None
    seats: list[Seat]
    attendance: dict[str, Attendance]  # by node
    barred: list[str]
    locked: bool = False
    last_race: str | None = None  # the last to finish
    empty_since: int | None = None
    host_away_since: int | None = None
    lost_ms: int = 0  # the store's count of outage time, as far as it has been made up for
    waiting_list: list[Seat] = []  # in turn
    kept_wins: dict[str, int] = {}  # the running score of players who have no seat just now
    host_overdue: bool = False  # the host has been away for a minute, and is still the host
    hidden: list[str] = []  # the players whose names the host has hidden
    past: list[PastRace] = []  # the earliest first
    who_was_there: list[WhoWasThere] = field(default_factory=list, name="rolls")  # likewise
    maker: str | None = None  # who never loses a seat by being away
    held_by: str | None = None  # a host who is changing the options
    # If the operator has named any, nobody else may sit in any of its races, or change its terms.
    invited: tuple[str, ...] = ()
    name_key: str = ""  # for its generated names: see names/naming.py
    last_challenge: str | None = None  # the latest that somebody made by playing first here

    @property
    def state(self) -> State:
        return self.race.state

    @property
    def is_dealt(self) -> bool:
        return self.race.state in ("racing", "finished")

    @property
    def kind(self) -> RoomKind:
        kind = KINDS[self.race.kind]
        return APART if kind is QUICK and self.race.challenge else kind

    @property
    def has_fixed_start(self) -> bool:
        """Whether leaving its countdown resigns the race, and does not call it off."""
        return (self.race.rated and self.options.seats > 1) or self.kind.has_fixed_start

    @property
    def countdown_ms(self) -> int:
        """How long its countdown is, once those who sit out have left their seats."""
        if self.options.countdown_s is not None:
            return self.options.countdown_s * 1000
        return USUAL_COUNTDOWN_S * 1000 if len(self.seats) > 1 else 0

    @property
    def is_held(self) -> bool:
        return self.held_by is not None and self.held_by == self.host

    @property
    def lifelines(self) -> int:
        """How many each player starts this race with."""
        return 0 if self.race.is_lost else self.options.lifelines

    def lifelines_of(self, seat: Seat) -> int:
        return self.lifelines - seat.score.spent

    @property
    def naming(self) -> Naming:
        ghosts = [seat.player for seat in self.seats if seat.ghost and seat.ghost.hidden]
        key = self.name_key if self.options.generated_names else None
        return Naming(key, [*self.hidden, *ghosts])

    def hides(self, place: Seat) -> bool:
        """Says whether someone is shown here under a generated name."""
        return self.naming.hides(place.player)

    def name_of(self, place: Seat) -> str:
        """Gives the name to show. A place's own `name` is its player's, even if that is hidden."""
        return self.naming.name(place.player, place.name)

    @property
    def is_run_by_host(self) -> bool:
        """Whether its host chooses its options and its players."""
        return self.kind.can_invite and not self.invited

    def seat_of(self, player: str | None) -> Seat | None:
        for seat in self.seats:
            if seat.player == player:
                return seat
        return None

    def place_of(self, player: str | None) -> Seat | None:
        """Gives a player's seat, or else their entry on the waiting list."""
        for place in (*self.seats, *self.waiting_list):
            if place.player == player:
                return place
        return None

    def named_places(self) -> list[Seat]:
        """Gives every place that holds a copy of a name."""
        return [*self.seats, *self.waiting_list, *(seat for one in self.past for seat in one.seats)]

    def is_shut_to(self, player: str) -> bool:
        return bool(self.invited) and player not in self.invited

    def is_member(self, player: str) -> bool:
        return player == self.host or self.place_of(player) is not None

    def playing(self) -> list[Seat]:
        """Those whose boards are live."""
        return [seat for seat in self.seats if seat.playing] if self.state == "racing" else []

    def is_racing(self, player: str) -> bool:
        return any(seat.player == player for seat in self.playing())

    def is_committed(self, player: str) -> bool:
        """Whether going now would resign a race that matters."""
        if self.kind.is_throwaway:
            return False
        starting = self.has_fixed_start and self.state == "countdown"
        return self.is_racing(player) or (starting and self.seat_of(player) is not None)

    def is_present(self, player: str | None) -> bool:
        return any(player in here.members for here in self.attendance.values())

    def is_alone(self, player: str) -> bool:
        """Says whether nobody else who has a part in it is here."""
        return all(here.members <= {player} for here in self.attendance.values())

    def spectators(self) -> int:
        return sum(here.spectators for here in self.attendance.values())

    def starters(self) -> list[Seat]:
        """Gives those who would race if the countdown began now: the ready and connected."""
        # A matched player has only just answered, and has yet to enter the room.
        return [
            seat
            for seat in self.seats
            if seat.ready and (seat.house or not self.kind.has_host or self.is_present(seat.player))
        ]

    def starters_needed(self) -> int:
        if self.race.called:
            return 1
        return min(2, self.options.seats) if self.options.open else self.options.seats

    def is_overdue(self, place: Seat) -> bool:
        """Says whether someone has been away for so long that nobody waits for them."""
        overdue = self.host_overdue if place.player == self.host else place.overdue
        return overdue and not self.is_present(place.player)

    def can_start(self) -> bool:
        if self.state != "waiting" or self.is_held:
            return False
        starters = self.starters()
        if len(starters) < self.starters_needed():
            return False
        if self.race.called or not self.options.open:
            return True
        is_held_up = any(not (seat in starters or self.is_overdue(seat)) for seat in self.seats)
        people_needed = 2 if len(self.invited) > 1 else 1
        return not is_held_up and sum(not seat.house for seat in starters) >= people_needed

    def moment(self, ms: int) -> int:
        """Turns a time in the race into Unix milliseconds."""
        assert self.race.starts_at is not None
        return self.race.starts_at + ms

    @property
    def is_practice(self) -> bool:
        hints = self.kind.hints
        return hints == "always" or (hints == "alone" and self.options.seats == 1)

    def gives_hints(self) -> bool:
        return self.is_practice and self.race.allows_help

    def scored(self, steps: Sequence[Step]) -> list[Played]:
        """Gives a run of this race with the outcome of each move."""
        boards, run, lifelines = [self.board_after()], [], self.lifelines
        for move, ms in steps:
            board = boards[move.to] if isinstance(move, Rewind) else boards[-1].play(move)[0]
            boards.append(board)
            run.append(Played(move, board.left, status_after(board, lifelines), ms))
            lifelines -= run[-1].status == "rewinding"
        return run

    def board_after(self, run: Sequence[Played | Step] = ()) -> Board:
        dealt = dealt_board(self.options.variant, self.race.seed, self.race.deck)
        return dealt.after(self.race.head_start).after(Line(one.move for one in run).moves)


@lru_cache(maxsize=4096)
def dealt_board(variant: str, seed: str | None, deck: tuple[Card, ...] | None) -> Board:
    assert seed or deck, "A race has no board until it has a deal."
    return Board.deal(VARIANTS[variant], deck or deck_of(str(seed)))


class Attempt(Struct, frozen=True):
    """The one race in which these players may play the deal, and the code of its room."""

    race: str
    code: str
    players: list[str]
