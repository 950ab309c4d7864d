"""Gives the client a method for each request. docs/messages.md describes them all."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import UNSET

from basepyramid_protocol import events, requests
from basepyramid_protocol.fields import MAX_TOKENS_ASKED, Level, Period

E = TypeVar("E", bound=events.Event)


class RequestMethods(ABC):
    @abstractmethod
    async def _ask(self, request: requests.Request, answer_kind: type[E]) -> E: ...

    async def create(self, *, seats: int | None = None, **options: Any) -> events.Room:
        """Makes a room, with any options of `create`. It has 2 `seats`, or up to 16 if `open`."""
        asked = requests.Create(seats=UNSET if seats is None else seats, **options)
        return await self._ask(asked, events.Room)

    async def configure(self, **options: Any) -> events.Room:
        """Changes any of `create`'s options between races. Every person becomes unready."""
        return await self._ask(requests.Configure(**options), events.Room)

    async def hold(self, hold: bool = True) -> events.Room:
        """Keeps the next race from starting until you `configure`, or lets it start again."""
        return await self._ask(requests.Hold(hold), events.Room)

    async def join(self, code: str, *, wait: bool = False, look: bool = False) -> events.Room:
        return await self._ask(requests.Join(code, wait, look), events.Room)

    async def watch(self, code: str) -> events.Room:
        return await self._ask(requests.Watch(code), events.Room)

    async def ready(self, ready: bool = True) -> events.Room:
        return await self._ask(requests.Ready(ready), events.Room)

    async def resign(self) -> events.Room:
        return await self._ask(requests.Resign(), events.Room)

    async def rematch(self, ready: bool = True) -> events.Room:
        return await self._ask(requests.Rematch(ready), events.Room)

    async def seat(self, code: str, race: str | None = None) -> events.Seat:
        """Asks what has become of your seat in a room, without entering it."""
        return await self._ask(requests.Seat(code, race), events.Seat)

    async def results(self) -> list[events.Unseen]:
        """The oldest results that no device has called `result_seen` for, since the first call."""
        return (await self._ask(requests.Results(), events.Results)).results

    async def result_seen(self, race: str) -> None:
        await self._ask(requests.ResultSeen(race), events.Pong)

    async def start(self) -> events.Room:
        return await self._ask(requests.Start(), events.Room)

    async def kick(self, player: str) -> events.Room:
        return await self._ask(requests.Kick(player), events.Room)

    async def hide_name(self, player: str, hidden: bool = True) -> events.Room:
        return await self._ask(requests.HideName(player, hidden), events.Room)

    async def add_bot(self, level: Level = "steady") -> events.Room:
        return await self._ask(requests.AddBot(level), events.Room)

    async def lock(self, locked: bool = True) -> events.Room:
        return await self._ask(requests.Lock(locked), events.Room)

    async def hand_over(self, player: str) -> events.Room:
        return await self._ask(requests.HandOver(player), events.Room)

    async def leave(self) -> None:
        await self._ask(requests.Leave(), events.LeftRoom)

    async def rooms(self) -> list[events.Listing]:
        return (await self._ask(requests.Rooms(), events.Rooms)).rooms

    async def happening(self, follow: bool = False) -> events.Happening:
        """Who is here, today's leaders and the next tournaments."""
        return await self._ask(requests.Happening(follow), events.Happening)

    async def pacers(self) -> list[events.Pacer]:
        """Earlier runs of the daily or the challenge that you are playing, as times and counts."""
        return (await self._ask(requests.Pacers(), events.Pacers)).pacers

    async def quick(self, *, apart: bool = False) -> events.Queue:
        """Start looking for a rival. `state.room` is set when one is found.

        With `apart`, finding nobody in 5 s gives a recorded run to race, or a deal to set one on.
        """
        return await self._ask(requests.Quick(apart), events.Queue)

    async def create_challenge(self, race: str) -> events.Challenge:
        """Make a challenge of your run in a finished race. Its page is `c/CODE`."""
        return await self._ask(requests.CreateChallenge(race), events.Challenge)

    async def challenge(self, challenge: str) -> events.Challenge:
        """How a challenge stands, by its code or link. It starts nothing."""
        return await self._ask(requests.Challenge(challenge), events.Challenge)

    async def accept_challenge(self, challenge: str) -> events.Room:
        """Start your one attempt at a challenge, or resume it."""
        return await self._ask(requests.AcceptChallenge(challenge), events.Room)

    async def challenges(self) -> events.Challenges:
        return await self._ask(requests.Challenges(), events.Challenges)

    async def send_back(self, challenge: str, player: str | None = None) -> events.Room:
        """Answer a challenge that you have raced with a new one, and start your run of it."""
        return await self._ask(requests.SendBack(challenge, player), events.Room)

    async def race_later(self) -> events.Room:
        """Turn the room that you host alone into a challenge, and start your run of it."""
        return await self._ask(requests.RaceLater(), events.Room)

    async def cancel(self) -> events.Queue:
        return await self._ask(requests.Cancel(), events.Queue)

    async def daily(self, *, make_up: bool = False) -> events.Room:
        """Starts or resumes today's one ranked attempt, or one for a yesterday that you missed."""
        return await self._ask(requests.Daily(make_up), events.Room)

    async def day(self, day: str | None = None) -> events.Day:
        return await self._ask(requests.Day(day), events.Day)

    async def recap(self, day: str | None = None, *, club: str | None = None) -> events.Recap:
        return await self._ask(requests.Recap(day, club), events.Recap)

    async def trap(self, day: str | None = None) -> events.Trap:
        return await self._ask(requests.Trap(day), events.Trap)

    async def practice(self, day: str | None = None) -> events.Room:
        return await self._ask(requests.Practice(day), events.Room)

    async def ghost(
        self, *, day: str | None = None, race: str | None = None, player: str | None = None
    ) -> events.Room:
        return await self._ask(requests.Ghost(day, race, player), events.Room)

    async def leaderboard(
        self,
        day: str | None = None,
        *,
        offset: int = 0,
        limit: int = 50,
        period: Period = "day",
        club: str | None = None,
    ) -> events.Leaderboard:
        asked = requests.Leaderboard(day, offset, limit, period, club)
        return await self._ask(asked, events.Leaderboard)

    async def ladder(self, *, offset: int = 0, limit: int = 50) -> events.Ladder:
        return await self._ask(requests.Ladder(offset, limit), events.Ladder)

    async def replay(self, *, race: str | None = None, room: str | None = None) -> events.Replay:
        return await self._ask(requests.Replay(race, room), events.Replay)

    async def review(self, race: str, player: str | None = None) -> events.Review:
        return await self._ask(requests.Review(race, player), events.Review)

    async def outlooks(self, race: str) -> list[events.Outlook]:
        return (await self._ask(requests.Outlooks(race), events.Outlooks)).outlooks

    async def history(self) -> events.History:
        return await self._ask(requests.History(), events.History)

    async def retry(self, race: str, seq: int = 0, player: str | None = None) -> events.Room:
        return await self._ask(requests.Retry(race, seq, player), events.Room)

    async def hint(self) -> events.Hint:
        return await self._ask(requests.Hint(), events.Hint)

    async def profile(self, player: str | None = None) -> events.Profile:
        return await self._ask(requests.Profile(player), events.Profile)

    async def rename(self, name: str) -> events.Profile:
        return await self._ask(requests.Rename(name), events.Profile)

    async def link(self) -> events.Link:
        """A code that another device can give to `Client(link=...)`."""
        return await self._ask(requests.Link(), events.Link)

    async def recovery(self) -> str:
        """A lasting code for `Client(recovery=...)`. It ends any earlier one."""
        return (await self._ask(requests.Recovery(), events.Recovery)).code

    async def account(self) -> events.Account:
        return await self._ask(requests.Account(), events.Account)

    async def sign_out(self, device: str) -> events.Account:
        return await self._ask(requests.SignOut(device), events.Account)

    async def recognise(self, tokens: Sequence[str]) -> list[events.Holder]:
        """Says whose these tokens are, and leaves out those that the server would refuse."""
        holders = []
        for start in range(0, len(tokens), MAX_TOKENS_ASKED):
            asked = requests.Recognise(list(tokens[start : start + MAX_TOKENS_ASKED]))
            holders += (await self._ask(asked, events.Recognised)).holders
        return holders

    async def export(self) -> events.Export:
        return await self._ask(requests.Export(), events.Export)

    async def report(self, player: str) -> None:
        await self._ask(requests.Report(player), events.Reported)

    async def report_club(self, club: str) -> None:
        await self._ask(requests.Report(club=club), events.Reported)

    async def about(self) -> events.About:
        return await self._ask(requests.About(), events.About)

    async def invitation(self, invitation: str) -> events.Invitation:
        return await self._ask(requests.Invitation(invitation), events.Invitation)

    async def forget(self) -> None:
        """Delete this player for good. The client then stops."""
        await self._ask(requests.Forget(), events.Forgotten)

    async def clubs(self, *, acknowledge: str | None = None) -> list[events.Club]:
        return (await self._ask(requests.Clubs(acknowledge), events.Clubs)).clubs

    async def create_club(self, name: str) -> list[events.Club]:
        return (await self._ask(requests.CreateClub(name), events.Clubs)).clubs

    async def join_club(self, invitation: str) -> list[events.Club]:
        return (await self._ask(requests.JoinClub(invitation), events.Clubs)).clubs

    async def leave_club(self, club: str) -> list[events.Club]:
        return (await self._ask(requests.LeaveClub(club), events.Clubs)).clubs

    async def remove_member(self, club: str, player: str) -> list[events.Club]:
        return (await self._ask(requests.RemoveMember(club, player), events.Clubs)).clubs

    async def create_tournament(self, name: str, **options: Any) -> events.Tournament:
        return await self._ask(requests.CreateTournament(name, **options), events.Tournament)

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

    async def tournaments(self) -> list[events.Tournament]:
        return (await self._ask(requests.Tournaments(), events.Tournaments)).tournaments

    async def feed(self, after: int | None = None, limit: int = 20) -> events.Feed:
        return await self._ask(requests.Feed(after, limit), events.Feed)
