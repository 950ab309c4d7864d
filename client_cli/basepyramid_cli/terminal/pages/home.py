"""The first screen."""

from contextlib import suppress

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import account, actions
from basepyramid_cli.terminal.pages.bots import BotsPage
from basepyramid_cli.terminal.pages.challenges import ChallengePage, ChallengesPage, join_or_find
from basepyramid_cli.terminal.pages.clubs import ClubsPage
from basepyramid_cli.terminal.pages.daily import DailyPage, DayPage
from basepyramid_cli.terminal.pages.inbox import InboxPage
from basepyramid_cli.terminal.pages.leaderboards import LadderPage, LeaderboardPage
from basepyramid_cli.terminal.pages.new_room import NewRoomPage, PracticePage
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.pages.puzzles import PuzzlePage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.pages.show import ShowPage
from basepyramid_cli.terminal.pages.tournaments import TournamentsPage
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key
from basepyramid_client.address import parse_room
from basepyramid_protocol import Code, Refusal, days, events
from basepyramid_protocol.codes import TOURNAMENT_CODE_LENGTHS, WATCH_CODE_LENGTH
from basepyramid_protocol.errors import bad_input


class HomePage(DayPage):
    ROW_CLICK = "enter"
    _returned: events.Holder | None = None  # an earlier player whom the server had lost

    _around: events.Happening | None = None

    def title(self) -> tuple[str, str]:
        return "", f"{self.client.name} on {self.client.address}"

    async def fetch(self) -> events.Day:
        await self._check_last_room()
        await account.check_for_recovery(self.shell)
        with suppress(Refusal):
            found = await account.earlier_players(self.shell, only_lost=True)
            self._returned = found[0] if found else None
        with suppress(Refusal):
            self._around = await self.client.happening()
        return await super().fetch()

    def body(self) -> list[Text]:
        rows = [f"{choice.shown}   {choice.label:38}" for choice in self._listed()]
        cards = [["6H"], ["9S", "4D"], ["QC", "7H", "AS"]]
        banner = [
            Text(" ").join(
                self.text(f" {self.theme.card(c)} ", "exposed red" if c[1] in "DH" else "exposed")
                for c in row
            )
            for row in cards
        ]
        body = [
            *([Text()] if len(rows) < 13 else []),
            *banner,
            Text(),
            self.text("Base Pyramid Solitaire", "accent"),
            self.text(
                "Same deal for everyone. Pair cards that make 13. Clear them first.", "faint"
            ),
            Text(),
            *self.cursor.draw(self, rows, BODY_HEIGHT - 7),
        ]
        return [text.centred(line) for line in body]

    def hint(self) -> Text:
        offers = [
            self.text(f"{key.shown} {key.label}", "accent", key.key) for key in self._yesterday()
        ]
        if not offers:
            return Text()
        return Text("   ").join([self.text("Yesterday's daily:", "faint"), *offers])

    def hear(self, event: events.Event | None) -> None:
        # After `race_over`, they may have left its room on another device.
        if isinstance(event, events.RaceOver):
            self.refresh()
        super().hear(event)

    def bindings(self) -> list[Key]:
        choices = self._choices()
        return [
            Key("enter", "choose", self.cursor.chosen(self._listed()).action),
            Key("question_mark", "how to play", self.shell.show_help),
            Key("k", f"keyboard: {self.theme.keyboard}", self.shell.change_keyboard),
            *account.recovery_keys(self.shell),
            Key("q", "quit", self.shell.ask_to_quit),
            *(choice._replace(label="") for choice in (*choices, *self._yesterday())),
        ]

    def _listed(self) -> list[Key]:
        """Leaves out the top ratings while nobody has one. Their key still works."""
        has_ratings = self._around and self._around.has_ratings
        return [choice for choice in self._choices() if has_ratings or choice.key != "t"]

    def _choices(self) -> list[Key]:
        shell = self.shell
        choices = [
            Key("b", "Race a bot", lambda: shell.show(BotsPage(shell))),
            Key("m", "Quick match, rated", lambda: actions.quick_match(shell)),
            Key("d", f"Daily challenge{self._daily_note()}", lambda: shell.show(DailyPage(shell))),
            Key("f", "Race a friend", lambda: actions.race_a_friend(shell)),
            Key("g", "Challenges", lambda: shell.show(ChallengesPage(shell))),
            Key("p", "Practise alone", lambda: shell.show(PracticePage(shell))),
            Key("z", "Puzzles", lambda: shell.show(PuzzlePage(shell))),
            Key("j", "Join by code", lambda: shell.prompt("Room code or link:", self._join)),
            Key("w", "Watch", lambda: shell.show(ShowPage(shell))),
            Key("h", "Host a room, with options", lambda: shell.show(NewRoomPage(shell))),
            Key("o", "Tournaments", lambda: shell.show(TournamentsPage(shell))),
            Key("l", "Leaderboards", lambda: shell.show(LeaderboardPage(shell))),
            Key("t", "Top ratings", lambda: shell.show(LadderPage(shell))),
            Key("c", "Clubs", lambda: shell.show(ClubsPage(shell))),
            Key("y", "Your profile, name and replays", lambda: shell.show(ProfilePage(shell))),
        ]
        if news := shell.inbox:
            label = text.fit(f"Inbox ({len(news)}): {news[0].text}", 38)
            choices.insert(0, Key("i", label, lambda: shell.show(InboxPage(shell))))
        if (code := shell.last_room) and shell.can_return:
            choices.insert(0, Key("r", f"Return to room {code}", self._return))
        if holder := self._returned:
            label = text.fit(f"Be {holder.name} again", 38)
            choices.insert(0, Key("e", label, lambda: account.switch_to(shell, holder)))
        return choices

    def _yesterday(self) -> list[Key]:
        """Gives the keys to what was locked yesterday, for a player who had a go."""
        shell, today = self.shell, self.data
        if not (today and (race := today.yesterday_race)):
            return []
        day = days.shift(today.today, -1)
        keys = [Key("u", "best run", lambda: self._show_best_run(day))]
        if any(run.day == day and run.left for run in today.recent):
            keys.insert(0, Key("v", "full review", lambda: shell.show(ReviewPage(shell, race))))
        return keys

    async def _show_best_run(self, day: str) -> None:
        entries = (await self.client.leaderboard(day, limit=1)).entries
        if entries and entries[0].race:
            show_replay(self.shell, entries[0].race)
        else:
            self.shell.show_day(day)

    def _daily_note(self) -> str:
        if self.data is None:
            return ""
        notes = {"none": "ready for you", "running": "your clock runs"}
        return f": {notes.get(self.data.attempt, f'next in {self.until_next()}')}"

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
