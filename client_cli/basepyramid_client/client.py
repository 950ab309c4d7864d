"""The client: requests, moves, and coming back after a lost connection."""

import asyncio
import itertools
import random
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Self

from msgspec.structs import replace

from basepyramid_client.address import Address
from basepyramid_client.connection import Connection, refusal_in
from basepyramid_client.request_methods import E, RequestMethods
from basepyramid_client.state import State, Unanswered
from basepyramid_protocol import BoardView, Card, Code, Move, Refusal, codes, events, requests
from basepyramid_protocol.cards import DRAW, RECYCLE
from basepyramid_protocol.fields import MAX_TOKENS_ASKED, VERSION

FIRST_RETRY_S = 0.1
LONGEST_RETRY_S = 3
ANSWER_TIMEOUT_S = 10
SOLVER_TIMEOUT_S = 30
MAX_UNANSWERED_MOVES = 100
SOONEST_RESEND_MS = 500  # after "not now"

# Refusals that say "not now" rather than "no".
_PASSING = (Code.UNAVAILABLE, Code.RATE_LIMITED)
_SITTING = (
    requests.Create,
    requests.Join,
    requests.Daily,
    requests.Practice,
    requests.Ghost,
    requests.Retry,
    requests.NextDeal,
    requests.AcceptChallenge,
    requests.SendBack,
    requests.SendChallenge,
    requests.RaceLater,
)
_WATCHING = (requests.Watch, requests.WatchLeaders)


def _steady_ms() -> float:
    """Reads a clock that nobody can set, and that runs on while the machine sleeps."""
    if sys.platform == "win32":
        return time.monotonic() * 1000
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) * 1000


def _wait_to_resend_s(error: events.Error) -> float:
    return max(error.retry_ms or 0, SOONEST_RESEND_MS) / 1000


