"""Gives the client a method for each request. docs/messages.md describes them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec import UNSET

from basepyramid_protocol import events, requests
from basepyramid_protocol.fields import MAX_TOKENS_ASKED

E = TypeVar("E", bound=events.Event)
P = ParamSpec("P")
T = TypeVar("T")


def _part_method(
    request: Callable[P, requests.Request], answer: type[E], part: Callable[[E], T]
) -> Callable[Concatenate["RequestMethods", P], Coroutine[Any, Any, T]]:
    """Gives a method whose arguments are a request's fields, and which gives part of its answer."""

    async def ask(client: "RequestMethods", /, *fields: P.args, **named: P.kwargs) -> T:
        return part(await client._ask(request(*fields, **named), answer))

    ask.__doc__ = request.__doc__
    return ask


def _method(
    request: Callable[P, requests.Request], answer: type[E]
) -> Callable[Concatenate["RequestMethods", P], Coroutine[Any, Any, E]]:
    return _part_method(request, answer, lambda whole: whole)


class RequestMethods(ABC):
    configure = _method(requests.Configure, events.Room)
    hold = _method(requests.Hold, events.Room)
    ready = _method(requests.Ready, events.Room)
    pause = _method(requests.Pause, events.Room)
    resign = _method(requests.Resign, events.Room)
    rematch = _method(requests.Rematch, events.Room)
    start = _method(requests.Start, events.Room)
    kick = _method(requests.Kick, events.Room)
    hide_name = _method(requests.HideName, events.Room)
    add_bot = _method(requests.AddBot, events.Room)
    lock = _method(requests.Lock, events.Room)
    hand_over = _method(requests.HandOver, events.Room)
    happening = _method(requests.Happening, events.Happening)
    quick = _method(requests.Quick, events.Queue)
    create_challenge = _method(requests.CreateChallenge, events.Challenge)
    challenge = _method(requests.Challenge, events.Challenge)
    accept_challenge = _method(requests.AcceptChallenge, events.Room)
    challenges = _method(requests.Challenges, events.Challenges)
    send_back = _method(requests.SendBack, events.Room)
    send_challenge = _method(requests.SendChallenge, events.Room)
    decline_challenge = _method(requests.DeclineChallenge, events.Challenge)
    mute = _method(requests.Mute, events.Pong)
    inbox = _part_method(requests.Inbox, events.Inbox, lambda answer: answer.items)
    subscribe_push = _method(requests.SubscribePush, events.Subscribed)
    unsubscribe_push = _method(requests.UnsubscribePush, events.Subscribed)
    remind = _method(requests.Remind, events.Subscribed)
    race_later = _method(requests.RaceLater, events.Room)
    cancel = _method(requests.Cancel, events.Queue)
    daily = _method(requests.Daily, events.Room)
    day = _method(requests.Day, events.Day)
    recap = _method(requests.Recap, events.Recap)
    trap = _method(requests.Trap, events.Trap)
    round_trap = _method(requests.RoundTrap, events.Trap)
    show = _method(requests.Show, events.Show)
    practice = _method(requests.Practice, events.Room)
    ghost = _method(requests.Ghost, events.Room)
    leaderboard = _method(requests.Leaderboard, events.Leaderboard)
    ladder = _method(requests.Ladder, events.Ladder)
    replay = _method(requests.Replay, events.Replay)
    review = _method(requests.Review, events.Review)
    history = _method(requests.History, events.History)
    retry = _method(requests.Retry, events.Room)
    hint = _method(requests.Hint, events.Hint)
    puzzle = _method(requests.Puzzle, events.Puzzle)
    solve_puzzle = _method(requests.SolvePuzzle, events.PuzzleResult)
    rush = _method(requests.Rush, events.Puzzle)
    puzzles = _method(requests.Puzzles, events.Puzzles)
    profile = _method(requests.Profile, events.Profile)
    rename = _method(requests.Rename, events.Profile)
    link = _method(requests.Link, events.Link)
    account = _method(requests.Account, events.Account)
    sign_out = _method(requests.SignOut, events.Account)
    export = _method(requests.Export, events.Export)
    about = _method(requests.About, events.About)
    invitation = _method(requests.Invitation, events.Invitation)
    feed = _method(requests.Feed, events.Feed)
    results = _part_method(requests.Results, events.Results, lambda answer: answer.results)
    rooms = _part_method(requests.Rooms, events.Rooms, lambda answer: answer.rooms)
    pacers = _part_method(requests.Pacers, events.Pacers, lambda answer: answer.pacers)
    outlooks = _part_method(requests.Outlooks, events.Outlooks, lambda answer: answer.outlooks)
    clubs = _part_method(requests.Clubs, events.Clubs, lambda answer: answer.clubs)
    create_club = _part_method(requests.CreateClub, events.Clubs, lambda answer: answer.clubs)
    join_club = _part_method(requests.JoinClub, events.Clubs, lambda answer: answer.clubs)
    leave_club = _part_method(requests.LeaveClub, events.Clubs, lambda answer: answer.clubs)
    remove_member = _part_method(requests.RemoveMember, events.Clubs, lambda answer: answer.clubs)
    tournaments = _part_method(
        requests.Tournaments, events.Tournaments, lambda answer: answer.tournaments
    )
    recovery = _part_method(requests.Recovery, events.Recovery, lambda answer: answer.code)
    create_tournament = _method(requests.CreateTournament, events.Tournament)

    @abstractmethod
    async def _ask(self, request: requests.Request, answer_kind: type[E]) -> E: ...

    async def create(self, *, seats: int | None = None, **options: Any) -> events.Room:
        """Makes a room, with any options of `create`. It has 2 `seats`, or up to 16 if `open`."""
        asked = requests.Create(seats=UNSET if seats is None else seats, **options)
        return await self._ask(asked, events.Room)

    async def join(self, code: str, *, wait: bool = False, look: bool = False) -> events.Room:
        return await self._ask(requests.Join(code, wait, look), events.Room)

    async def watch(self, code: str) -> events.Room:
        return await self._ask(requests.Watch(code), events.Room)

    async def seat(self, code: str, race: str | None = None) -> events.Seat:
        """Asks what has become of your seat in a room, without entering it."""
        return await self._ask(requests.Seat(code, race), events.Seat)

    async def result_seen(self, race: str) -> None:
        await self._ask(requests.ResultSeen(race), events.Pong)

    async def leave(self) -> None:
        await self._ask(requests.Leave(), events.LeftRoom)

    async def recognise(self, tokens: Sequence[str]) -> list[events.Holder]:
        """Says whose these tokens are, and leaves out those that the server would refuse."""
        holders = []
        for start in range(0, len(tokens), MAX_TOKENS_ASKED):
            asked = requests.Recognise(list(tokens[start : start + MAX_TOKENS_ASKED]))
            holders += (await self._ask(asked, events.Recognised)).holders
        return holders

    async def report(self, player: str) -> None:
        await self._ask(requests.Report(player), events.Reported)

    async def report_club(self, club: str) -> None:
        await self._ask(requests.Report(club=club), events.Reported)

    async def forget(self) -> None:
        """Delete this player for good. The client then stops."""
        await self._ask(requests.Forget(), events.Forgotten)

    async def join_tournament(self, code: str) -> events.Tournament:
        """Enters it, or comes back to it. `rounds` then gives each round that you are dealt."""
        return await self._ask(requests.JoinTournament(code), events.Tournament)

    async def follow_tournament(self, code: str, *, play: bool = False) -> events.Tournament:
        return await self._ask(requests.FollowTournament(code, play), events.Tournament)

    async def leave_tournament(self, code: str) -> events.Tournament:
        return await self._ask(requests.LeaveTournament(code), events.Tournament)

    async def start_tournament(self, code: str) -> events.Tournament:
        return await self._ask(requests.StartTournament(code), events.Tournament)

    async def manage_tournament(
        self,
        code: str,
        action: requests.OrganiserAction,
        player: str | None = None,
        round: int | None = None,
    ) -> events.Tournament:
        return await self._ask(
            requests.ManageTournament(code, action, player, round), events.Tournament
        )

    async def next_deal(self, code: str) -> events.Room:
        return await self._ask(requests.NextDeal(code), events.Room)

    async def watch_leaders(self, code: str, *, project: bool = False) -> events.Room:
        return await self._ask(requests.WatchLeaders(code, project), events.Room)

    async def standings(self, code: str, *, offset: int = 0, limit: int = 50) -> events.Standings:
        return await self._ask(requests.Standings(code, offset, limit), events.Standings)
