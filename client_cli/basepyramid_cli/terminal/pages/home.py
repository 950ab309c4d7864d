"""The first screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.draw.board import draw_emblem
from basepyramid_cli.terminal.draw.card_keys import KEYBOARDS
from basepyramid_cli.terminal.pages import account, actions
from basepyramid_cli.terminal.pages.bots import BotsPage
from basepyramid_cli.terminal.pages.challenges import ChallengePage, ChallengesPage, join_or_find
from basepyramid_cli.terminal.pages.clubs import ClubsPage
from basepyramid_cli.terminal.pages.daily import DailyPage, DayPage
from basepyramid_cli.terminal.pages.guided_deal import GuidedDealPage
from basepyramid_cli.terminal.pages.inbox import InboxPage
from basepyramid_cli.terminal.pages.leaderboards import LadderPage, LeaderboardPage
from basepyramid_cli.terminal.pages.new_room import NewRoomPage, PracticePage
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.pages.puzzles import PuzzlePage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.pages.show import ShowPage
from basepyramid_cli.terminal.pages.tournaments import TournamentsPage
from basepyramid_cli.terminal.ui.page import Key, Keys
from basepyramid_client.address import parse_room
from basepyramid_protocol import Code, Refusal, days, events
from basepyramid_protocol.codes import TOURNAMENT_CODE_LENGTHS, WATCH_CODE_LENGTH
from basepyramid_protocol.errors import bad_input

FRIEND, MORE = "Send a link, and race now or later", "Practice, quick match, tournaments, you"
TAGLINE = "Same deal for everyone. Pair cards that make 13. Clear them first."


class HomePage(DayPage):
    CENTRED = True
    ROW_CLICK = "enter"
    _returned: Sequence[events.Holder] = ()  # earlier players whom the server had lost
    _around: events.Happening | None = None

    def title(self) -> tuple[str, str]:
        return "", f"{self.client.name} on {self.client.address}"

    async def fetch(self) -> events.Day:
        self.shell.do(self._look_around(), quietly=True)
        await self._check_last_room()
        return await super().fetch()

    async def _look_around(self) -> None:
        self._around = await self.client.happening()
        self._returned = await account.earlier_players(self.shell, only_lost=True)
        await account.check_for_recovery(self.shell)

    def body(self) -> list[Text]:
        news = list(self._news())
        listed = [*news, *self._ways()]
        rows = self.cursor.draw([text.fit(f"{k.key:1}   {k.label:16} {n}", 62) for k, n in listed])
        for row, (key, _) in zip(rows, listed, strict=True):
            if row is not rows[self.cursor.row]:
                row.stylize(self.theme.style("accent"), 0, 2)
                row.stylize(self.theme.style("faint"), 6 + max(16, len(key.label)))
        rows[len(news) : len(news)] = [Text()] if news else []
        gap = [Text()] if self.height > text.HEIGHT else []
        menu = [Text(), self.text(self._day_line(), "good"), *gap, *rows]
        return [*self._banner(self.height - len(menu)), *menu]

    def _banner(self, height: int) -> list[Text]:
        """Gives the game's name, under as large a pyramid of cards as fits."""
        theme = self.theme
        name = big("BASE PYRAMID", theme, is_half=True) if theme.unicode else ["BASE PYRAMID"]
        words = [*(self.text(line, "accent") for line in name), Text(), self.text(TAGLINE, "faint")]
        return [*draw_emblem(theme, height - len(words)), *words][:height]

    def _day_line(self) -> str:
        if (day := self.data) is None:
            return ""
        facts = [
            f"{date.fromisoformat(day.today):%A %d %B}".replace(" 0", " "),
            f"streak {text.count(day.streak, 'day')}" if day.streak else "",
            f"#{day.place} of {day.total} today" if day.place else "",
        ]
        return self.theme.pick("  ·  ", " - ").join(filter(None, facts))

    def hear(self, event: events.Event | None) -> None:
        # After `race_over`, they may have left its room on another device.
        if isinstance(event, events.RaceOver):
            self.refresh()
        super().hear(event)

    def all_keys(self) -> list[Key]:
        listed = [key for key, _ in (*self._news(), *self._ways())]
        chosen = self.cursor.chosen(listed)
        return [
            Key("enter", "choose", chosen and chosen.action),
            *account.recovery_keys(self.shell),
            *(key._replace(label="") for key in (*listed, *self._more()) if key.key),
            Key("q", "quit", self.shell.ask_to_quit),
            listed[-1]._replace(label="more"),
        ]

    def _news(self) -> Iterator[tuple[Key, str]]:
        """Gives what waits for this player, each with a note."""
        shell, today = self.shell, self.data
        for holder in self._returned[:1]:
            yield Key("", f"Be {holder.name} again", partial(account.switch_to, shell, holder)), ""
        if (code := shell.last_room) and shell.can_return:
            yield Key("", f"Return to room {code}", self._return), ""
        if items := shell.inbox:
            yield Key("i", f"Inbox ({len(items)})", self.opening(InboxPage)), items[0].text
        if shell.is_new:
            yield self._learn(), "New here? A guided deal, in one minute"
        if today and (race := today.yesterday_race):  # which was locked then
            day, note = days.shift(today.today, -1), "Yesterday's daily"
            if any(run.day == day and run.left for run in today.recent):
                yield Key("v", "Full review", self.opening(ReviewPage, race)), note
            yield Key("", "Best run", lambda: self._show_best_run(day)), note

    def _ways(self) -> Iterator[tuple[Key, str]]:
        shell, opening, day = self.shell, self.opening, self.data
        notes = {"none": "Today's deal is ready for you", "running": "Your clock is running"}
        daily = notes.get(day.attempt, f"Done. The next is in {self.until_next()}") if day else ""
        watch = "Live now" if self._around and self._around.live else "The best recent races"
        create = partial(self.client.create, open=True, grade="easy")
        yield Key("b", "Race a bot", opening(BotsPage)), "Seven of them, from Novice to Sharp"
        yield Key("f", "Race a friend", lambda: actions.make_room(shell, create)), FRIEND
        yield Key("d", "Daily challenge", opening(DailyPage)), daily
        yield Key("z", "Puzzles", opening(PuzzlePage)), "Find the pair that loses"
        yield Key("w", "Watch", opening(ShowPage)), watch
        yield Key("?", "More", lambda: shell.menu("More", self._more())), MORE

    def _more(self) -> Keys:
        shell, opening = self.shell, self.opening
        yield Key("a", "Practise alone", opening(PracticePage))
        yield Key("m", "Quick match, rated", lambda: actions.quick_match(shell))
        yield Key("j", "Join by code", lambda: shell.prompt("Room code or link:", self._join))
        yield Key("h", "Host a room, with options", opening(NewRoomPage))
        yield Key("g", "Challenges", opening(ChallengesPage))
        yield Key("o", "Tournaments", opening(TournamentsPage))
        yield Key("l", "Leaderboards", opening(LeaderboardPage))
        yield Key("i", "Inbox", opening(InboxPage))
        yield Key("y", "Your profile, name and replays", opening(ProfilePage))
        yield self._learn()
        if self._around and self._around.has_ratings:
            yield Key("", "Top ratings", opening(LadderPage))
        yield Key("", "Clubs", opening(ClubsPage))
        yield Key("", f"Keyboard: {self.theme.keyboard}", self._choose_keyboard)

    def _learn(self) -> Key:
        race = Key("enter", "race Novice", lambda: actions.race_a_bot(self.shell, "novice"))
        return Key("t", "How to play", self.opening(GuidedDealPage, race))

    def _choose_keyboard(self) -> None:
        def use(name: str) -> None:
            self.shell.card_theme = replace(self.theme, keyboard=name)
            self.shell.profile.remember(keyboard=name)

        keys = [Key("", name, partial(use, name)) for name in KEYBOARDS]
        self.shell.menu("The cards' keys keep their places on any keyboard.", keys)

    async def _show_best_run(self, day: str) -> None:
        entries = (await self.client.leaderboard(day, limit=1)).entries
        if entries and entries[0].race:
            await show_replay(self.shell, entries[0].race)
        else:
            self.shell.show_day(day)

    async def _check_last_room(self) -> None:
        """Offers the last room only while it has a place for this player."""
        shell = self.shell
        if (code := shell.last_room) is None:
            return
        seat = await self.client.seat(code)
        if shell.last_room == code and not self.client.state.room:
            shell.can_return = seat.state is not None
            shell.last_room = code if shell.can_return else None

    async def _return(self) -> None:
        try:
            await self.client.join(str(self.shell.last_room))
        except Refusal as refusal:
            if refusal.code != Code.UNAVAILABLE:
                self.shell.last_room = None
            raise

    async def _join(self, typed: str) -> None:
        server, code = parse_room(typed)
        if server and str(server) not in (str(self.client.address), self.client.lan_address):
            raise bad_input(f"That room is on {server}: quit, and give its link to `join`.")
        if len(code) in TOURNAMENT_CODE_LENGTHS:
            await self.client.follow_tournament(code, play=True)
            return
        if len(code) == WATCH_CODE_LENGTH:
            await self.client.watch(code)
            return
        try:
            found = await join_or_find(self.client, code)
            if isinstance(found, events.Challenge):
                self.shell.show(ChallengePage(self.shell, found.challenge))
        except Refusal as refusal:
            if refusal.code not in (Code.ROOM_FULL, Code.LOCKED):
                raise
            self.shell.confirm(f"{refusal.message}\nWatch it?", lambda: self.client.watch(code))