class Client(RequestMethods):
    """One player on one server. Use it with `async with`.

    It reconnects by itself, takes its seat back, and resends the moves that were not answered.
    It keeps to the server's rate, and waits and resends when it is told to. Any other refusal
    raises Refusal: a request's from its method, and a move's from `turns` or `result`.
    """

    def __init__(
        self,
        server: str = "localhost",
        *,
        name: str | None = None,
        token: str | None = None,
        bot: bool = False,
        link: str | None = None,
        wait: bool = False,
        recovery: str | None = None,
        device: str | None = None,
        guide: bool = False,
        language: str | None = "en",
        join_code: str | None = None,
        held: Sequence[str] = (),
        read_only: bool = False,
    ) -> None:
        self.address = Address.parse(server)
        self.name = name or ""
        self.token = token
        self.state = State("")
        # The tournament that you follow, and how its running round stands.
        self.tournament: events.Tournament | None = None
        self.field: events.Field | None = None
        self.lan_address: str | None = None
        self.join_code: str | None = None  # of a friends-only server, for invitations
        self.server_version: str | None = None  # None before 0.4.0
        self.server_is_temporary = False  # it stops when the player who started it quits
        # Why the client has stopped for good, if it has.
        self.failure: Refusal | None = None
        # Why your last move was refused, until you make another.
        self.refusal: Refusal | None = None
        # Called with each event once `state` reflects it, and with None when `online` changes.
        self.listeners: list[Callable[[events.Event | None], None]] = []
        self._hello = requests.Hello(
            VERSION, name or None, token, bot, link, codes.new_id(), 0, wait, recovery, device
        )
        self._hello.guide, self._hello.language = guide, language
        self._hello.join_code, self._hello.read_only = join_code, read_only
        self._hello.held = list(held[:MAX_TOKENS_ASKED]) or None
        self._connection: Connection | None = None
        self._runner: asyncio.Task[None] | None = None
        self._ids = itertools.count(1)
        # A request stays here until its answer comes, even if its caller has given up: the answer
        # still changes where this client is.
        self._asked: dict[int, tuple[requests.Request, asyncio.Future[events.Event]]] = {}
        self._joined = False  # to play, as opposed to watching, which a seated player may also do
        self._waits = wait  # in this room: having no seat, it waits for one
        self._plays_rounds = False  # of that tournament, if it is an entrant
        self._resuming = False  # from a lost connection until the board is known again
        self._resume_id = self._follow_id = 0
        self._changed = asyncio.Event()
        self._clock_ahead_ms = 0.0
        self._undoing = asyncio.Lock()
        self._resend_timer: asyncio.TimerHandle | None = None  # no move is sent until it fires

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def connect(self) -> None:
        """Raises Unreachable if no server answers. Only later losses are retried."""
        connection = await self._open()
        self.state = State(connection.welcome.player)
        self._runner = asyncio.create_task(self._run(connection))

    async def close(self) -> None:
        """Disconnect. A seat stays yours: `leave` gives it up."""
        connection = self._connection
        if self._runner:
            self._runner.cancel()
            await asyncio.wait([self._runner])
        self._fail(Refusal(Code.UNAVAILABLE, "The client has been closed."))
        if connection:
            await connection.close()

    @property
    def online(self) -> bool:
        return self._connection is not None

    @property
    def stalled_s(self) -> float:
        """How long your oldest unanswered move has waited, or 0 if there is none."""
        unanswered = self.state._unanswered
        return time.monotonic() - unanswered[0].made_at if unanswered else 0

    def link_to(self, path: str, server: str | None = None) -> str:
        """Gives a page's link, at the address that others know. An invitation has any join code."""
        known = server or self.lan_address
        return (Address.parse(known) if known else self.address).link(path, self.join_code)

    def now_ms(self) -> int:
        """The server's clock."""
        return round(_steady_ms() + self._clock_ahead_ms)

    def play(self, move: Move) -> None:
        """Send a move without waiting for its answer. `state.board` shows it at once."""
        board, unanswered = self.state.board, self.state._unanswered
        if board is None or not self.state.racing:
            raise Refusal(Code.NOT_PLAYING, "You are not in a running race.")
        if self.state.rewinding:
            raise Refusal(Code.NOT_PLAYING, "You are stuck. A lifeline is taking you back.")
        if len(unanswered) >= MAX_UNANSWERED_MOVES:
            raise Refusal(Code.RATE_LIMITED, "Too many moves are waiting for the server.")
        sent = Unanswered(next(self._ids), board.seq + 1, move, time.monotonic())
        self._send_move(sent)
        unanswered.append(sent)
        self.refusal = None

    def pair(self, first: Card, second: Card) -> None:
        self.play(Move("pair", (first, second)))

    def draw(self) -> None:
        self.play(DRAW)

    def recycle(self) -> None:
        self.play(RECYCLE)

    async def undo(self) -> None:
        """Take back your last move, where the room has `can_undo`."""
        async with self._undoing:  # each needs the `seq` that the one before it leaves
            await self.wait_for(lambda: not self.state._unanswered)
            seq = board.seq + 1 if (board := self.state.board) else 1
            await self._ask(requests.Undo(seq, self._room().race), events.Board)

    async def turns(self) -> AsyncIterator[BoardView]:
        """Your board, each time all your moves are answered, from the start until you finish.

        While you wait for a seat, so does this. It raises Refusal if a move is refused, or if you
        have no seat and are not waiting for one.
        """

        def settled() -> bool:
            self._room()
            if (me := self.state.me) is None:
                raise Refusal(Code.NOT_PLAYING, "You have no seat in this room.")
            is_waiting = self.state._unanswered or self.state.rewinding
            return me.status != "playing" or (self.state.racing and not is_waiting)

        await self.wait_for(lambda: self.state.waiter is None)
        race = self._room().race
        while True:
            await self.wait_for(lambda: self._room().race != race or settled())
            if self._room().race != race or not self.state.racing:
                return
            self._raise_refused_move()
            yield self.state.boards[self.state.player]
            await asyncio.sleep(0)  # in case the caller made no move

    def _raise_refused_move(self) -> None:
        if refusal := self.state._refused:
            self.state._refused = self.refusal = None
            raise refusal

    async def rounds(self) -> AsyncIterator[int]:
        """The number of each round that you are dealt, in the tournament that you have joined.

        Play each with `turns`. It ends when the tournament has no more for you.
        """
        played: set[int] = set()
        asked_on: events.Tournament | None = None

        def new_round() -> int | None:
            room, me = self.state.room, self.state.me
            is_mine = room and room.tournament and me and me.status == "playing"
            return room.round if room and is_mine and room.round not in played else None

        def is_over() -> bool:
            tournament = self.tournament
            return not tournament or not tournament.entered or tournament.stage == "finished"

        def may_ask() -> bool:
            if (tournament := self.tournament) is None or tournament.stage != "running":
                return False
            # A round that began while you were away can be asked for, once for each such news.
            is_missing_one = tournament.turn == "open" and tournament is not asked_on
            return tournament.pace == "own" or is_missing_one

        while True:
            await self.wait_for(lambda: new_round() or is_over() or may_ask())
            if number := new_round():
                played.add(number)
                yield number
            elif is_over():
                return
            else:
                asked_on = self.tournament
                if not await self._ask_for_next_deal():
                    return

    async def _ask_for_next_deal(self) -> bool:
        """Gives False if there will be none."""
        tournament = self.tournament
        assert tournament
        try:
            await self.next_deal(tournament.tournament)
        except Refusal as refusal:
            if refusal.code in (Code.ALREADY_PLAYED, Code.WRONG_STATE):
                return tournament.pace == "together"
            if refusal.code not in _PASSING and tournament.pace == "own":
                raise
            await asyncio.sleep(0.5)
        return True

    async def result(self) -> events.Result:
        """Wait for the race to finish. It raises Refusal if your last move is refused."""
        await self.wait_for(
            lambda: self._room() and (self.state.result or (self.refusal and self.state._refused))
        )
        self._raise_refused_move()
        assert self.state.result
        return self.state.result

    async def wait_for(self, done: Callable[[], object]) -> None:
        """Wait until `done()` is true. It is asked again after every event."""
        while not done():
            if self.failure:
                raise self.failure
            await self._changed.wait()

    def _room(self) -> events.Room:
        if self.state.room is None:
            raise Refusal(Code.NOT_IN_ROOM, "You are not in a room.")
        return self.state.room

    async def _ask(self, request: requests.Request, answer_kind: type[E]) -> E:
        solving = isinstance(
            request,
            requests.Review
            | requests.Hint
            | requests.Outlooks
            | requests.Trap
            | requests.RoundTrap
            | requests.Show,
        )
        now = asyncio.get_running_loop().time
        give_up_at = now() + (SOLVER_TIMEOUT_S if solving else ANSWER_TIMEOUT_S)
        while isinstance(answer := await self._ask_once(request, give_up_at), events.Error):
            if answer.retry_ms is None or now() + answer.retry_ms / 1000 + 1 > give_up_at:
                raise refusal_in(answer)
            await asyncio.sleep(_wait_to_resend_s(answer))
        if not isinstance(answer, answer_kind):
            raise Refusal(Code.BAD_MESSAGE, "The server's answer made no sense.")
        return answer

    async def _ask_once(self, request: requests.Request, give_up_at: float) -> events.Event:
        request.id = request_id = next(self._ids)
        try:
            async with asyncio.timeout_at(give_up_at):
                await self.wait_for(lambda: self._connection and not self._resuming)
                assert self._connection
                future: asyncio.Future[events.Event] = asyncio.Future()
                self._asked[request_id] = request, future
                self._connection.send(request)
                return await future
        except TimeoutError:
            raise Refusal(Code.UNAVAILABLE, "The server is not answering.") from None

    def _resend_moves(self) -> None:
        """Sends the unanswered moves again, under new ids so that old errors do not count."""
        self._resend_timer, state = None, self.state
        state._unanswered = [sent._replace(id=next(self._ids)) for sent in state._unanswered]
        for sent in state._unanswered:
            self._send_move(sent)

    def _send_move(self, sent: Unanswered) -> None:
        cards = list(sent.move.cards) or None
        request = requests.Move(sent.seq, sent.move.action, cards, self._room().race, id=sent.id)
        if self._connection and not (self._resuming or self._resend_timer):
            self._connection.send(request)

    async def _open(self) -> Connection:
        self._hello.attempt += 1
        self._connection = connection = await Connection.open(self.address, self._hello)
        self.name, self.token = connection.welcome.name, connection.welcome.token or None
        # With no name from now on, or it would undo a change made on another device.
        self._hello = replace(self._hello, name=None, token=self.token, link=None, recovery=None)
        self.lan_address = connection.welcome.public_url or connection.welcome.lan_address
        self.server_version = connection.welcome.version
        self.server_is_temporary = connection.welcome.temporary
        self.join_code = connection.welcome.join_code
        self._clock_ahead_ms = connection.welcome.now_ms - _steady_ms()
        return connection

    async def _run(self, connection: Connection) -> None:
        delay = FIRST_RETRY_S
        while True:
            async for event in connection.events():
                if isinstance(event, events.Error) and event.id in (
                    self._resume_id,
                    self._follow_id,
                ):
                    if event.code in _PASSING:
                        await connection.close()
                        break
                    if event.id == self._follow_id:
                        self.tournament = None
                    else:
                        event = self._cannot_return(event)
                if not isinstance(event, events.Error):
                    delay = FIRST_RETRY_S
                self._hear(event)
            self._go_offline()
            while not (self._connection or self.failure):
                await asyncio.sleep(delay * random.uniform(0.5, 1))
                delay = min(delay * 2, LONGEST_RETRY_S)
                try:
                    connection = await self._open()
                except Refusal as refusal:
                    if refusal.code not in _PASSING:
                        self._fail(refusal)
            if self.failure:
                return
            self._resume_id = next(self._ids)
            if self.state.queue:
                connection.send(requests.Quick(self.state.queue.apart, id=self._resume_id))
            elif room := self.state.room:
                connection.send(
                    requests.Join(room.room, look=self._waits, id=self._resume_id)
                    if self._joined
                    else requests.Watch(room.room, id=self._resume_id)
                )
            if tournament := self.tournament:
                self._follow_id = next(self._ids)
                plays = self._plays_rounds and tournament.entry != "left"
                connection.send(
                    requests.FollowTournament(tournament.tournament, plays, id=self._follow_id)
                )
            self._tell(None)

    def _cannot_return(self, error: events.Error) -> events.LeftRoom:
        reason = "unseated"
        if error.code == Code.NO_SUCH_ROOM:
            reason = "closed"
        elif error.code == Code.LOCKED and self._joined and self._waits:  # no lock stops a `look`
            reason = "kicked"
        return events.LeftRoom(
            self.state.room.room if self.state.room else "", reason, error.message
        )

    def _hear(self, event: events.Event) -> None:
        state = self.state
        request, future = self._asked.pop(event.id if type(event.id) is int else 0, (None, None))
        if isinstance(event, events.LeftRoom):
            self.state, self._resuming, self._joined = State(state.player), False, False
        elif isinstance(event, events.Room):
            self._hear_room(event, request)
        elif isinstance(event, events.Error):
            self._hear_error(event)
        elif isinstance(event, events.Tournament):
            self._hear_tournament(event, request)
        elif isinstance(event, events.Field):
            self.field = event
        elif isinstance(event, events.Profile) and event.player == state.player:
            self.name = event.name
        else:
            state._apply(event)
            if isinstance(event, events.Board) and event.player == state.player:
                self._hear_own_board(event)
        if future and not future.done():
            future.set_result(event)
        if isinstance(event, events.Forgotten):
            self.token = None
            self._fail(Refusal(Code.BAD_TOKEN, "Your data on this server has been deleted."))
        self._tell(event)

    def _hear_tournament(self, news: events.Tournament, request: requests.Request | None) -> None:
        before = self.tournament
        is_followed = before is not None and before.watch_code == news.watch_code
        if isinstance(
            request, requests.CreateTournament | requests.JoinTournament | requests.FollowTournament
        ):
            self._plays_rounds = getattr(
                request, "play", isinstance(request, requests.JoinTournament)
            )
        elif not is_followed:
            return
        self.tournament = None if isinstance(request, requests.LeaveTournament) else news
        if not (is_followed and before and before.round == news.round):
            self.field = None

    def _hear_room(self, room: events.Room, request: requests.Request | None) -> None:
        before = self.state
        is_dealt = (
            room.tournament
            and room.id is None
            and not (before.room and before.room.race == room.race)
        )
        if isinstance(request, _SITTING + _WATCHING) or before.queue or is_dealt:
            self.state = State(before.player)
            if isinstance(request, _WATCHING):
                # A finished player who asks to watch their own race keeps their seat.
                is_same = before.room is not None and before.room.race == room.race
                has_seat = any(line.player == before.player for line in room.players)
                self._joined = self._joined and is_same and has_seat
            else:
                waits = isinstance(request, requests.Join) and (request.wait or request.look)
                self._joined, self._waits = True, waits or self._hello.wait
        elif room.id == self._resume_id:
            before.presence = events.Presence(0, [])
        elif isinstance(request, requests.Configure) and request.play is True:
            self._joined = True
        self.state._apply(room)
        has_seat = self._joined and self.state.me is not None
        self._waits = self._waits or room.open  # which keeps a place for all who take part
        self._joined = has_seat or (self._joined and self._waits)
        self._resuming = self._resuming and has_seat and room.state == "racing"

    def _hear_error(self, error: events.Error) -> None:
        if error.code in (Code.REPLACED, Code.BANNED, Code.BAD_TOKEN):
            self._fail(refusal_in(error))
        # The moves sent behind a refused one are refused too. By then they have been dropped or
        # are to be resent, and their errors must not take down the moves made since.
        elif any(sent.id == error.id for sent in self.state._unanswered) and not self._resend_timer:
            if error.code in _PASSING:
                loop = asyncio.get_running_loop()
                self._resend_timer = loop.call_later(_wait_to_resend_s(error), self._resend_moves)
            else:
                self.state._unanswered = []
                self.state._refused = self.refusal = refusal_in(error)

    def _hear_own_board(self, board: events.Board) -> None:
        above = [sent for sent in self.state._unanswered if sent.seq > board.seq]
        self.state._unanswered = above if above and above[0].seq == board.seq + 1 else []
        was_resuming, self._resuming = self._resuming, False
        if was_resuming and not self._resend_timer:
            self._resend_moves()

    def _go_offline(self) -> None:
        self._connection, self._resuming = None, self.state.room is not None
        lost = self.failure or Refusal(Code.UNAVAILABLE, "The connection was lost. Try again.")
        for _, future in self._asked.values():
            with suppress(asyncio.InvalidStateError):
                future.set_result(events.Error(lost.code, lost.message))
        self._asked.clear()
        self._tell(None)

    def _fail(self, failure: Refusal) -> None:
        self.failure = self.failure or failure
        self._go_offline()

    def _tell(self, event: events.Event | None) -> None:
        self._changed.set()
        self._changed.clear()
        for listener in self.listeners:
            # Through the loop, so that a listener's fault is reported and the connection lives on.
            asyncio.get_running_loop().call_soon(listener, event)
