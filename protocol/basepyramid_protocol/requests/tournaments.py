"""Holding, entering and following a tournament."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from basepyramid_protocol import cards as card_text
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import Grade, Request, Watching, doc
from basepyramid_protocol.requests.shared import (
    Countdown,
    Lifelines,
    Limit,
    Named,
    Offset,
    Pasted,
    Seconds,
    Short,
)
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE, VARIANTS

TournamentCode: TypeAlias = Annotated[Pasted, doc("Its code, alone or in a link or a sentence.")]
Pace: TypeAlias = Literal["together", "own"]
Repeat: TypeAlias = Literal["daily", "weekly"]
OrganiserAction: TypeAlias = Literal[
    "pause",
    "resume",
    "end",
    "end_round",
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


class CreateTournament(Named, tag="create_tournament"):
    """Makes a tournament. The sender organises and follows it, and is not entered. Answer:
    `tournament`."""

    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 5
    pace: Pace = "together"
    time_limit_s: Annotated[Seconds, doc("For each round.")] = 240
    countdown_s: Annotated[Countdown | None, doc("Nil is 3, or 0 at `own` pace.")] = None
    break_s: Annotated[int, Meta(ge=0, le=600), doc("Between rounds, at `together` pace.")] = 20
    open_s: Annotated[int, Meta(ge=60, le=7 * 86_400), doc("At `own` pace.")] = 1800
    starts_at_ms: Annotated[
        Annotated[int, Meta(ge=0, le=2**53)] | None,
        doc("Within 60 days. Nil waits for `start_tournament`."),
    ] = None
    variant: Annotated[Short, doc(f"One of `{'`, `'.join(VARIANTS)}`.")] = BASE.name
    grade: Annotated[Grade | None, doc("Deal only `base` deals of this difficulty.")] = None
    lifelines: Lifelines = 0
    seeds: Annotated[list[str] | None, doc("One for each round, winnable or not.")] = None
    public: Annotated[bool, doc("List it for everyone, and publish its result.")] = False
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
        if self.countdown_s is None:
            self.countdown_s = 3 if self.pace == "together" else 0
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


class JoinTournament(Request, tag="join_tournament"):
    """Enters a tournament, or comes back to it, and makes this the device that is dealt its rounds.
    Answer: `tournament`; then `room`, if a deal of yours is running."""

    tournament: TournamentCode


class FollowTournament(Request, tag="follow_tournament"):
    """Follows a tournament by either code, without entering it. A connection follows one at a time.
    Answer: `tournament`."""

    tournament: TournamentCode
    play: Annotated[
        bool,
        doc("If you are an entrant, be dealt its rounds. It takes no seat from another device."),
    ] = False


class PlayTournaments(Request, tag="play_tournaments"):
    """From now on, this connection also follows each unfinished tournament that you are in, and is
    dealt its rounds, whichever other it follows. Answer: `tournaments`, with those."""

    play: Annotated[bool, doc("False: be dealt no round on this connection.")] = True


class LeaveTournament(Request, tag="leave_tournament"):
    """Stops following it, and no device of yours is dealt any more until you come back. You keep
    any points; with no round played, you are no longer an entrant. Answer: `tournament`."""

    tournament: TournamentCode


class StartTournament(Request, tag="start_tournament"):
    """Organiser only: starts it now, or cuts a break short. Answer: `tournament`."""

    tournament: TournamentCode


class ManageTournament(Request, tag="manage_tournament"):
    """Organiser only: [does one thing](tournaments.md#organising). Answer: `tournament`."""

    tournament: TournamentCode
    action: OrganiserAction
    player: Annotated[Short | None, doc("For `remove`, and the actions after it.")] = None
    round: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None, doc("For `strike` and `end_round`.")
    ] = None


class NextDeal(Request, tag="next_deal"):
    """Starts your next round, or resumes one that is running. At `together` pace it is for an
    entrant who was not dealt the running round, and gives the time that is left. Answer: `room`."""

    tournament: TournamentCode


class WatchLeaders(Request, tag="watch_leaders"):
    """Watches the heat of the best-placed player who is still racing. Answer: `room`."""

    tournament: TournamentCode
    project: Annotated[
        bool, doc("Organiser only: watch as a stranger would, even if you are an entrant.")
    ] = False


class Standings(Request, tag="standings"):
    """Asks for a page of a tournament's standings, by either code. Answer: `standings`."""

    tournament: TournamentCode
    offset: Offset = 0
    limit: Limit = 50


class Tournaments(Request, tag="tournaments"):
    """Asks for the unfinished tournaments that are public, your clubs' or yours. Answer:
    `tournaments`."""

    public: Annotated[bool, doc("False lists only your own and your clubs'.")] = True
    past_of: Annotated[Short | None, doc("A club of yours: its last ten finished, instead.")] = None


class RoundTrap(Request, tag="round_trap"):
    """Asks which move lost a finished `together` round for the most players. Like `review`, it
    holds nothing up. Answer: `trap`."""

    tournament: TournamentCode
    round: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
