"""Every message that the server sends. The docstrings become the protocol reference."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias

from msgspec import UNSET, Struct, UnsetType, field

from basepyramid_protocol.cards import Action, Card
from basepyramid_protocol.fields import Message, Period, State, Status, doc
from basepyramid_protocol.situation import Situation

Kind: TypeAlias = Annotated[
    str, doc("`casual`, `quick`, `daily`, `practice`, `tournament` or `challenge`.")
]
Unranked: TypeAlias = Annotated[
    str | None,
    doc("Why a run that would be ranked is not: `bot`, `too_fast`, `struck` or `made_up`."),
]
Beaten: TypeAlias = Annotated[
    int | None, doc("The percentage of the others whom you match or beat. Nil in a field under 5.")
]
Twin: TypeAlias = Annotated[bool, doc("Another's name looks the same: show the start of the id.")]
Hidden: TypeAlias = Annotated[
    bool, doc("The name is a generated one. Under `generated_names`, the id is an alias too.")
]
Lifelines: TypeAlias = Annotated[int | None, doc("How many are left, in a race that has them.")]
Ghost: TypeAlias = Annotated[bool, doc("A recorded run, which the server is playing back.")]
House: TypeAlias = Annotated[bool, doc("The server plays it: it is one of its bots, or a ghost.")]
BotLevel: TypeAlias = Annotated[str | None, doc("Of one of the server's bots.")]


class Pile(Struct, frozen=True):
    top: Annotated[Card | None, doc("Nil when the pile is empty or face down.")]
    count: int


class Slot(Struct, frozen=True):
    row: int
    col: Annotated[int, doc("In half cards.")]
    covered_by: Annotated[tuple[int, ...], doc("Slot numbers.")]


class Seen(Struct, frozen=True):
    stock: Annotated[tuple[Card | None, ...], doc("From the top. Nil for a card not yet shown.")]
    waste: Annotated[tuple[tuple[Card | None, ...], ...], doc("Each pile, from the bottom.")]


class PlainMove(Struct, frozen=True):
    action: Action
    cards: tuple[Card, ...]


class Player(Struct):
    player: str
    name: str
    ready: bool
    status: Annotated[Status, doc("`playing`, with 52 `left`, until the start.")]
    left: int
    bot: Annotated[bool, doc("One of the server's bots, or a client that said it is one.")]
    wins: Annotated[int, doc("The running score: first places in this room.")]
    ghost: Ghost
    rating: Annotated[int | None, doc("In a rated race.")]
    provisional: bool
    gone: Annotated[bool, doc("They have left the room, and their seat only keeps the score.")] = (
        False
    )

    looking: Annotated[
        bool, doc("They have not asked for this seat, so it yields to a `join`.")
    ] = False
    twin: Twin = False
    hidden: Hidden = False
    lifelines: Lifelines = None
    house: House = False
    level: BotLevel = None
    removed: Annotated[bool, doc("The host removed them in mid-race, so they come last.")] = False


class Waiter(Struct, frozen=True):
    player: str
    name: str
    looking: Annotated[bool, doc("They have opened the room's link, and not asked for a seat.")]
    hidden: Hidden = False


class Standing(Struct):
    player: str
    name: str
    place: Annotated[int, doc("Shared when `left` and `ms` are equal: 1, 1, 3.")]
    status: Status
    left: int
    ms: Annotated[int, doc("The last discard, from the start; 0 with none.")]
    bot: bool
    wins: Annotated[int, doc("The running score, this race included.")]
    ghost: Ghost = False
    unranked: Unranked = None
    rating: Annotated[int | None, doc("After the race, if it changed ratings.")] = None
    rating_change: int | None = None
    twin: Twin = False
    hidden: Hidden = False
    lifelines_spent: int = 0
    house: House = False
    level: BotLevel = None
    forfeit: Annotated[
        str | None,
        doc("Why it is placed last: `removed` by the host, or left a rated race with `no_move`."),
    ] = None


class Tally(Struct):
    player: str
    name: str
    wins: int
    hidden: Hidden = False


class Series(Struct):
    first_to: int
    leader: Annotated[str | None, doc("Who alone has the most wins, if anyone has.")]
    score: Annotated[list[Tally], doc("Most wins first. It has those who sat out with a win.")]


class Listing(Struct):
    room: str
    state: State
    variant: str
    seats: int
    names: Annotated[list[str], doc("Of those seated.")]
    locked: bool
    watching: str
    spectators: int
    rated: bool
    active: Annotated[
        int | None,
        doc("Racers who are connected and have moved within 30 s. Nil from an older server."),
    ] = None
    last_race: Annotated[str | None, doc("The id of its last finished race.")] = None
    open: bool = False


class Discards(Struct):
    player: str
    ms: Annotated[list[int], doc("0 for the deal, then the time of each discard.")]
    left: Annotated[list[int], doc("After each of those.")]


class Pacer(Struct):
    player: str
    name: str
    ms: Annotated[list[int], doc("0 for the deal, then the time of each discard.")]
    left: Annotated[list[int], doc("After each of those.")]
    status: Annotated[Status, doc("How the run ended.")]
    ended_ms: Annotated[int, doc("When to show that.")]
    hidden: Hidden = False


class Versus(Struct, frozen=True):
    wins: int
    losses: int
    ties: int


class Rival(Struct, frozen=True):
    player: str
    name: str
    versus: Versus
    hidden: Hidden = False


class ChallengeEntry(Struct):
    place: int
    player: str
    name: str
    left: int
    ms: Annotated[int, doc("The last discard.")]
    race: Annotated[str | None, doc("For `replay`. Nil to anyone who may still take it.")]
    status: Status
    bot: bool
    hidden: Hidden = False
    versus: Annotated[Versus | None, doc("Your record against them, if you have one.")] = None
    rating_change: Annotated[int | None, doc("In a match played apart.")] = None


class Entry(Struct):
    place: Annotated[int, doc("Shared when `left` and `ms` are equal.")]
    player: str
    name: str
    left: Annotated[int, doc("For a week, the sum of its days, with 52 for each not played.")]
    ms: Annotated[int, doc("The last discard; for a week, their sum.")]
    cards: Annotated[int, doc("How many were discarded.")]
    race: Annotated[str | None, doc("For `replay` and `ghost`. Nil for a week.")]
    locked: Annotated[bool, doc("Those are refused you, as the deal still counts.")] = False


class Rung(Struct):
    place: int
    player: str
    name: str
    rating: int
    provisional: Annotated[bool, doc("These come after all who are not.")]


class Opponent(Struct, frozen=True):
    player: str
    name: str
    place: int
    hidden: Hidden = False


class Outcome(Struct):
    race: Annotated[str | None, doc("Nil for somebody else's private race.")]
    kind: Kind
    started_at_ms: int
    day: Annotated[str | None, doc("Set if the deal was a daily challenge's.")]
    players: int
    place: int
    status: Status
    left: int
    ms: int
    rating_change: int | None
    unranked: Unranked
    rival: Annotated[
        Opponent | None, doc("In `profile`: the best of the others, while the replay lasts.")
    ] = None


class RatingPoint(Struct, frozen=True):
    at_ms: int
    rating: int


class DayRecord(Struct, frozen=True):
    day: str
    left: int
    ms: int
    made_up: bool = False


class Band(Struct, frozen=True):
    left: Annotated[int, doc("The most that its runs have. The band before has the better ones.")]
    ms: Annotated[int | None, doc("The slowest, in a band of clears that has a limit.")]
    players: int
    mine: Annotated[bool, doc("Your run belongs here.")]


class GradeRecord(Struct, frozen=True):
    grade: str
    races: Annotated[int, doc("Of fresh `base` deals, with no hint, undo or lifelines.")]
    clears: int
    best_ms: Annotated[int, doc("0 for none.")]


class BotRecord(Struct, frozen=True):
    level: str
    wins: Annotated[int, doc("The player's.")]
    losses: int


class Member(Struct):
    player: str
    name: str


class Club(Struct):
    club: Annotated[str, doc("Its id.")]
    name: str
    invitation: Annotated[str, doc("The code for `join_club`.")]
    members: Annotated[list[Member], doc("The owner, and then the rest in order of joining.")]


class ClubDay(Struct):
    club: str
    name: str
    members: int
    played: int
    cleared: int
    place: Annotated[int | None, doc("Yours, among its members.")]
    leaders: Annotated[tuple[Entry, ...], doc("The best three.")]
    yet_to_play: Annotated[list[Member], doc("The first 10, or 100 if you asked for this club.")]


class RoundResult(Struct):
    left: int
    ms: int
    points: float
    race: Annotated[str, doc("For `replay` and `review`.")]
    place: Annotated[int | None, doc("Among all who played the round.")] = None
    unranked: Unranked = None


class Placing(Struct):
    place: int
    player: str
    name: str
    points: float
    rounds: Annotated[
        list[RoundResult | None], doc("For each round; nil if not yet scored, or missed.")
    ]
    moved: Annotated[int, doc("Places gained in the last round, at `together` pace.")] = 0
    hidden: Hidden = False
    twin: Twin = False


class Runner(Struct, frozen=True):
    place: int
    player: str
    name: str
    left: int
    playing: bool
    hidden: Hidden = False
    twin: Twin = False


class ReplayRound(Struct):
    name: Annotated[str, doc("The tournament's.")]
    round: int
    tournament: Annotated[str | None, doc("Its code, if it is public or you have a part in it.")]
    players: Annotated[int | None, doc("How many were ranked in the round, once it is scored.")]
    places: Annotated[dict[str, int], doc("Each racer's place among those, by player id.")]


class TournamentPlace(Struct):
    tournament: Annotated[str, doc("Its code.")]
    name: str
    stage: str
    entrants: int
    place: Annotated[int | None, doc("Nil until they have a score.")]


class FeedItem(Struct):
    cursor: int
    kind: Annotated[str, doc("`race` or `tournament`.")]
    code: Annotated[str, doc("The race's id, or the tournament's code.")]
    variant: str
    started_at_ms: int
    players: int
    name: Annotated[str | None, doc("Of a tournament.")]
    standings: Annotated[list[Standing], doc("Of a race.")]
    entries: Annotated[list[Placing], doc("A tournament's first ten.")]


class Device(Struct):
    device: Annotated[str, doc("Its id, for `sign_out`.")]
    name: Annotated[str | None, doc("As its last `hello` gave it.")]
    seen_at_ms: Annotated[int | None, doc("When it last connected, to within an hour.")]
    this: Annotated[bool, doc("It is the one that asked.")]


class Holder(Struct):
    token: str
    player: str
    name: str


class Welcome(Message, tag="welcome"):
    """The answer to `hello`."""

    player: Annotated[str, doc("Your id, which others see.")]
    name: str
    token: Annotated[str, doc("Your secret. Keep it to be this player again.")]
    now_ms: Annotated[int, doc("The server's clock, in Unix milliseconds.")]
    lan_address: Annotated[
        str | None, doc("To a client on the server's own machine: where others can reach it.")
    ] = None
    public_url: Annotated[str | None, doc("What links begin with, if the operator says.")] = None
    language: Annotated[
        str | None, doc("The one asked for if it is offered, or else the server's.")
    ] = None
    version: Annotated[str | None, doc("The server's release, as in `about`.")] = None


class Room(Message, tag="room"):
    """Sent to all in a room when its seats or state change."""

    room: Annotated[str, doc("The code that you came in by.")]
    race: Annotated[str, doc("The race's permanent id. A rematch has a new one.")]
    state: State
    variant: str
    players: list[Player]
    seats: int
    host: Annotated[str | None, doc("A player id, which may have no seat.")]
    watch_code: Annotated[str, doc("Lets people watch, and never reveals the code that joins.")]
    public: bool
    locked: bool
    custom: Annotated[bool, doc("The host chose the deal.")]
    watching: Annotated[str, doc("`live`, `delayed` (30 s) or `progress`.")]
    time_limit_s: int
    waiting_for: Annotated[str | None, doc("`deal` while all are ready but none is proved yet.")]
    commit: Annotated[str | None, doc("From the countdown on: the SHA-256 of a server's seed.")]
    starts_at_ms: Annotated[int | None, doc("From the countdown on.")]
    ends_at_ms: Annotated[int | None, doc("From the countdown on. It can move.")]
    interrupted: Annotated[bool, doc("An outage was added to the race's deadlines.")]
    kind: Kind
    rated: bool
    day: Annotated[str | None, doc("Set if the deal is a daily challenge's.")]
    cards: Annotated[int, doc("How many must go: `left` before the deal's Kings.")]
    grade: Annotated[str | None, doc("Of the deal, or asked for: `easy`, `medium` or `hard`.")]
    hints: bool
    can_rematch: Annotated[bool | None, doc("Nil from an older server.")] = None
    can_invite: Annotated[bool | None, doc("Its code seats anyone. Nil from an older server.")] = (
        None
    )

    first_to: Annotated[int | UnsetType | None, doc("The wins that take the series, if any.")] = (
        UNSET
    )
    asked_grade: Annotated[
        str | None, doc("The room's option, whatever this deal's `grade` is.")
    ] = None
    waiters: Annotated[tuple[Waiter, ...], doc("Those here who wait for a seat, in turn.")] = ()
    shortened_by: Annotated[
        str | None, doc("Why `ends_at_ms` came forward: `clear`, or `last_player` in a rated race.")
    ] = None
    host_away: Annotated[bool, doc("A seatless host is a minute away, so anyone may `start`.")] = (
        False
    )
    generated_names: bool = False
    can_undo: bool = False
    lifelines: Annotated[int | UnsetType, doc("Each player's, at the start.")] = UNSET
    tournament: Annotated[str | None, doc("Its code, in a round of one that you play.")] = None
    round: int | None = None
    last_race: Annotated[str | None, doc("The id of its last finished race.")] = None
    challenge: Annotated[str | None, doc("Its code, in an attempt at one.")] = None
    apart: Annotated[bool, doc("A quick match whose two runs are at different times.")] = False
    open: Annotated[bool, doc("Nobody counts its seats: `seats` is only its cap.")] = False
    held: Annotated[bool, doc("The host is changing the options, so nothing starts.")] = False
    helped: Annotated[bool, doc("After a hint or an undo, so the race sets no best time.")] = False
    you: Annotated[Situation | None, doc("If your `hello` said `guide`.")] = None
    make_up: Annotated[bool, doc("It is a `daily` that makes up a missed day.")] = False


class Presence(Message, tag="presence"):
    """Who is there. Sent on entering and on a change, unless there has been nothing to tell."""

    spectators: int
    away: Annotated[list[str], doc("Seated players with no connection.")]


class Piles(Message, kw_only=True):
    """The fields that `board` and `diff` share."""

    race: str
    player: str
    seq: Annotated[int, doc("How many moves this board has accepted.")]
    stock: Pile
    waste: Annotated[tuple[Pile, ...], doc("One for each pile.")]
    pass_: Annotated[int, doc("1 to 3.")] = field(name="pass")
    left: int
    status: Status
    rewinding: Annotated[bool, doc("It is stuck, and a lifeline will take it back in 5 s.")] = False
    lifelines: Annotated[int | None, doc("Those left. A `diff` has it only if `rewinding`.")] = None
    why_stuck: Annotated[str | None, doc("While `rewinding`: a sentence for a person.")] = None


class Board(Piles, tag="board", kw_only=True):
    """A whole board. It replaces whatever you held for that player."""

    tableau: Annotated[tuple[Card | None, ...], doc("A card or nil for each slot, in deck order.")]
    layout: Annotated[tuple[Slot, ...], doc("One for each slot.")]
    seen: Annotated[
        Seen | None, doc("On your own board: the buried cards that its moves have shown, if any.")
    ] = None
    rewound_to: Annotated[
        int | None, doc("After a lifeline or an undo: the `seq` at which it last stood so.")
    ] = None
    mistake: Annotated[
        PlainMove | None, doc("After a lifeline: the move that lost, unless `undecided`.")
    ] = None
    ms: Annotated[int | None, doc("When it went back.")] = None
    reason: Annotated[str | None, doc("A sentence on why `mistake` lost, if that is simple.")] = (
        None
    )
    reason_cards: Annotated[tuple[Card, ...], doc("Those that `reason` speaks of.")] = ()
    undecided: Annotated[
        bool, doc("After a lifeline: the solver could not tell which move lost.")
    ] = False


class Diff(Piles, tag="diff", kw_only=True):
    """What one stored move changed."""

    removed: Annotated[tuple[Card, ...], doc("Kings included, in no order.")]
    ms: Annotated[int, doc("Since the start.")]


class Progress(Message, tag="progress"):
    """How a board is doing, for those who do not get its diffs as they happen."""

    race: str
    player: str
    left: Annotated[int, doc("The fewest that there have been.")]
    status: Status
    lifelines: Lifelines = None


class Outlook(Message, tag="outlook"):
    """Whether a watched board can still be cleared. Sent on entering, and when that changes. It
    never comes before its move's `diff`, or to a player who is racing."""

    race: str
    player: str
    seq: Annotated[int, doc("The verdict holds from the board after this move.")]
    verdict: Annotated[str, doc("`win`, `loss` or `unknown`.")]
    ms: Annotated[int, doc("The time of that move.")]


