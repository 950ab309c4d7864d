"""What a client knows of the room that it is in. No I/O."""

from typing import NamedTuple

from basepyramid_protocol import BoardView, Move, Refusal, events
from basepyramid_protocol.prediction import KnownBoard
from basepyramid_protocol.variants import VARIANTS


class Unanswered(NamedTuple):
    id: int
    seq: int
    move: Move
    made_at: float  # by `time.monotonic`


class State:
    def __init__(self, player: str) -> None:
        self.player = player
        # Its players' `left` and `status` are kept current.
        self.room: events.Room | None = None
        self.presence = events.Presence(0, [])
        # By player id: yours, and those that you are shown.
        self.boards: dict[str, BoardView] = {}
        # The room's last result. It stays through a rematch's lobby.
        self.result: events.Result | None = None
        # When you will time out for not moving, once the server has warned you.
        self.idle_until_ms: int | None = None
        # Set while you are looking for a quick match.
        self.queue: events.Queue | None = None
        # By player id, while you watch: the solver's verdict on their board, and its last move.
        self.outlooks: dict[str, events.Outlook] = {}
        self.last_moves: dict[str, events.Diff] = {}
        # The move that a lifeline has just taken back on your board, until you make another.
        self.mistake: events.PlainMove | None = None
        # A sentence: why your board is stuck while it is `rewinding`, and then why `mistake` lost.
        self.lesson: str | None = None
        self.is_undecided = False  # the solver could not tell which move a lifeline should undo
        self.rewound_at = 0  # the `seq` at which your board last went back
        self._discard_ms: dict[str, float] = {}
        self._unanswered: list[Unanswered] = []
        self._refused: Refusal | None = None  # a move of this race, until the caller is told
        self._known: KnownBoard | None = None  # your board, as far as the server has answered

    @property
    def me(self) -> events.Player | None:
        """Your line in the room, if you have a seat."""
        return self._line_of(self.player)

    @property
    def waiter(self) -> events.Waiter | None:
        """Your entry on the room's waiting list, if you are waiting for a seat."""
        waiters = self.room.waiters if self.room else ()
        return next((waiter for waiter in waiters if waiter.player == self.player), None)

    @property
    def racing(self) -> bool:
        """Whether your board is live. You can move, unless it is `rewinding`."""
        me = self.me
        running = self.room is not None and self.room.state == "racing"
        return running and me is not None and me.status == "playing" and self.player in self.boards

    @property
    def rewinding(self) -> bool:
        """Whether you are stuck, and waiting for a lifeline to take your board back."""
        return self.racing and self.boards[self.player].rewinding

    @property
    def board(self) -> BoardView | None:
        """Your board as it should be once your unanswered moves are accepted."""
        return known.view if (known := self.known_board) else None

    @property
    def known_board(self) -> KnownBoard | None:
        """The same board, with the buried cards that it has shown before."""
        known = self._known
        for sent in self._unanswered:
            known = known and known.predict(sent.move)
        return known

    @property
    def unanswered(self) -> int:
        """How many of your moves the server has yet to answer."""
        return len(self._unanswered)

    def ranked(self) -> list[events.Player]:
        """The room's players as they would be placed now. Ask for `history` if you came late."""
        players = self.room.players if self.room else []
        return sorted(players, key=lambda one: (one.left, self._discard_ms.get(one.player, 0)))

    def _line_of(self, player: str) -> events.Player | None:
        players = self.room.players if self.room else []
        return next((line for line in players if line.player == player), None)

    def _apply(self, event: events.Event) -> None:
        match event:
            case events.Room():
                if self.room is None or self.room.race != event.race:
                    self.boards, self._unanswered, self._known = {}, [], None
                    self.outlooks, self.last_moves, self._discard_ms = {}, {}, {}
                    self.mistake, self.rewound_at = None, 0
                    self.lesson, self.is_undecided = None, False
                if event.state in ("countdown", "racing"):
                    self.result = None
                self.room = event
                lines = {line.player: line for line in event.players}
                for old in self.result.standings if self.result else ():
                    if new := lines.get(old.player):
                        old.name, old.hidden, old.twin = new.name, new.hidden, new.twin
            case events.Renamed() if self.result:
                event.apply_to(self.result.standings)
                event.apply_to(self.result.series.score if self.result.series else ())
            case events.Board():
                self.boards[event.player] = BoardView.of(event)
                self.last_moves.pop(event.player, None)
                if event.player == self.player and self.room:
                    self.mistake, self.is_undecided = event.mistake, event.undecided
                    self.lesson = event.why_stuck or event.reason
                    if event.rewound_to is not None:
                        self.idle_until_ms, self.rewound_at = None, event.seq
                        if any(sent.seq <= event.seq for sent in self._unanswered):
                            self._unanswered = []  # they were for the board that has gone
                    game = VARIANTS.get(self.room.variant)  # a newer server may have more
                    open_stock = game.open_stock if game else event.stock.top is not None
                    self._known = KnownBoard.of(event, open_stock)
            case events.Diff() if event.player in self.boards:
                self.boards[event.player] = self.boards[event.player].apply(event)
                self.last_moves[event.player] = event
                if event.player == self.player:
                    self.idle_until_ms, self._known = None, self._known and self._known.apply(event)
                    self._unanswered = [sent for sent in self._unanswered if sent.seq > event.seq]
                    self.mistake, self.lesson, self.is_undecided = None, event.why_stuck, False
                # Only a finished player gets boards that are behind the scores.
                is_late = self.room and self.room.watching == "delayed" and self.me
                if event.player == self.player or not is_late:
                    self._score(event)
            case events.Outlook():
                self.outlooks[event.player] = event
            case events.History():
                self._discard_ms = {line.player: line.ms[-1] for line in event.players}
            case events.Progress():
                self._score(event)
            case events.Queue():
                self.queue = event if event.searching else None
            case events.Presence():
                self.presence = event
            case events.IdleWarning():
                self.idle_until_ms = event.times_out_at_ms
            case events.Result():
                self.result = event
        # A series that goes on can change after a result, as when its leader is removed.
        if self.room and self.result and self.result.series and not self.result.series_winner:
            self.result.series = self.room.series
        if not self.racing or self.rewinding:
            self._unanswered, self._refused, self.idle_until_ms = [], None, None

    def _score(self, event: events.Diff | events.Progress) -> None:
        if line := self._line_of(event.player):
            if event.left < line.left:  # `progress` has no time, but it is the latest
                latest = max(self._discard_ms.values(), default=0) + 0.5
                ms = event.ms if isinstance(event, events.Diff) else latest
                self._discard_ms[line.player] = ms
            # Where a board can go back, a score is the fewest cards that it has had.
            goes_back = self.room and (self.room.lifelines or self.room.can_undo)
            line.left = min(line.left, event.left) if goes_back else event.left
            line.status = event.status
            if event.lifelines is not None:
                line.lifelines = event.lifelines
