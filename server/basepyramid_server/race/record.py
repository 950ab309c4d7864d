"""What is kept of a finished race. Stored as arrays: a new field goes last, with a default."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from basepyramid_protocol import Card, Move, events
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_protocol.fields import Grade, Level, Status, fields_for
from basepyramid_server.game.board import Board
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.race.kinds import KINDS
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.names.twins import twins_among
from basepyramid_server.race.rating import Rating, rate
from basepyramid_server.race.room import Forfeit, Room, Round, Seat, dealt_board
from basepyramid_server.race.standings import places, series_of, series_winner

# Hands can be quick for a few moves, so a shorter run than this has no pace.
PACED_MOVES = 10

Unfair: TypeAlias = Literal["bot", "too_fast", "struck", "made_up"]


class Finisher(Struct, array_like=True):
    player: str
    # People's names are looked up when they are shown, so that renaming and deleting reach here.
    house_name: str | None
    place: int
    status: Status
    left: int
    ms: int
    wins: int
    unfair: Unfair | None
    ratings: tuple[Rating, Rating] | None = None  # before and after
    hidden: bool = False  # shown under a generated name
    spent: int = 0  # lifelines
    level: Level | None = None  # of a house bot
    forfeit: Forfeit | None = None
    recorded: bool = False  # their own run, made earlier, in a match played apart

    @property
    def is_ghost(self) -> bool:
        return self.player.startswith(GHOST_PREFIX)

    @property
    def is_person(self) -> bool:
        return self.house_name is None and not self.is_ghost

    @property
    def rating_change(self) -> int | None:
        return self.ratings[1].points - self.ratings[0].points if self.ratings else None


class SatOut(NamedTuple):
    player: str
    wins: int
    hidden: bool


class Series(NamedTuple):
    """How a series stood after a race. The racers' own wins are with their finishes."""

    first_to: int
    winner: str | None
    sat_out: list[SatOut]  # those of them who have won a race


class Record(Struct, array_like=True):
    race: str
    kind: str
    variant: str
    seed: str | None
    deck: tuple[Card, ...] | None
    custom: bool
    day: str | None
    public: bool
    started_at: int
    time_limit_s: int
    interrupted: bool
    finishers: list[Finisher]  # by place
    head_start: tuple[Move, ...] = ()
    hinted: bool = False
    round: Round | None = None
    lifelines: int = 0  # that each player had
    grade: Grade | None = None
    series: Series | None = None
    challenge: str | None = None
    name_key: str | None = None  # if it had generated names
    shown_at: int = 0  # when its end reaches spectators, if they are shown it late
    was_played: bool = False  # its deal was played before it became a challenge's

    @property
    def people(self) -> list[Finisher]:
        return [one for one in self.finishers if one.is_person]

    @property
    def naming(self) -> Naming:
        people: list[Finisher | SatOut] = [*self.finishers, *self.sat_out]
        return Naming(self.name_key, [one.player for one in people if one.hidden])

    @property
    def sat_out(self) -> list[SatOut]:
        return self.series.sat_out if self.series else []

    def name_of(self, one: Finisher, names: Mapping[str, str]) -> str:
        return self.naming.name(one.player, one.house_name or names[one.player])

    def hide_name(self, player: str, hidden: bool) -> None:
        for one in self.finishers:
            if one.player == player:
                one.hidden = hidden
        for at, other in enumerate(self.sat_out):
            if other.player == player:
                self.sat_out[at] = other._replace(hidden=hidden)

    @property
    def heat_of(self) -> Round | None:
        """The round that this race was a heat of, if it was one."""
        return self.round if KINDS[self.kind].ranked else None

    @property
    def attempt_day(self) -> str | None:
        """The day whose daily challenge this race was an attempt at, if it was one."""
        return self.day if KINDS[self.kind].is_daily_attempt else None

    @property
    def attempt_at_challenge(self) -> str | None:
        """The challenge, or the match played apart, that this race was an attempt at."""
        return None if KINDS[self.kind].is_throwaway else self.challenge

    @property
    def is_waiting_run(self) -> bool:
        """Whether this is the first run of a match played apart, and is fit to be offered."""
        is_first = self.challenge and KINDS[self.kind].ranked and len(self.finishers) == 1
        return bool(is_first) and not (self.finishers[0].unfair or self.interrupted)

    def dealt(self) -> Board:
        return dealt_board(self.variant, self.seed, self.deck)

    def unranked(self, finisher: Finisher) -> Unfair | None:
        return finisher.unfair if KINDS[self.kind].ranked else None

    def standings(self, names: Mapping[str, str]) -> list[events.Standing]:
        named = [(one, self.name_of(one, names)) for one in self.finishers]
        twins = twins_among(name for one, name in named if not one.is_ghost)
        return [
            events.Standing(
                name=name,
                bot=one.unfair == "bot",
                ghost=one.is_ghost or one.recorded,
                unranked=self.unranked(one),
                rating=one.ratings[1].points if one.ratings else None,
                rating_change=one.rating_change,
                twin=name in twins,
                lifelines_spent=one.spent,
                house=not one.is_person or one.recorded,
                **fields_for(events.Standing, one),
            )
            for one, name in named
        ]

    def named_players(self) -> list[str]:
        """Gives those whose names `result` needs."""
        return [one.player for one in self.finishers] + [one.player for one in self.sat_out]

    def shown_players(self) -> list[str]:
        """Gives those who are shown under their own names."""
        naming = self.naming
        return [player for player in self.named_players() if not naming.hides(player)]

    @property
    def place(self) -> str:
        """What a name is hidden in: its tournament, by code, or else this race."""
        return self.heat_of.tournament if self.heat_of else self.race

    def result(self, code: str, names: Mapping[str, str], *, hides_seed: bool) -> events.Result:
        lines = self.standings(names)
        result = events.Result(code, self.race, None if hides_seed else self.seed, lines, None)
        result.custom = self.custom
        if series := self.series:
            score = [events.Tally(line.player, line.name, line.wins, line.hidden) for line in lines]
            for player, wins, hidden in series.sat_out:
                name = self.naming.name(player, names[player])
                score.append(events.Tally(player, name, wins, hidden))
            result.series = series_of(series.first_to, score)
            result.series_winner = series.winner
        return result