class Outlooks(Message, tag="outlooks"):
    """Each change of verdict in a finished race."""

    race: str
    outlooks: Annotated[list[Outlook], doc("Each player's are in order.")]


class IdleWarning(Message, tag="idle_warning"):
    """To the last player in a race: move before this time, or time out."""

    race: str
    times_out_at_ms: int


class Result(Message, tag="result"):
    """The end of a race."""

    room: str
    race: str
    seed: Annotated[str | None, doc("Nil for a custom deck, and while others may still play it.")]
    standings: Annotated[list[Standing], doc("Sorted by place.")]
    series_winner: Annotated[
        str | UnsetType | None, doc("The player whom this race gave a `first_to` series, if any.")
    ] = UNSET
    series: Annotated[Series | None, doc("How a `first_to` series stands after this race.")] = None
    custom: Annotated[bool, doc("The deal was chosen, and not picked by the server.")] = False


class Unseen(Struct):
    outcome: Outcome
    result: Annotated[Result | None, doc("Its `room` is empty. Nil once the replay has expired.")]


class Results(Message, tag="results"):
    """Races of yours whose results you have yet to see."""

    results: Annotated[list[Unseen], doc("The oldest three.")]


class RaceOver(Message, tag="race_over"):
    """How a race of yours ended. Sent to each connection of yours that was not there to see it."""

    outcome: Outcome


