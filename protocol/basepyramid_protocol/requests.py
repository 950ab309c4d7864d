"""Every message that a client sends. The docstrings become the protocol reference."""

from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, UnsetType, defstruct
from msgspec.structs import fields

from basepyramid_protocol import cards as card_text
from basepyramid_protocol.cards import Action
from basepyramid_protocol.days import check_day
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import (
    MAX_FIRST_TO,
    MAX_SEATS,
    MAX_TOKENS_ASKED,
    Grade,
    Level,
    Message,
    Period,
    Watching,
    doc,
)
from basepyramid_protocol.names import check_name
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE, VARIANTS

Short: TypeAlias = Annotated[str, Meta(max_length=200)]
Pasted: TypeAlias = Annotated[str, Meta(max_length=1000)]  # a code, perhaps in a link or a sentence
OptionalDay: TypeAlias = Annotated[
    Short | None, doc("`YYYY-MM-DD`, in the server's time zone. Nil is today.")
]
InPlaceOfHello: TypeAlias = Annotated[
    Short | None, doc("Only before any `hello`, in place of one. It works for a banned player.")
]
Offset: TypeAlias = Annotated[int, Meta(ge=0, le=2**53), doc("How many entries to skip.")]
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Seats: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_SEATS)]
Bots: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEATS)]
Seconds: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
Countdown: TypeAlias = Annotated[int, Meta(ge=0, le=30)]
Wins: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)]
Lifelines: TypeAlias = Annotated[int, Meta(ge=0, le=5)]
TournamentCode: TypeAlias = Annotated[Pasted, doc("Its code, alone or in a link or a sentence.")]
ChallengeCode: TypeAlias = Annotated[
    Pasted, doc("Its code, or that of the room that it was made in, alone or in a link.")
]
Pace: TypeAlias = Literal["together", "own"]
Repeat: TypeAlias = Literal["daily", "weekly"]
OrganiserAction: TypeAlias = Literal[
    "pause",
    "resume",
    "end",
    "lock",
    "unlock",
    "stop_repeating",
    "remove",
    "bar",
    "unbar",
    "hide_name",
    "show_name",
    "strike",
]
MAX_ROUNDS = 20


class Hello(Message, tag="hello"):
    """Comes first. Without a token it makes a new player. Answer: `welcome`."""

    version: Annotated[int, doc("Always 1.")]
    name: Annotated[str | None, doc("1 to 24 characters. With a token, it renames.")] = None
    token: Annotated[Short | None, doc("From an earlier `welcome`.")] = None
    bot: Annotated[bool, doc("Say that a program is playing; others see a label.")] = False
    link: Annotated[
        Pasted | None, doc("A code from `link`, in place of a token. A recovery code works too.")
    ] = None
    window: Annotated[Short | None, doc("Any id that is the same each time you reconnect.")] = None
    attempt: Annotated[int, Meta(ge=0, le=2**32 - 1), doc("Higher each time you reconnect.")] = 0
    wait: Annotated[
        bool,
        doc("Every `join` waits, and so do you if you lose a seat that you came by otherwise."),
    ] = False
    recovery: Annotated[Pasted | None, doc("A code from `recovery`, in place of a token.")] = None
    device: Annotated[str | None, doc("What `account` calls this device, as a name.")] = None
    guide: Annotated[
        bool, doc("Have each `room` say in `you` what you are waiting for, and can do.")
    ] = False
    language: Annotated[
        Short | None, doc("A BCP 47 tag, such as `de-AT`: what to write your sentences in.")
    ] = None

    def __post_init__(self) -> None:
        if sum(secret is not None for secret in (self.token, self.link, self.recovery)) > 1:
            raise bad_input(t("Give only one of a token, a link code and a recovery code."))
        if self.device is not None:
            self.device = check_name(self.device)
        if self.name is not None:
            self.name = check_name(self.name)


