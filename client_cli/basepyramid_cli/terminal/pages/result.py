"""The page that shows a finished race's standings."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import challenge_words, result_words, room_words, text
from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.pages import account, actions, challenges
from basepyramid_cli.terminal.pages.bots import BotsPage
from basepyramid_cli.terminal.pages.daily import attempt_lines, share_line
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.pages.replay import replay_key, show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import Key, Keys
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events

UNRATED = {"bot": "is a declared bot", "too_fast": "moved faster than hands can"}


class ResultPage(RoomPage):
    CENTRED = True
    _day: events.Day | None = None
    _rivals: tuple[events.Rival, ...] = ()
    _review: events.Review | None = None  # of a daily attempt, while its deal still counts
    _has_led_on = False  # to its challenge

    @property
    def result(self) -> events.Result:
        assert self.client.state.result
        return self.client.state.result

    @property
    def own(self) -> events.Standing | None:
        return next((line for line in self.result.standings if line.player == self.you), None)

    def shown(self) -> None:
        if self.own:
            self.shell.do(self.client.result_seen(self.result.race), quietly=True)
            self.shell.do(self._fetch(self.room), quietly=True)
        if self.room.challenge and not self._has_led_on:
            self._has_led_on = True
            self.shell.show(challenges.ChallengePage(self.shell, self.room.challenge))

    async def _fetch(self, room: events.Room) -> None:
        self._day = day = await self.client.day(room.day) if room.kind == "daily" else None
        self._rivals = (await self.client.profile()).rivals
        await account.check_for_recovery(self.shell)
        # The server answers only the newest question, which must be that of the page on top.
        is_wanted = self._review is None and self.shell.page is self
        if is_wanted and day and day.locked and day.outcome and day.outcome.left:
            self._review = await self.client.review(str(day.outcome.race))

    def _records(self, result: events.Result) -> list[str]:
        """Gives this player's record against the first two rivals here."""
        versus = {one.player: one.versus for one in self._rivals}
        met = [line for line in result.standings if line.player in versus and not line.hidden]
        return [challenge_words.record_against(line.name, versus[line.player]) for line in met[:2]]

    def body(self) -> list[Text]:
        result, review = self.result, self._review
        headline = result_words.headline(result, self.you)
        top = [
            self.text(f"  {headline}  ", "cursor"),
            self.text(result_words.series_words(result, self.you), "good"),
            self.text(result_words.margin(result, self.you)),
            *self.paragraph(review.headline if review and review.mistake else "", "accent"),
        ]
        table = result_words.standings_lines(result, self.you, self.theme)
        if self._day and self._day.outcome:
            table = attempt_lines(self._day, self)[1:]
        notes = [self.text(note, "faint") for note in self._notes(result)]
        top = [line for line in top if line]
        spare = self.height - 1 - len(top) - len(table) - len(notes)
        has_won, own = headline == result_words.YOU_WIN, self.own
        words = "YOU WIN" if has_won else "CLEARED" if own and not own.left else ""
        cheer = [self.text(line, "accent") for line in big(words, self.theme)] if words else []
        if spare >= len(cheer) + 3:
            top = top[1:] if has_won else top  # the large letters say it instead
            top, notes = [*cheer, Text(), *top, Text()], [Text(), *notes]
        return [*top, *table, *notes]

    def _notes(self, result: events.Result) -> Iterator[str]:
        room = self.room
        yield from self._records(result)
        if room.apart:
            yield challenge_words.apart_words(room)
        if self.is_unaided_practice:
            yield "This deal still counts, so it has no hints and no review yet."
        elif result.custom and room.kind != "practice":
            yield "This deal was chosen, and not picked by the server."
        if room.interrupted:
            yield f"An outage interrupted this race{', so it is unrated' if room.rated else ''}."
        if spent := [line for line in result.standings if line.lifelines_spent]:
            each = ", ".join(f"{line.name} {line.lifelines_spent}" for line in spent)
            yield text.fit(f"Lifelines spent: {each}", text.WIDTH - 2).rstrip()
        for line in result.standings:
            if line.unranked and room.kind == "quick":
                why = UNRATED.get(line.unranked, UNRATED["too_fast"])
                yield f"{text.label(line, self.you, 30).rstrip()} {why}: no rating to win."

    def hint(self) -> Text:
        room, you, own = self.room, self.situation, self.own
        if words := room_words.way_in(you):
            return self.text(words, "accent")
        if you.waiting_for == "options" and room.host != self.you:
            return self.text(room_words.WAITS["options"], "accent")
        if room.can_rematch:
            others = room_words.who_is_where(self.client.state, room, self.result)
            if words := room_words.sentences(room_words.NEWS.get(you.news or ""), others):
                return self.text(words, "good")
        has_rivals = own and own.left and self.result.standings[1:]
        return self.text(OUTCOMES.get(own.status, "") if own and has_rivals else "", "faint")

    def bindings(self) -> Keys:
        shell, room, result, own = self.shell, self.room, self.result, self.own
        again = partial(self.client.retry, result.race)
        yield from self._next_keys()
        if own and own.left and not self.is_unaided_practice:
            is_first = own.place == 1 and len(result.standings) > 1
            label = "could it be cleared?" if is_first else "what lost it?"
            yield Key("v", label, self.opening(ReviewPage, result.race))
        can_change = self.can("options") and room.can_rematch
        if can_change and len(room.players) == 2 and any(one.level for one in room.players):
            yield Key("b", "next bot", self.opening(BotsPage))
        yield from challenges.result_keys(self, result)
        if can_change and room.lifelines == 0 and all(line.left for line in result.standings):
            yield Key("+", "lifelines", self._rematch_with_lifelines)
        # A spectator of a round that is still being played can have none of these.
        if result.seed or not room.tournament or own:
            yield replay_key(shell, result.race)
            if (own or result.seed) and room.kind != "practice":
                yield actions.practice_key(shell, "same deal", again)
            yield Key("tab", "final boards", lambda: show_replay(shell, result.race, at_end=True))
        yield from account.recovery_keys(shell)
        if can_change:
            yield Key("e", "options", self.opening(NewRoomPage, room))
        if self.can("options") and room.seats > 1 + sum(one.house for one in room.players):
            yield self.lock_key()
        yield from people_keys(self)

    def _next_keys(self) -> Keys:
        """Gives the keys that lead on to another race."""
        shell, me, room = self.shell, self.client.state.me, self.room
        if room.kind == "daily":
            if self._day and (share := share_line(shell, self._day)):
                yield Key("c", "copy", lambda: shell.copy(share))
            yield Key("l", "leaderboard", self.opening(LeaderboardPage))
        elif room.can_rematch and not room.apart:
            word = "rematch, unrated" if room.rated else "rematch" if room.seats > 1 else "new deal"
            if self.can("rematch"):
                rematch = partial(actions.mind_rounds, shell, self._rematch)
                yield Key("enter", word if me else "open the next race", rematch)
            elif room.state == "waiting":
                yield Key("enter", "lobby", shell.put_result_away)
            yield from self.join_keys()
        elif me and not (room.challenge or room.apart) and shell.again:
            yield actions.practice_key(shell, "again", shell.again, "enter")
        if room.apart or (room.kind == "quick" and me):
            yield Key("m", "new rival", lambda: actions.quick_match(shell))

    async def _rematch(self) -> None:
        await self.client.rematch()
        self.shell.put_result_away()

    async def _rematch_with_lifelines(self) -> None:
        if self.room.state == "finished":
            await self.client.rematch(ready=False)
        await self.client.configure(lifelines=actions.USUAL_LIFELINES)
        self.shell.put_result_away()
        if self.client.state.me:
            await self.client.ready()