class Seat(Message, tag="seat"):
    """What has become of a seat of yours."""

    state: Annotated[State | None, doc("The room's, or nil if you have no part in it now.")]
    outcome: Annotated[Outcome | None, doc("Of the race that you named, once it has finished.")]


class LeftRoom(Message, tag="left_room"):
    """You are no longer in the room."""

    room: str
    reason: Annotated[
        str, doc("`left`, `kicked` or `closed`; or, from the client library, `unseated`.")
    ]
    message: Annotated[str | None, doc("From the client library: why it could not return.")] = None


class Rooms(Message, tag="rooms"):
    """The newest public rooms that have somebody in them."""

    rooms: list[Listing]
    finished: Annotated[list[str], doc("The ids of up to 20 public races, latest first.")]
    online: Annotated[int, doc("How many players are connected to the server.")] = 0
    playing: Annotated[int, doc("How many of those are in a race.")] = 0


class History(Message, tag="history"):
    """Each player's discards so far. It says no more than `progress` has."""

    race: str
    players: list[Discards]


class Pacers(Message, tag="pacers"):
    """Earlier runs of your race's deal, as progress alone. Show each as the clock reaches it."""

    race: str
    pacers: list[Pacer]


class Pong(Message, tag="pong"):
    """The answer to `ping`."""

    now_ms: Annotated[int, doc("The server's clock.")]


