"""A player's clubs, and one club's members."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import account, actions
from basepyramid_cli.terminal.pages.invitations import link_to, reach_keys, reach_words
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.profile import ProfilePage
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.errors import bad_input

JOINING = "A friend types it under More, Clubs, join."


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
        return self.cursor.draw(rows)

    def bindings(self) -> Keys:
        if club := self.cursor.chosen(self.data):
            yield Key("enter", "open", self.opening(ClubPage, club))
        yield Key("h", "host a club", lambda: self.shell.prompt("The club's name:", self._create))
        yield Key("j", "join", lambda: self.shell.prompt("Invitation code or link:", self._look_up))
        yield from actions.newcomer_keys(self)
        yield from account.recovery_keys(self.shell)

    def hint(self) -> Text:
        return actions.name_question(self)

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
        self.shell.do(account.check_for_recovery(self.shell), quietly=True)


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
            f"{text.table_name(member, '', 56, club.members)}{'' if number else 'owner':6}"
            for number, member in enumerate(club.members)
        ]
        code = Text(" Invitation code: ") + self.text(club.invitation, "accent", "c")
        how = link_to(self.shell, f"invite/{club.invitation}") or JOINING
        reach = self.text(f" {reach_words(self.shell)}", "good", "f")
        return [code, self.text(f" {how}", press="c"), reach, Text(), *self.cursor.draw(rows, 4)]

    def bindings(self) -> Keys:
        shell, you = self.shell, self.client.state.player
        if not ((club := self._club()) and (member := self.cursor.chosen(club.members))):
            return
        yield Key("l", "leaderboard", self.opening(LeaderboardPage, club))
        yield Key("enter", "profile", self.opening(ProfilePage, member.player))
        if member.player != you:
            yield Key("g", "challenge", lambda: actions.challenge(shell, member.player))
        link = link_to(shell, f"invite/{club.invitation}")
        yield Key("c", "copy", lambda: shell.copy(link or club.invitation))
        yield from reach_keys(shell)
        if club.members[0].player == you != member.player:
            name = text.table_name(member, you, 56, club.members).rstrip()
            question = f"Remove {name}? The invitation code will change."
            yield Key("x", "remove", lambda: shell.confirm(question, lambda: self._remove(member)))
        yield Key("", "leave the club", lambda: shell.confirm("Leave this club?", self._leave))

    def _club(self) -> events.Club | None:
        return next((club for club in self.data or [] if club.club == self._id), None)

    async def _remove(self, member: events.Member) -> None:
        self.data = await self.client.remove_member(self._id, member.player)

    async def _leave(self) -> None:
        self.data = await self.client.leave_club(self._id)
        self.shell.back(self)