class Create(Message, tag="create"):
    """Makes a room, with the sender as its host. Answer: `room`."""

    seats: Annotated[Seats | UnsetType, doc("2 unless given, or 16 in an open room.")] = UNSET
    seed: Annotated[str | None, doc("Deal this seed, winnable or not.")] = None
    deck: Annotated[str | list[str] | None, doc("Deal these 52 cards, winnable or not.")] = None
    variant: Annotated[Short, doc(f"One of `{'`, `'.join(VARIANTS)}`.")] = BASE.name
    time_limit_s: Seconds = 600
    countdown_s: Countdown = 3
    finish_window_s: Annotated[
        Seconds, doc("The most that the rest get after the first clear.")
    ] = 120
    public: Annotated[bool, doc("List it in `rooms`.")] = False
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
        bases=(Message,),
        tag="configure",
        module=__name__,
    )
    Configure.__doc__ = """Host only, before the countdown: changes any of `create`'s options.
    Those left out stay as they are, unless they no longer fit, as a grade does not fit a seed.
    Every person becomes unready. Answer: `room`."""


class Hold(Message, tag="hold"):
    """Host only: nothing starts while you change the options, and a countdown is called off. It
    ends when you `configure`, `start`, get ready, or are away for a minute. Answer: `room`."""

    hold: bool = True


class Join(Message, tag="join"):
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


class Watch(Message, tag="watch"):
    """Enters a room as a spectator. Answer: `room`, then each `board` and every `diff` (or only
    `progress`), then `result`."""

    room: Annotated[Pasted, doc("The room's code, or its watch-only code.")]


class Ready(Message, tag="ready"):
    """The countdown begins when every seat is taken, ready and connected. Taking it back stops a
    countdown. Answer: `room`."""

    ready: bool = True


class Move(Message, tag="move"):
    """One move on your board. Answer: `diff`, or `board` if `seq` is already used."""

    seq: Annotated[int, Meta(ge=1, le=2**53), doc("1 for the board's first move, and so on.")]
    action: Action
    cards: Annotated[list[str] | None, doc("The two cards of a `pair`.")] = None
    race: Annotated[Short | None, doc("The move is refused in any other race.")] = None

    def __post_init__(self) -> None:
        cards = self.cards or ()
        if self.action != "pair":
            if cards:
                raise bad_input(t("Only a pair names cards."))
        elif len(cards) != 2 or len(card_text.VALUES.keys() & cards) != 2:
            raise bad_input(t("A pair is two different cards, each an upper-case rank and suit."))


class Undo(Message, tag="undo"):
    """Only where the room has `can_undo`: takes back your last move, up to 100 times in a run. The
    race then sets no best time. Answer: `board`."""

    seq: Annotated[int, Meta(ge=1, le=2**53), doc("As for a move, so that resending is safe.")]
    race: Short | None = None


class Resign(Message, tag="resign"):
    """Ends your race with the board as it stands. Answer: `room`."""


class Leave(Message, tag="leave"):
    """Leaves the room, resigning if you are racing. Answer: `left_room`."""


class Rematch(Message, tag="rematch"):
    """After a finish, from a player or the host: reopens the room for a fresh deal. Seats,
    spectators and the running score stay. Someone waiting for a seat may ask if no player is there.
    Answer: `room`."""

    ready: Annotated[bool, doc("Whether it also makes the sender ready.")] = True


class Start(Message, tag="start"):
    """Host only, unless the room says `host_away`: starts with the sender and those who are ready
    and connected. The rest watch. Answer: `room`."""


class Kick(Message, tag="kick"):
    """Host only: unseats a player for good. If they have been dealt this race, they resign it, and
    their name is hidden in its result. Answer: `room`."""

    player: Short


class HideName(Message, tag="hide_name"):
    """Host only: shows a player under a generated name, in this room and in the replays of its
    present and later races. Answer: `room`."""

    player: Short
    hidden: bool = True


class AddBot(Message, tag="add_bot"):
    """Host only, before the countdown: seats one of the server's bots. Answer: `room`."""

    level: Level = "steady"


class Lock(Message, tag="lock"):
    """Host only: a locked room seats nobody new. Answer: `room`."""

    locked: bool = True


class HandOver(Message, tag="hand_over"):
    """Host only: makes a seated player the host. Answer: `room`."""

    player: Short