class Queue(Message, tag="queue"):
    """How your search for a rival stands. It ends by itself if you search from elsewhere."""

    searching: bool
    rated: Annotated[bool, doc("False for declared bots, which meet only each other.")]
    since_ms: Annotated[int, doc("When it began, on the server's clock.")]
    offer_bot: Annotated[bool, doc("Set after 10 s alone. To accept, `create` with `bots`.")]
    elsewhere: Annotated[bool, doc("It has ended because you searched from elsewhere.")] = False
    apart: Annotated[bool, doc("A match played apart will do.")] = False
    enough_waiting: Annotated[bool, doc("Five runs of yours wait, so you get no new one.")] = False


class Challenge(Message, tag="challenge"):
    """A run that others race later, and how they did. It holds no card and no seed."""

    challenge: Annotated[str, doc("Its code. Its page is `/c/CODE`.")]
    sender: Annotated[str, doc("A player id.")]
    name: Annotated[str, doc("The sender's.")]
    closes_at_ms: Annotated[int, doc("No attempt begins after this.")]
    attempt: Annotated[str, doc("Yours: `none`, `running` or `finished`.")]
    entries: Annotated[list[ChallengeEntry], doc("Sorted by place.")]
    total: Annotated[int, doc("How many runs its table has.")]
    variant: str
    time_limit_s: int
    lifelines: int
    custom: Annotated[bool, doc("A player chose the deal, so it may not be winnable.")]
    sender_is_playing: bool = False
    full: Annotated[bool, doc("It has all the 200 attempts that it can take.")] = False
    to: Annotated[Member | None, doc("The player that it was sent back to.")] = None
    sent_back: Annotated[str | None, doc("The code of the one that you sent back.")] = None
    news: Annotated[bool, doc("It has changed for you since you last asked for it.")] = False
    rated: Annotated[bool, doc("It is a match played apart, which only its players see.")] = False
    waiting: Annotated[bool, doc("Its first run can still find a rival.")] = False
    generated_names: Annotated[bool, doc("It comes from a room that had them, and keeps them.")] = (
        False
    )


