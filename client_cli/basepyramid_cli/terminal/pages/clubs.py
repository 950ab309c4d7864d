"""A player's clubs, and one club's members."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import account, actions
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable


class ClubsPage(FetchedPage[list[events.Club]]):
    TITLE = "clubs"
    ROW_CLICK = "enter"

    async def fetch(self) -> list[events.Club]:
        return await self.client.clubs()

    def lines(self, found: list[events.Club]) -> list[Text]:
        if not found:
            return self.message("A club has its own daily and weekly tables. You are in none.")
        rows = [
            f"{text.fit(club.name, 48)}{text.count(len(club.members), 'member'):>14}"
            for club in found
        ]
        return text.indent([Text(), *self.cursor.draw(self, rows)], 8)

    def bindings(self) -> list[Key]:
        shell, keys = self.shell, []
        if self.data:
            club = self.cursor.chosen(self.data)
            keys.append(Key("enter", "open", lambda: shell.show(ClubPage(shell, club))))
        keys.append(Key("n", "new club", lambda: shell.prompt("The club's name:", self._create)))
        keys.append(Key("j", "join", lambda: shell.prompt("Invitation code:", self._look_up)))
        return [*keys, *actions.name_keys(shell), *account.recovery_keys(shell), *self.back_keys()]

    def hint(self) -> Text:
        return self.text(actions.name_question(self.shell), "accent", "y")

    async def _create(self, name: str) -> None:
        await self._note_joining(await self.client.create_club(name))

    async def _look_up(self, invitation: str) -> None:
        async def join() -> None:
            await self._note_joining(await self.client.join_club(invitation))

        club = await self.client.invitation(invitation)
        if club.joined:
            raise bad_input(f"You are already in {club.name}.")
        facts = f"{club.owner.name} owns it, and it has {text.count(club.members, 'member')}."
        self.shell.confirm(f"Join {club.name}?\n{facts}", join)

    async def _note_joining(self, clubs: list[events.Club]) -> None:
        self.data, self.shell.is_named = clubs, True
        await account.check_for_recovery(self.shell)


class ClubPage(FetchedPage[list[events.Club]]):
    def __init__(self, shell: Shell, club: events.Club) -> None:
        super().__init__(shell)
        self.data, self._id = [club], club.club

    def title(self) -> tuple[str, str]:
        return club.name if (club := self._club()) else "club", ""

    async def fetch(self) -> list[events.Club]:
        return await self.client.clubs()

    def body(self) -> list[Text]:
        if (club := self._club()) is None:
            return self.message("You are no longer in this club.")
        rows = [
            f"{text.fit(self._name(club, member), 56)}{'' if number else 'owner':6}"
            for number, member in enumerate(club.members)
        ]
        invitation = Text(" Invitation code: ") + self.text(
            printable(club.invitation), "accent", "c"
        )
        members = self.cursor.draw(self, rows, BODY_HEIGHT - 4)
        return text.indent([Text(), invitation, Text(), *members], 8)

    def bindings(self) -> list[Key]:
        shell, you = self.shell, self.client.state.player
        if (club := self._club()) is None:
            return self.back_keys()
        member = self.cursor.chosen(club.members)
        keys = [
            Key("d", "day", lambda: shell.show(LeaderboardPage(shell, club))),
            Key("w", "week", lambda: shell.show(LeaderboardPage(shell, club, "week"))),
            Key("enter", "profile", lambda: shell.show(ProfilePage(shell, member.player))),
            Key("c", "copy", lambda: shell.copy(club.invitation)),
        ]
        if member.player != you:
            keys.append(Key("s", "challenge", lambda: actions.challenge(shell, member.player)))
        if club.members[0].player == you != member.player:
            question = f"Remove {self._name(club, member)}? The invitation code will change."
            remove = partial(self._remove, member)
            keys.append(Key("k", "remove", lambda: shell.confirm(question, remove)))
        leave = Key("x", "leave", lambda: shell.confirm("Leave this club?", self._leave))
        return [*keys, leave, *self.back_keys()]

    def _club(self) -> events.Club | None:
        return next((club for club in self.data or [] if club.club == self._id), None)

    def _name(self, club: events.Club, member: events.Member) -> str:
        twins = (other.player for other in club.members if other.name == member.name)
        return f"{member.name} {text.tag(member.player, twins)}{text.member_label(member.player)}"

    async def _remove(self, member: events.Member) -> None:
        self.data = await self.client.remove_member(self._id, member.player)

    async def _leave(self) -> None:
        self.data = await self.client.leave_club(self._id)
        if self.shell.page is self:
            self.shell.back()
