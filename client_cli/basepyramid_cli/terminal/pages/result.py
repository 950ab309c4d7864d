"""The page that shows a finished race's standings."""

from contextlib import suppress
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import challenge_words, result_words, room_words, text
from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.draw.board_pair import BoardPair, headed_board
from basepyramid_cli.terminal.pages import account, actions, challenges
from basepyramid_cli.terminal.pages.bots import BotsPage
from basepyramid_cli.terminal.pages.daily import attempt_lines, share_line
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage, review_if_open
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import BoardView, Refusal, events
from basepyramid_protocol.board_view import boards_of
from basepyramid_protocol.names import printable


class ResultPage(RoomPage):
    _day: events.Day | None = None
    _final: dict[str, BoardView] | None = None  # each player's last board, once it is asked for
    _pair: BoardPair | None = None  # set while those boards are shown
    _rivals: tuple[events.Rival, ...] = ()
    _review: events.Review | None = None  # of a daily attempt, while its deal still counts
    _has_led_on = False  # to its challenge

    def shown(self) -> None:
        async def fetch() -> None:
            self._day = await self.client.day(day)
            outcome = self._day.outcome
            # The server answers only the newest question, which must be that of the page on top.
            is_wanted = self._review is None and self.shell.page is self
            if is_wanted and self._day.locked and outcome and outcome.left:
                self.shell.paint()
                self._review = await review_if_open(self.client, str(outcome.race))

        if self.room.kind == "daily" and self.client.state.me:
            day = self.room.day
            self.shell.do(fetch())
        if self.client.state.me:
            self.shell.do(account.check_for_recovery(self.shell))
        if (result := self.client.state.result) and self._own_line(result):
            self.shell.do(self._note_seen(result))
            self.shell.do(self._fetch_rivals())
        if self.room.challenge and not self._has_led_on:
            self._has_led_on = True
            self.shell.show(challenges.ChallengePage(self.shell, self.room.challenge))

    async def _fetch_rivals(self) -> None:
        with suppress(Refusal):
            self._rivals = (await self.client.profile()).rivals

    def _records(self, result: events.Result) -> list[str]:
        """Gives this player's record against the first two rivals here."""
        versus = {one.player: one.versus for one in self._rivals}
        met = [line for line in result.standings if line.player in versus and not line.hidden]
        return [challenge_words.record_against(line.name, versus[line.player]) for line in met[:2]]

    async def _note_seen(self, result: events.Result) -> None:
        with suppress(Refusal):  # at worst, it is shown again
            await self.client.result_seen(result.race)

    def _own_line(self, result: events.Result) -> events.Standing | None:
        return next((line for line in result.standings if line.player == self.you), None)

    def body(self) -> list[Text]:
        state = self.client.state
        result = state.result
        assert result
        if self._pair:
            return self._pair.draw(lambda player: self._final_board(result, player))
        series, review = result_words.series_words(result, self.you), self._review
        top = [
            self.text(f"  {result_words.headline(result, self.you)}  ", "cursor"),
            self.text(series, "good"),
            self.text(result_words.margin(result, self.you)),
            *self.paragraph(review.headline if review and review.mistake else "", "accent"),
        ]
        table = text.indent(result_words.standings_lines(result, self.you, self.theme), 3)
        if self._day and self._day.outcome:
            table = [text.centred(line) for line in attempt_lines(self._day, self.shell)[1:]]
        notes = [self.text(note, "faint") for note in self._notes(result)]
        top = [line for line in top if line]
        spare = BODY_HEIGHT - 1 - len(top) - len(table) - len(notes)
        cheer = self._cheer(result)
        if spare >= len(cheer) + 3:
            top, notes = [*cheer, Text(), *top, Text()], [Text(), *notes]
            spare -= len(cheer) + 3
        lines = [*map(text.centred, top), *table, *map(text.centred, notes)]
        return [*[Text()] * (spare // 2), *lines]

    def _cheer(self, result: events.Result) -> list[Text]:
        own, winners = self._own_line(result), sum(line.place == 1 for line in result.standings)
        if own and own.place == winners == 1 < len(result.standings):
            return big("YOU WIN", self.theme)
        return big("CLEARED", self.theme) if own and not own.left else []

    def _notes(self, result: events.Result) -> list[str]:
        room, notes = self.room, self._records(result)
        if room.apart:
            notes.append(challenge_words.apart_words(room))
        if self.is_unaided_practice:
            notes.append("This deal still counts, so it has no hints and no review yet.")
        elif result.custom and room.kind != "practice":
            notes.append("This deal was chosen, and not picked by the server.")
        if room.interrupted and room.rated:
            notes.append("An outage interrupted this race, so it is unrated.")
        elif room.interrupted:
            notes.append("An outage interrupted this race.")
        if spent := [line for line in result.standings if line.lifelines_spent]:
            each = ", ".join(f"{line.name} {line.lifelines_spent}" for line in spent)
            notes.append(text.fit(f"Lifelines spent: {each}", text.WIDTH - 2).rstrip())
        for line in result.standings:
            if line.unranked and room.kind == "quick":
                name = text.label(line, self.you, 30).rstrip()
                if line.unranked == "bot":
                    notes.append(f"{name} is a declared bot: no rating to win.")
                else:
                    notes.append(f"{name} moved faster than hands can: no rating to win.")
        return notes

    def hint(self) -> Text:
        state, room = self.client.state, self.room
        assert state.result
        if self._pair:
            seed = state.result.seed
            secret = "The seed is secret until the day closes." if room.day else ""
            return self.text(f"seed {printable(seed)}" if seed else secret, "faint")
        you = self.situation
        if words := room_words.way_in(you):
            return self.text(words, "accent")
        if you.waiting_for == "options" and room.host != self.you:
            return self.text(room_words.WAITS["options"], "accent")
        if room.can_rematch:
            others = room_words.who_is_where(state, room, state.result)
            if words := room_words.sentences(room_words.NEWS.get(you.news or ""), others):
                return self.text(words, "good")
        own = self._own_line(state.result)
        return self.text(OUTCOMES.get(own.status, "") if own and own.left else "", "faint")

    def bindings(self) -> list[Key]:
        shell, result, keys = self.shell, self.client.state.result, self._next_keys()
        keys += challenges.result_keys(self)
        # A spectator of a round that is still being played can have none of these.
        if result and (result.seed or not self.room.tournament or self._own_line(result)):
            keys.append(Key("r", "replay", lambda: show_replay(shell, result.race)))
            for line in result.standings:
                if line.player == self.you and line.left and not self.is_unaided_practice:
                    is_first = line.place == 1 and len(result.standings) > 1
                    label = "could it be cleared?" if is_first else "what lost it?"
                    keys.append(Key("v", label, lambda: shell.show(ReviewPage(shell, result.race))))
            if (self._own_line(result) or result.seed) and self.room.kind != "practice":
                again = partial(self.client.retry, result.race)
                keys.append(Key("d", "same deal", lambda: actions.practise(shell, again)))
            toggle = "standings" if self._pair else "boards"
            if any(line.left for line in result.standings):
                keys.append(Key("t", toggle, lambda: self._toggle(result)))
            if (pair := self._pair) and len(result.standings) > 2:
                keys.append(Key("tab", "next board", lambda: pair.switch(1)))
        if self.can("options") and self.room.seats > 1 + sum(
            one.house for one in self.room.players
        ):
            lock = partial(self.client.lock, not self.room.locked)
            keys.append(Key("k", "unlock" if self.room.locked else "lock", lock))
        back = self.back_keys(go=self._close_boards) if self._pair else self.leave_keys()
        return [*keys, *people_keys(self), *account.recovery_keys(shell), *back]

    def _close_boards(self) -> None:
        self._pair = None

    def _next_keys(self) -> list[Key]:
        """Gives the keys that lead on to another race."""
        shell, state, room = self.shell, self.client.state, self.room
        if room.kind == "daily":
            keys = [Key("l", "leaderboard", lambda: shell.show(LeaderboardPage(shell)))]
            if self._day and (share := share_line(shell, self._day)):
                keys.insert(0, Key("c", "copy", lambda: shell.copy(share)))
            return keys
        if room.apart:
            return [Key("m", "new rival", lambda: actions.quick_match(shell))]
        if not room.can_rematch:
            if state.me and not room.challenge and (again := shell.again):
                return [Key("enter", "again", lambda: actions.practise(shell, again))]
            return []
        keys = self.join_keys()
        if self.can("rematch"):
            word = "rematch, unrated" if room.rated else "rematch"
            if not state.me:
                word = "open the next race"
            elif room.seats == 1:
                word = "new deal"
            keys.insert(0, Key("enter", word, lambda: actions.mind_rounds(shell, self._rematch)))
        elif room.state == "waiting":
            keys.insert(0, Key("enter", "lobby", shell.put_result_away))
        if room.kind == "quick" and state.me:
            keys.append(Key("m", "new rival", lambda: actions.quick_match(shell)))
        if self.can("options"):
            keys.append(Key("e", "options", lambda: shell.show(NewRoomPage(shell, room))))
            if state.result and self._could_use_lifelines(state.result):
                keys.append(Key("f", "new deal, with lifelines", self._rematch_with_lifelines))
            if len(room.players) == 2 and any(one.level for one in room.players):
                keys.append(Key("b", "next bot", lambda: shell.show(BotsPage(shell))))
        return keys

    async def _rematch(self) -> None:
        await self.client.rematch()
        self.shell.put_result_away()

    def _could_use_lifelines(self, result: events.Result) -> bool:
        return self.room.lifelines == 0 and all(line.left for line in result.standings)

    async def _rematch_with_lifelines(self) -> None:
        if self.room.state == "finished":
            await self.client.rematch(ready=False)
        await self.client.configure(lifelines=actions.USUAL_LIFELINES)
        self.shell.put_result_away()
        if self.client.state.me:
            await self.client.ready()

    async def _toggle(self, result: events.Result) -> None:
        if self._final is None:  # from the replay, as a racer is not shown their rivals' boards
            replay = await self.client.replay(race=result.race)
            self._final = {run.player: boards_of(replay, run)[-1] for run in replay.players}
        order = sorted(result.standings, key=lambda line: line.player != self.you)
        self._pair = None if self._pair else BoardPair([line.player for line in order])

    def _final_board(self, result: events.Result, player: str) -> list[Text]:
        assert self._final
        [line] = [line for line in result.standings if line.player == player]
        label = partial(text.label, line, self.you, among=result.standings)
        return headed_board(self._final[player], label, text.status_word(line.status), self.theme)