class Challenges(Message, tag="challenges"):
    """Your latest 50, the newest first. `entries` has only the leader's, the sender's, the latest
    and yours."""

    challenges: Annotated[list[Challenge], doc("Those that you sent, took or were sent back.")]
    matches: Annotated[list[Challenge], doc("Your matches played apart that you ran first.")]


class ChallengeNews(Message, tag="challenge_news"):
    """Sent to each connection of yours when somebody's run concerns you."""

    challenge: str
    what: Annotated[str, doc("`raced` you in it, `sent_back` to you, or `matched` your run.")]
    player: Annotated[str, doc("Whose run it is.")]
    name: str
    result: Annotated[str | None, doc("You `won`, `lost` or `tied`. Nil for `sent_back`.")]
    rating_change: Annotated[int | None, doc("Yours.")] = None


class Day(Message, tag="day"):
    """You and one day's challenge."""

    day: str
    today: str
    next_at_ms: Annotated[int, doc("When today's deal gives way to the next.")]
    attempt: Annotated[str, doc("`none`, `running` or `finished`.")]
    outcome: Outcome | None
    place: int | None
    total: Annotated[int, doc("Entries on the day's leaderboard.")]
    streak: int
    best_streak: int
    share: Annotated[str | None, doc("A line about your attempt that gives nothing away.")]
    cleared: Annotated[int | None, doc("How many of `total` have, once you have played.")] = None
    time_zone: Annotated[
        str | None, doc("Days begin at its midnight. Nil from an older server.")
    ] = None
    grade: str | None = None
    beaten: Beaten = None
    recent: Annotated[tuple[DayRecord, ...], doc("Your attempts in the 7 days up to `today`.")] = ()
    make_up: Annotated[str | None, doc("`open` if you missed yesterday, or `running`.")] = None
    streak_if_made_up: int | None = None
    locked: Annotated[
        bool, doc("Its deal still counts, so you are refused hints, a winning line and `trap`.")
    ] = False
    yesterday_race: Annotated[str | None, doc("Your attempt on the day before `today`.")] = None