class Rooms(Message, tag="rooms"):
    """Asks for the public rooms. Answer: `rooms`."""


class Happening(Message, tag="happening"):
    """Asks what is going on at this server. Answer: `happening`."""

    follow: Annotated[bool, doc("Whether to be sent it again when it changes.")] = False


class History(Message, tag="history"):
    """Asks how your room's race has gone so far. Answer: `history`."""


class Pacers(Message, tag="pacers"):
    """Asks for earlier runs of the deal that you are about to play, or are playing, in a daily or
    a challenge. Answer: `pacers`."""


class Ping(Message, tag="ping"):
    """For clients that cannot send a WebSocket ping. Answer: `pong`."""


class Away(Message, tag="away"):
    """Says that the player has switched to another app, or has come back. Meanwhile this connection
    counts as lost: no countdown begins with it, and it is matched with nobody. Answer: `pong`."""

    away: bool = True


class Seat(Message, tag="seat"):
    """Asks what has become of a seat of yours, without entering its room. Answer: `seat`."""

    room: Short
    race: Annotated[Short | None, doc("The race that you last saw there.")] = None


class Results(Message, tag="results"):
    """Asks for the results that you have not seen, among your last 20 races. It leaves out
    practice, tournaments, and races from before you first asked. Answer: `results`."""


class ResultSeen(Message, tag="result_seen"):
    """Says that you have been shown a result, so `results` gives it to no device. Answer:
    `pong`."""

    race: Short


class Quick(Message, tag="quick"):
    """Leaves any room and looks for a rival. Answer: `queue`; then `room` when one is found, or at
    once if your last quick match is still running. Entering another room ends the search."""

    apart: Annotated[
        bool, doc("With no rival in 5 s, [play a match apart](challenges.md#matches-played-apart).")
    ] = False


class Cancel(Message, tag="cancel"):
    """Stops looking for a rival. Answer: `queue`."""


class CreateChallenge(Message, tag="create_challenge"):
    """Makes a challenge of your run in a finished race. A race has one, however often you ask.
    Answer: `challenge`."""

    race: Short


class Challenge(Message, tag="challenge"):
    """Asks how a challenge stands, and starts nothing. It is then no longer news to you. Answer:
    `challenge`."""

    challenge: ChallengeCode


class AcceptChallenge(Message, tag="accept_challenge"):
    """Starts your one attempt at a challenge, or resumes it. Answer: `room`, as for `daily`."""

    challenge: ChallengeCode


class Challenges(Message, tag="challenges"):
    """Asks for your challenges, and your matches played apart. Answer: `challenges`."""


class SendBack(Message, tag="send_back"):
    """Once you have raced a challenge: makes your one reply, on a fresh deal, and starts your run
    of it. Its recipient is told when that ends. Answer: `room`."""

    challenge: ChallengeCode
    player: Annotated[
        Short | None, doc("Anyone who has raced it. Nil is its sender, or else the latest to.")
    ] = None


class RaceLater(Message, tag="race_later"):
    """For a host who is alone: turns the room into a challenge with its options, and starts your
    run of it. The room closes, and its code then leads to the challenge. Answer: `room`."""


class Daily(Message, tag="daily"):
    """Starts today's one ranked attempt, or resumes an attempt that is running. Send it only when
    the player has asked to start. Answer: `room`, as for `join`."""

    make_up: Annotated[
        bool, doc("Play yesterday's deal instead, if you missed it: for your streak, and no table.")
    ] = False


class OfDay(Message):
    day: OptionalDay = None

    def __post_init__(self) -> None:
        if self.day is not None:
            check_day(self.day)


class Day(OfDay, tag="day"):
    """Asks how you stand in a day's challenge, and starts nothing. Answer: `day`."""


class Recap(OfDay, tag="recap"):
    """Asks how a day went for you, the field and your clubs. Answer: `recap`."""

    club: Annotated[Short | None, doc("Of your clubs, only this one.")] = None


class Trap(OfDay, tag="trap"):
    """Asks which move lost a day's deal for the most players. It is `locked` while the deal still
    counts. Like `review`, it holds nothing up. Answer: `trap`."""


