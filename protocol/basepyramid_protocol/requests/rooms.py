"""Making, entering, hosting and playing in a room."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import UNSET, Meta, UnsetType, defstruct
from msgspec.structs import fields

from basepyramid_protocol import cards as card_text
from basepyramid_protocol.cards import Action
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import (
    MAX_FIRST_TO,
    MAX_SEATS,
    Grade,
    Level,
    Request,
    Watching,
    doc,
)
from basepyramid_protocol.requests.shared import (
    Countdown,
    Lifelines,
    Pasted,
    Seconds,
    Short,
    check_move,
)
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE, VARIANTS

Seats: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_SEATS)]
Bots: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEATS)]
Wins: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)]


class Create(Request, tag="create"):
    """Makes a room, with the sender as its host. Answer: `room`."""

    seats: Annotated[Seats | UnsetType, doc("2 unless given, or 16 in an open room.")] = UNSET
    seed: Annotated[str | None, doc("Deal this seed, winnable or not.")] = None
    deck: Annotated[str | list[str] | None, doc("Deal 52 cards, such as `10h, QS, ...`.")] = None
    variant: Annotated[Short, doc(f"One of `{'`, `'.join(VARIANTS)}`.")] = BASE.name
    time_limit_s: Seconds = 600
    countdown_s: Annotated[Countdown | None, doc("Nil is 3, or 0 for a run alone.")] = None
    finish_window_s: Annotated[
        Seconds, doc("The most that the rest get after the first clear.")
    ] = 120
    public: Annotated[bool, doc("List it among the public rooms.")] = False
    play: Annotated[bool, doc("Take a seat, and do not only host it.")] = True
    watching: Annotated[Watching, doc("What spectators and finished players see.")] = "live"
    bots: Annotated[Bots, doc("Seats for the server's bots.")] = 0
    bot_level: Level = "steady"
    grade: Annotated[Grade | None, doc("Deal only `base` deals of this difficulty.")] = None
    first_to: Annotated[Wins | None, doc("Play a series, to this many wins.")] = None
    generated_names: Annotated[bool, doc("Show everyone under a name that the server makes.")] = (
        False
    )
    lifelines: Annotated[
        Lifelines, doc("How often a stuck board goes back to where it could be won.")
    ] = 0
    open: Annotated[bool, doc("Let anyone with the code take part, with no seats to fill.")] = False

    def __post_init__(self) -> None:
        if self.seats is UNSET:
            self.seats = MAX_SEATS if self.open else 2
        if self.seed is not None and self.deck is not None:
            raise bad_input(t("Give a seed or a deck, not both."))
        if self.seed is not None:
            card_text.check_seed(self.seed)
        if self.deck is not None:
            typed = self.deck if isinstance(self.deck, str) else " ".join(self.deck)
            self.deck = list(card_text.parse_deck(typed))
        if self.grade and (self.seed or self.deck or self.variant != BASE.name):
            raise bad_input(t("A grade can be asked for only in `base`, with no seed or deck."))
        if self.bots and self.bots + self.play > self.seats:
            raise bad_input(t("The room needs more seats for that many bots."))


if TYPE_CHECKING:

    class Configure(Create): ...

else:
    # It has every field of `create`, each of which can be left out.
    Configure = defstruct(
        "Configure",
        [(one.name, one.type | UnsetType, UNSET) for one in fields(Create) if one.name != "id"],
        bases=(Request,),
        tag="configure",
        module=__name__,
    )
    Configure.__doc__ = """Host only, before the countdown: changes any of `create`'s options.
    Those left out stay as they are, unless they no longer fit, as a grade does not fit a seed.
    Every person becomes unready. Answer: `room`."""


class Hold(Request, tag="hold"):
    """Host only: nothing starts while you change the options, and a countdown is called off. It
    ends when you `configure`, `start`, get ready, or are away for a minute. Answer: `room`."""

    hold: bool = True


class Join(Request, tag="join"):
    """Takes a seat, or takes yours back. Answer: `room`, then your `board` if it is racing, or the
    `result` if it has finished."""

    room: Annotated[Pasted, doc("The room's code, in any case, alone or in a link or a sentence.")]
    wait: Annotated[
        bool, doc("If no seat can be had, watch, and be seated unready when one next can.")
    ] = False
    look: Annotated[
        bool,
        doc(
            "For an opened link: takes back a seat or a turn that is yours, and otherwise watches. "
            "A rematch gives you an empty seat, which yields to any `join` until you are ready."
        ),
    ] = False


class Watch(Request, tag="watch"):
    """Enters a room as a spectator. Answer: `room`, then each `board` and every `diff` (or only
    `progress`), then `result`."""

    room: Annotated[Pasted, doc("The room's code, or its watch-only code.")]


class Ready(Request, tag="ready"):
    """The countdown begins when every seat is taken, ready and connected. Taking it back stops a
    countdown. Answer: `room`."""

    ready: bool = True


class Move(Request, tag="move"):
    """One move on your board. Answer: `diff`, or `board` if `seq` is already used."""

    seq: Annotated[int, Meta(ge=1, le=2**53), doc("1 for the board's first move, and so on.")]
    action: Action
    cards: Annotated[list[str] | None, doc("The two cards of a `pair`.")] = None
    race: Annotated[Short | None, doc("The move is refused in any other race.")] = None

    def __post_init__(self) -> None:
        check_move(self.action, self.cards)


class Pause(Request, tag="pause"):
    """Only where the room has `can_pause`: stops its clock, for up to an hour. Answer: `room`."""

    paused: Annotated[bool, doc("False resumes.")] = True


class Undo(Request, tag="undo"):
    """Only where the room has `can_undo`: takes back your last move, up to 100 times in a run. The
    race then sets no best time. Answer: `board`."""

    seq: Annotated[int, Meta(ge=1, le=2**53), doc("As for a move, so that resending is safe.")]
    race: Short | None = None


class Resign(Request, tag="resign"):
    """Ends your race with the board as it stands. Answer: `room`."""


class Leave(Request, tag="leave"):
    """Leaves the room, resigning if you are racing. Answer: `left_room`."""


class Rematch(Request, tag="rematch"):
    """After a finish, from a player or the host: reopens the room for a fresh deal. Seats,
    spectators and the running score stay. Someone waiting for a seat may ask if no player is there.
    Answer: `room`."""

    ready: Annotated[bool, doc("Whether it also makes the sender ready.")] = True


class Start(Request, tag="start"):
    """Host only, unless the room says `host_away`: starts with the sender and those who are ready
    and connected. The rest watch. Answer: `room`."""


class Kick(Request, tag="kick"):
    """Host only: unseats a player for good. If they have been dealt this race, they resign it, and
    their name is hidden in its result. Answer: `room`."""

    player: Short


class HideName(Request, tag="hide_name"):
    """Host only: shows a player under a generated name, in this room and in the replays of its
    present and later races. Answer: `room`."""

    player: Short
    hidden: bool = True


class AddBot(Request, tag="add_bot"):
    """Host only, before the countdown: seats one of the server's bots. Answer: `room`."""

    level: Level = "steady"


class Lock(Request, tag="lock"):
    """Host only: a locked room seats nobody new. Answer: `room`."""

    locked: bool = True


class HandOver(Request, tag="hand_over"):
    """Host only: makes a seated player the host. Answer: `room`."""

    player: Short


class History(Request, tag="history"):
    """Asks how your room's race has gone so far. Answer: `history`."""


class Pacers(Request, tag="pacers"):
    """Asks for earlier runs of the deal that you are about to play, or are playing, in a daily or
    a challenge. Answer: `pacers`."""


class Ping(Request, tag="ping"):
    """For clients that cannot send a WebSocket ping. Answer: `pong`."""


class Away(Request, tag="away"):
    """Says that the player has switched to another app, or has come back. Meanwhile this connection
    counts as lost: no countdown begins with it, and it is matched with nobody. Answer: `pong`."""

    away: bool = True


class Seat(Request, tag="seat"):
    """Asks what has become of a seat of yours, without entering its room. Answer: `seat`."""

    room: Short
    race: Annotated[Short | None, doc("The race that you last saw there.")] = None