class Recap(Message, tag="recap"):
    """How a day went for your clubs and, once you have played it, for you."""

    day: str
    clubs: list[ClubDay]
    share: Annotated[str | None, doc("Lines to share, with a picture. Add your own link.")] = None
    standing: Annotated[
        tuple[bool, ...] | None,
        doc("Whether you left a card in each slot, until the replay expires."),
    ] = None
    entries: Annotated[tuple[Entry, ...], doc("The whole of a field under 5.")] = ()
    bands: Annotated[tuple[Band, ...], doc("How a larger field did, from the best down.")] = ()


class Trap(Message, tag="trap"):
    """The move that lost a day's deal for the most players, among those reviewed."""

    day: str
    lost: Annotated[int, doc("How many on the leaderboard did not clear it.")]
    reviewed: Annotated[int, doc("How many of those the solver decided: at most 20.")]
    races: Annotated[list[str], doc("The runs that this move lost, for `review`.")]
    move: Annotated[PlainMove | None, doc("Nil if no move lost any of them.")] = None
    passed: Annotated[Card | None, doc("The stock's top, if the move is a `draw`.")] = None


class Leaderboard(Message, tag="leaderboard"):
    """A page of a day's or a week's table."""

    day: Annotated[str, doc("For a week, its Monday.")]
    period: Period
    club: str | None
    total: int
    offset: int
    entries: Annotated[list[Entry], doc("Sorted by place. Empty beyond the last page.")]
    me: Entry | None
    neighbours: Annotated[list[Entry], doc("You, and up to two entries on either side.")]
    my_offset: Annotated[int | None, doc("How many entries are listed before yours.")]
    percentile: Annotated[int | None, doc("The share of entries, in percent, not ahead of you.")]
    seed: Annotated[str | None, doc("Of a day that has closed.")]
    beaten: Beaten = None
    today: str | None = None
    next_at_ms: Annotated[int | None, doc("As in `day`.")] = None


class Ladder(Message, tag="ladder"):
    """A page of the ratings."""

    total: int
    offset: int
    entries: list[Rung]
    me: Rung | None
    my_offset: int | None


class RecordedMove(Diff, kw_only=True, tag="diff"):
    """A move, with the `diff` that answered it."""

    action: Action
    cards: Annotated[tuple[Card, ...], doc("Empty unless it is a `pair`.")]


class Rewind(Struct, frozen=True):
    seq: int
    to: Annotated[int, doc("The board is again as it was at this `seq`.")]
    ms: int
    undo: Annotated[bool, doc("False for a lifeline.")] = False


class Run(Struct):
    player: str
    name: str
    moves: list[RecordedMove]
    rewinds: Annotated[tuple[Rewind, ...], doc("Each has a `seq` that `moves` skips.")] = ()


class Replay(Message, tag="replay"):
    """A whole finished race. As JSON, it is the file that `basepyramid verify` checks."""

    race: str
    variant: str
    commit: Annotated[str | None, doc("Nil for a custom deal.")]
    seed: Annotated[str | None, doc("Nil for a custom deck, and for a daily until it closes.")]
    deck: Annotated[tuple[Card, ...] | None, doc("Nil for a daily until it closes.")]
    time_limit_s: int
    standings: list[Standing]
    board: Annotated[Board, doc("As everyone's was dealt.")]
    players: list[Run]
    kind: Kind
    day: str | None
    started_at_ms: int
    interrupted: bool
    cards: Annotated[int, doc("How many had to go.")] = 52
    head_start: Annotated[tuple[PlainMove, ...], doc("Played before `board`, in a retry.")] = ()
    lifelines: Annotated[int, doc("Each player's, at the start.")] = 0
    heat_of: Annotated[ReplayRound | None, doc("If it was part of a tournament's round.")] = None


class Review(Message, tag="review"):
    """Where a run was lost, by the solver."""

    race: str
    player: str
    verdict: Annotated[
        str, doc("`mistake`, `still_winnable`, `cleared`, `unwinnable` or `unknown`.")
    ]
    summary: Annotated[str, doc("All of this, for a person.")]
    board: Annotated[Board, doc("The last that could be won, or else the opening one.")]
    mistake: Annotated[PlainMove | None, doc("The move that was made on it.")]
    line: Annotated[list[RecordedMove], doc("Moves that win from it. Empty if `withheld`.")]
    unseen: Annotated[int, doc("Stock cards that the player had not yet been shown.")]
    luck: Annotated[int, doc("The percentage of their orders in which the mistake would have won.")]
    move: Annotated[
        int | None, doc("The mistake's number from 1, not counting moves that were taken back.")
    ] = None
    headline: Annotated[str, doc("The first sentence of `summary`, to lead with.")] = ""
    reason: Annotated[str | None, doc("A sentence on why `mistake` lost, if that is simple.")] = (
        None
    )
    reason_cards: Annotated[tuple[Card, ...], doc("Those that `reason` speaks of.")] = ()
    lifelines: Annotated[int, doc("How many took moves back. Those moves are left out.")] = 0
    withheld: Annotated[
        str | None, doc("While the deal still counts: a sentence on when `line` and hints open.")
    ] = None