class Practice(OfDay, tag="practice"):
    """Starts an unranked run of a day's deal: any of the last 366 has one. Answer: `room`."""


class Ghost(OfDay, tag="ghost"):
    """Starts an unranked race against a recorded run, from a `day` or a `race`. Answer: `room`."""

    race: Short | None = None
    player: Annotated[Short | None, doc("Whose run. Nil is the leader's.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.day is not None and self.race is not None:
            raise bad_input(t("Give a day or a race, not both."))


class Leaderboard(OfDay, tag="leaderboard"):
    """Asks for a page of the daily challenge's results. Answer: `leaderboard`."""

    offset: Offset = 0
    limit: Limit = 50
    period: Annotated[Period, doc("`week` is the Monday to Sunday that holds `day`.")] = "day"
    club: Annotated[Short | None, doc("Only the members of this club of yours.")] = None


class Ladder(Message, tag="ladder"):
    """Asks for a page of the ratings. Answer: `ladder`."""

    offset: Offset = 0
    limit: Limit = 50


class Replay(Message, tag="replay"):
    """Asks for a finished race, by one of these two. Answer: `replay`."""

    race: Short | None = None
    room: Annotated[Pasted | None, doc("Either code of a room, for its last finished race.")] = None

    def __post_init__(self) -> None:
        if (self.race is None) == (self.room is None):
            raise bad_input(t("Give either a race or a room."))


class Review(Message, tag="review"):
    """Asks where a run of a finished race was lost. It may take seconds, and does not hold up later
    requests. Answer: `review`."""

    race: Short
    player: Annotated[Short | None, doc("Nil is you, or else the winner.")] = None


class Outlooks(Message, tag="outlooks"):
    """Asks when each board of a finished race could still be cleared. Like `review`, it holds
    nothing up. Answer: `outlooks`."""

    race: Short


class Retry(Message, tag="retry"):
    """Starts practice from a point in a run of a finished race. Answer: `room`."""

    race: Short
    seq: Annotated[int, Meta(ge=0, le=2**53), doc("After this many of its moves.")] = 0
    player: Annotated[Short | None, doc("Nil is you, or else the winner.")] = None


class Hint(Message, tag="hint"):
    """Only where the room has `hints`. Like `review`, it holds nothing up. Answer: `hint`."""


class Profile(Message, tag="profile"):
    """Answer: `profile`."""

    player: Annotated[Short | None, doc("Nil is you.")] = None
    days: Annotated[bool, doc("False leaves the answer's `days` empty, which is quicker.")] = True


class Named(Message):
    name: Annotated[str, doc("1 to 24 characters.")]

    def __post_init__(self) -> None:
        self.name = check_name(self.name)


class Rename(Named, tag="rename"):
    """Tables, replays and the room that you are in show the new name at once. Answer: `profile`."""


class Link(Message, tag="link"):
    """Asks for a code that lets another device be you. It ends any earlier one. Answer: `link`."""


class Recovery(Message, tag="recovery"):
    """Asks for a lasting code that gets this player back. It ends any earlier one. Answer:
    `recovery`."""


class Account(Message, tag="account"):
    """Asks for your devices, and what you have to lose. Answer: `account`."""

    stakes: Annotated[bool, doc("False leaves `stakes` empty, which is quicker.")] = True


class SignOut(Message, tag="sign_out"):
    """Ends the token of another device of yours, its connections, and any link code that it made.
    Answer: `account`."""

    device: Short


class Recognise(Message, tag="recognise"):
    """Asks whose these tokens are, for a client that keeps earlier ones. Answer: `recognised`."""

    tokens: Annotated[list[Short], Meta(max_length=MAX_TOKENS_ASKED)]


class Export(Message, tag="export"):
    """Asks for all that is stored about you. Answer: `export`."""

    token: InPlaceOfHello = None


class Report(Message, tag="report"):
    """Tells the server's operator of a player's or a club's name. Answer: `reported`."""

    player: Short | None = None
    club: Short | None = None

    def __post_init__(self) -> None:
        if (self.player is None) == (self.club is None):
            raise bad_input(t("Give either a player or a club."))


class About(Message, tag="about"):
    """Asks who runs the server, and how long it keeps things. Answer: `about`."""


class Forget(Message, tag="forget"):
    """Deletes your player for good. Answer: `forgotten`, and the connection closes."""

    token: InPlaceOfHello = None


class Clubs(Message, tag="clubs"):
    """Answer: `clubs`."""

    acknowledge: Annotated[Short | None, doc("A club whose `removed_from_club` you have seen.")] = (
        None
    )


class CreateClub(Named, tag="create_club"):
    """Makes a club, unless you already own one of that name. Answer: `clubs`."""


class Invitation(Message, tag="invitation"):
    """Asks what a club's invitation leads to, and joins nothing. Answer: `invitation`."""

    invitation: Pasted


class JoinClub(Message, tag="join_club"):
    """Answer: `clubs`."""

    invitation: Pasted


class LeaveClub(Message, tag="leave_club"):
    """Answer: `clubs`."""

    club: Short


class RemoveMember(Message, tag="remove_member"):
    """Owner only. It also changes the club's invitation. Answer: `clubs`."""

    club: Short
    player: Short


class CreateTournament(Named, tag="create_tournament"):
    """Makes a tournament. The sender organises and follows it, and is not entered. Answer:
    `tournament`."""

    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 5
    pace: Pace = "together"
    time_limit_s: Annotated[Seconds, doc("For each round.")] = 240
    countdown_s: Countdown = 3
    break_s: Annotated[int, Meta(ge=0, le=600), doc("Between rounds, at `together` pace.")] = 20
    open_s: Annotated[int, Meta(ge=60, le=7 * 86_400), doc("At `own` pace.")] = 1800
    starts_at_ms: Annotated[
        Annotated[int, Meta(ge=0, le=2**53)] | None,
        doc("Within 60 days. Nil waits for `start_tournament`."),
    ] = None
    variant: Short = BASE.name
    grade: Grade | None = None
    lifelines: Lifelines = 0
    seeds: Annotated[list[str] | None, doc("One for each round, winnable or not.")] = None
    public: Annotated[bool, doc("List it in `tournaments` and the `feed`.")] = False
    watching: Annotated[
        Watching, doc("`live` and `delayed` show boards to people who may be beside a player.")
    ] = "progress"
    generated_names: bool = False
    rank_bots: Annotated[bool, doc("Give points to declared bots' runs.")] = False
    club: Annotated[Short | None, doc("A club that you own. Only its members can enter.")] = None
    repeat: Annotated[Repeat | None, doc("For a club, with `starts_at_ms`.")] = None
    time_zone: Annotated[Short, doc("Whose local time it repeats at, such as `Europe/Paris`.")] = (
        "UTC"
    )
    local_start: Annotated[
        Short | None,
        doc(
            "The start as it was chosen in that zone, like `2031-03-30T02:30`. A series keeps to "
            "this time of day, even if a change of the clocks skips it the first time."
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seeds is not None:
            if len(self.seeds) != self.rounds or len(set(self.seeds)) != self.rounds:
                raise bad_input(
                    t("Give a different seed for each of the {rounds} rounds.", rounds=self.rounds)
                )
            for seed in self.seeds:
                card_text.check_seed(seed)
        if self.grade and (self.seeds or self.variant != BASE.name):
            raise bad_input(t("A grade can be asked for only in `base`, with no seeds."))
        if self.repeat and (self.seeds or self.starts_at_ms is None):
            raise bad_input(t("One that repeats needs a time to start at, and takes no seeds."))
        if self.repeat == "daily" and self.pace == "own" and self.open_s > 86_400:
            raise bad_input(t("One that repeats daily can be open for a day at most."))
        if self.club is not None and self.public:
            raise bad_input(t("A club's tournament is for its members, so it cannot be public."))


class JoinTournament(Message, tag="join_tournament"):
    """Enters a tournament, or comes back to it, and makes this the device that is dealt its rounds.
    Answer: `tournament`; then `room`, if a deal of yours is running."""

    tournament: TournamentCode


class FollowTournament(Message, tag="follow_tournament"):
    """Follows a tournament by either code, without entering it. A connection follows one at a time.
    Answer: `tournament`."""

    tournament: TournamentCode
    play: Annotated[
        bool,
        doc("If you are an entrant, be dealt its rounds. It takes no seat from another device."),
    ] = False


class PlayTournaments(Message, tag="play_tournaments"):
    """From now on, this connection also follows each unfinished tournament that you are in, and is
    dealt its rounds, whichever other it follows. Answer: `tournaments`, with those."""

    play: Annotated[bool, doc("False: be dealt no round on this connection.")] = True


class LeaveTournament(Message, tag="leave_tournament"):
    """Stops following it, and no device of yours is dealt any more until you come back. You keep
    any points; with no round played, you are no longer an entrant. Answer: `tournament`."""

    tournament: TournamentCode


class StartTournament(Message, tag="start_tournament"):
    """Organiser only: starts it now, or cuts a break short. Answer: `tournament`."""

    tournament: TournamentCode


class ManageTournament(Message, tag="manage_tournament"):
    """Organiser only: [does one thing](tournaments.md#organising). Answer: `tournament`."""

    tournament: TournamentCode
    action: OrganiserAction
    player: Annotated[Short | None, doc("For `remove`, and the actions after it.")] = None
    round: Annotated[Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None, doc("For `strike`.")] = None


class NextDeal(Message, tag="next_deal"):
    """Starts your next round, or resumes one that is running. At `together` pace it is for an
    entrant who was not dealt the running round, and gives the time that is left. Answer: `room`."""

    tournament: TournamentCode


class WatchLeaders(Message, tag="watch_leaders"):
    """Watches the heat of the best-placed player who is still racing. Answer: `room`."""

    tournament: TournamentCode
    project: Annotated[
        bool, doc("Organiser only: watch as a stranger would, even if you are an entrant.")
    ] = False


class Standings(Message, tag="standings"):
    """Asks for a page of a tournament's standings, by either code. Answer: `standings`."""

    tournament: TournamentCode
    offset: Offset = 0
    limit: Limit = 50


class Tournaments(Message, tag="tournaments"):
    """Asks for the unfinished tournaments that are public, your clubs' or yours. Answer:
    `tournaments`."""

    public: Annotated[bool, doc("False lists only your own and your clubs'.")] = True


class Feed(Message, tag="feed"):
    """Asks for the results of finished public races and tournaments. Answer: `feed`."""

    after: Annotated[
        Annotated[int, Meta(ge=0, le=2**53)] | None,
        doc("An earlier answer's `cursor`. Nil gives the latest."),
    ] = None
    limit: Annotated[int, Meta(ge=1, le=50)] = 20


Request: TypeAlias = (
    Hello
    | Create
    | Configure
    | Hold
    | Join
    | Watch
    | Ready
    | Move
    | Undo
    | Resign
    | Leave
    | Rematch
    | Start
    | Kick
    | HideName
    | AddBot
    | Lock
    | HandOver
    | Rooms
    | Happening
    | History
    | Pacers
    | Ping
    | Away
    | Seat
    | Results
    | ResultSeen
    | Quick
    | Cancel
    | CreateChallenge
    | Challenge
    | AcceptChallenge
    | Challenges
    | SendBack
    | RaceLater
    | Daily
    | Day
    | Recap
    | Trap
    | Practice
    | Ghost
    | Leaderboard
    | Ladder
    | Replay
    | Review
    | Outlooks
    | Retry
    | Hint
    | Profile
    | Rename
    | Link
    | Recovery
    | Account
    | SignOut
    | Recognise
    | Export
    | Report
    | About
    | Forget
    | Invitation
    | Clubs
    | CreateClub
    | JoinClub
    | LeaveClub
    | RemoveMember
    | CreateTournament
    | JoinTournament
    | FollowTournament
    | PlayTournaments
    | LeaveTournament
    | StartTournament
    | ManageTournament
    | NextDeal
    | WatchLeaders
    | Standings
    | Tournaments
    | Feed
)