def record_of(room: Room) -> Record:
    race, options, ranked = room.race, room.options, places(room.seats)
    assert race.state == "finished" and race.starts_at is not None
    finishers = [
        Finisher(
            seat.player,
            None if seat.person else seat.name,
            place,
            seat.score.status,
            seat.score.left,
            seat.score.discard_ms,
            seat.wins,
            "made_up" if race.make_up else _unfair(seat, options.max_pace),
            hidden=room.hides(seat),
            spent=seat.score.spent,
            level=seat.bot_level,
            forfeit=seat.forfeit,
            recorded=race.rated and seat.house,
        )
        for place, seat in ranked
    ]
    # An unfair run wins nothing. It can still lose, or it would be a way out of a lost race.
    is_rated = race.rated and len(finishers) > 1 and not race.interrupted
    if is_rated and not any(f.unfair for f in finishers if f.place == 1):
        before = [seat.rating or Rating() for _, seat in ranked]
        after = rate(before, [place for place, _ in ranked])
        for finisher, old, new in zip(finishers, before, after, strict=True):
            finisher.ratings = old, new
    return Record(
        race=race.id,
        started_at=race.starts_at,
        finishers=finishers,
        lifelines=room.lifelines,
        series=_series(room),
        name_key=room.naming.key,
        shown_at=(race.finished_at or 0) + DELAY_MS if options.watching == "delayed" else 0,
        **fields_for(Record, race),
        **fields_for(Record, options, "grade", "lifelines"),
    )


def _series(room: Room) -> Series | None:
    if not room.options.first_to:
        return None
    sat_out = [
        SatOut(place.player, room.kept_wins[place.player], room.hides(place))
        for place in room.waiting_list
        if place.player in room.kept_wins
    ]
    return Series(room.options.first_to, series_winner(room), sat_out)


def _unfair(seat: Seat, max_pace: float) -> Unfair | None:
    if seat.bot:
        return "bot"
    # One average over all that is scored, from the start to the last discard. A network can
    # deliver moves in a bunch, but never early, so the gaps between them prove nothing.
    moves, seconds = seat.score.discard_seq, seat.score.discard_ms / 1000
    return "too_fast" if max_pace and moves >= PACED_MOVES and moves > max_pace * seconds else None