class Hint(Message, tag="hint"):
    """A move that keeps the win."""

    race: str
    seq: Annotated[int, doc("Of the board that it is for.")]
    verdict: Annotated[str, doc("`win`, `loss` or `unknown`.")]
    move: PlainMove | None
    summary: Annotated[str, doc("For a person.")]


class Profile(Message, tag="profile"):
    """A player's record."""

    player: str
    name: str
    rating: int
    provisional: bool
    wins: Annotated[int, doc("In rated races, as are `losses` and `ties`.")]
    losses: int
    ties: int
    races: Annotated[int, doc("Of every kind.")]
    clears: int
    streak: Annotated[int, doc("Daily challenges played in a row, up to today or yesterday.")]
    best_streak: int
    best: Annotated[list[Outcome], doc("The three fastest clears of unseen deals.")]
    recent: Annotated[list[Outcome], doc("The last 20 races, newest first.")]
    tournaments: Annotated[
        tuple[TournamentPlace, ...], doc("The last ten; of another's, only the public.")
    ] = ()
    ratings: Annotated[tuple[RatingPoint, ...], doc("After each of the last 200 rated races.")] = ()
    days: Annotated[tuple[DayRecord, ...], doc("The last 366 daily attempts.")] = ()
    grades: tuple[GradeRecord, ...] = ()
    bots: Annotated[tuple[BotRecord, ...], doc("For each level, weakest first.")] = ()
    next_bot: Annotated[str | None, doc("The level above the strongest that they have beaten.")] = (
        None
    )
    versus: Annotated[Versus | None, doc("Of another: your record against them.")] = None
    rivals: Annotated[tuple[Rival, ...], doc("Of your own: the latest 50, latest first.")] = ()
    today: Annotated[str | None, doc("The server's day.")] = None


class Link(Message, tag="link"):
    """A code for one `hello` on another device."""

    code: str
    expires_at_ms: int


class Recovery(Message, tag="recovery"):
    """A code for any number of `hello`s. The server keeps only its hash."""

    code: str


class Account(Message, tag="account"):
    """What only you can see of your player."""

    devices: Annotated[list[Device], doc("The most recently used first.")]
    has_recovery: bool
    stakes: Annotated[
        list[str], doc("What losing this player would lose, such as `3 races`, for a person.")
    ]
    much_to_lose: Annotated[
        bool, doc("Two dailies, five races or a club: offer a recovery code.")
    ] = False


class Recognised(Message, tag="recognised"):
    """Those of the tokens that `hello` would accept."""

    holders: list[Holder]


class Export(Message, tag="export"):
    """All that is stored about you, less the hashes of your secrets."""

    player: str
    name: str
    data: Annotated[dict[str, Any], doc("By [what is stored](privacy.md#what-is-stored).")]


class Renamed(Message, tag="renamed"):
    """A player whom this connection was lately shown has been renamed, banned or deleted, or has
    had their name hidden in the race that it was shown. It does not apply where their name is
    `hidden` already."""

    player: str
    name: str
    hidden: Hidden = False

    def apply_to(self, lines: Iterable[Standing | Tally]) -> None:
        for line in lines:
            if line.player.endswith(self.player) and not line.hidden:  # as a ghost's id does
                line.name, line.hidden = self.name, self.hidden


class Reported(Message, tag="reported"):
    """The operator can now see the report."""


class About(Message, tag="about"):
    """Who runs the server, and how long it keeps things."""

    contact: str | None
    privacy_notice: Annotated[str | None, doc("Plain text.")]
    guest_days: Annotated[
        float, doc("Until an absent guest with nothing to lose goes; 0 is never.")
    ]
    replay_days: float
    version: Annotated[str | None, doc("The server's release, such as `0.4.0`.")] = None


class Invitation(Message, tag="invitation"):
    """The club that an invitation leads to."""

    name: str
    owner: Member
    members: int
    joined: Annotated[bool, doc("You are already in it.")]
    club: Annotated[str | None, doc("Its id, for `report`.")] = None


class Forgotten(Message, tag="forgotten"):
    """Your player has been deleted."""


class Clubs(Message, tag="clubs"):
    """The clubs that you are in."""

    clubs: list[Club]


class RemovedFromClub(Message, tag="removed_from_club"):
    """You have been removed from a club, or the operator has closed it. It is sent at once, and
    after each `hello`, until you `acknowledge` it in `clubs`."""

    club: str
    name: str
    closed: bool


class Tournament(Message, tag="tournament"):
    """Sent to all who follow it when `stage` or `round` changes, and at most once a second when
    anything else does."""

    tournament: Annotated[str, doc("The code that you came in by.")]
    name: str
    stage: Annotated[str, doc("`waiting`, `running` or `finished`.")]
    round: Annotated[int, doc("The latest to begin: 0 at first, and always 1 at `own` pace.")]
    rounds: int
    entrants: int
    pace: str
    variant: str
    grade: str | None
    lifelines: int
    time_limit_s: int
    watching: str
    custom: Annotated[bool, doc("The organiser chose the deals.")]
    generated_names: bool
    watch_code: Annotated[str, doc("Lets people follow, and never reveals the code that enters.")]
    organiser: Annotated[str | None, doc("A player id. Nil for the operator's.")]
    entered: Annotated[bool, doc("You are an entrant.")]
    locked: bool
    paused: Annotated[bool, doc("No round will begin until it is resumed.")]
    club: str | None
    repeat: str | None
    starts_at_ms: int | None
    round_starts_at_ms: Annotated[int | None, doc("Set while a `together` round is on.")]
    next_round_at_ms: Annotated[int | None, doc("Set during a break.")]
    closes_at_ms: Annotated[int | None, doc("At `own` pace: no deal begins after this.")]
    standings_version: Annotated[int, doc("It changes when they do.")]
    dealt: Annotated[int | None, doc("At `own` pace: the rounds that you have begun.")] = None
    round_ends_at_ms: Annotated[int | None, doc("The running `together` round's limit.")] = None
    entry: Annotated[
        str | None, doc("[Whether you are in, or can enter](tournaments.md#programs).")
    ] = None
    can_enter: Annotated[bool, doc("You are not an entrant, and this code would enter you.")] = (
        False
    )
    turn: Annotated[
        str | None, doc("[Your part in the running round](tournaments.md#programs).")
    ] = None
    elsewhere: Annotated[bool, doc("Another device of yours is dealt its rounds first.")] = False
    actions: Annotated[
        tuple[str, ...], doc("To its organiser: `start`, and the actions that apply to it now.")
    ] = ()
    next_tournament: Annotated[str | None, doc("Once finished: the next in its series.")] = None
    next_starts_at_ms: int | None = None


class Tournaments(Message, tag="tournaments"):
    """Yours and your clubs' first, and then up to 20 public ones."""

    tournaments: list[Tournament]


class Happening(Message, tag="happening"):
    """What a front page shows to everyone. It is up to 10 s old, and a follower gets at most one
    every 5 s."""

    online: Annotated[int, doc("As in `rooms`.")]
    playing: int
    live: Annotated[bool, doc("Whether anyone is moving in a public race.")]
    leaders: Annotated[list[Entry], doc("Today's best three, with no `race`.")]
    tournaments: Annotated[list[Tournament], doc("The next four public ones, as to a stranger.")]


class Standings(Message, tag="standings"):
    """A page of a tournament's standings. At `own` pace they are provisional until it finishes."""

    tournament: str
    total: int
    entries: list[Placing]
    me: Placing | None
    offset: int = 0
    round_leaders: Annotated[tuple[Placing, ...], doc("The best three of the last round.")] = ()
    version: Annotated[int, doc("As `standings_version`.")] = 0
    barred: Annotated[tuple[Member, ...], doc("To its organiser, under their own names.")] = ()


class Field(Message, tag="field"):
    """How a `together` round stands across all its heats. It comes at most once a second."""

    round: int
    total: Annotated[int, doc("How many were dealt it.")]
    runners: Annotated[
        list[Runner], doc("While you race, you and those on either side. Otherwise the first ten.")
    ]
    place: Annotated[int | None, doc("Yours, if you were dealt it.")]
    tournament: Annotated[str | None, doc("The code that you came in by.")] = None
    playing: Annotated[int, doc("How many of `total` still are.")] = 0
    leader: Annotated[Runner | None, doc("The best of those, unless you are racing.")] = None


class Feed(Message, tag="feed"):
    """Results in the order that they were counted. The last 10,000 are kept."""

    items: list[FeedItem]
    cursor: Annotated[int, doc("Give this as `after` to get what follows.")]


class Error(Message, tag="error"):
    """A refusal."""

    code: str
    message: Annotated[str, doc("A sentence for a person.")]
    seq: Annotated[int | None, doc("Of a refused move.")] = None
    reason: Annotated[
        str | None,
        doc("Why `bad_token` ends a connection: `signed_out`, `deleted` or `sign_in_ended`."),
    ] = None


Event: TypeAlias = (
    Welcome
    | Room
    | Presence
    | Board
    | Diff
    | Progress
    | Outlook
    | Outlooks
    | IdleWarning
    | Result
    | Results
    | RaceOver
    | Seat
    | LeftRoom
    | Rooms
    | Happening
    | History
    | Pacers
    | Challenge
    | Challenges
    | ChallengeNews
    | Pong
    | Queue
    | Day
    | Recap
    | Trap
    | Leaderboard
    | Ladder
    | Replay
    | Review
    | Hint
    | Profile
    | Link
    | Recovery
    | Account
    | Recognised
    | Export
    | Renamed
    | Reported
    | About
    | Invitation
    | Forgotten
    | Clubs
    | RemovedFromClub
    | Tournament
    | Tournaments
    | Standings
    | Field
    | Feed
    | Error
)
