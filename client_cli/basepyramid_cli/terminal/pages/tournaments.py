"""The list of tournaments, and the one that the client follows."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw import tournament_words as words
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import FetchedPage, Key, Shell
from basepyramid_client.address import parse_room
from basepyramid_protocol import events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable

ROWS = 11


class TournamentsPage(FetchedPage[list[events.Tournament]]):
    def title(self) -> tuple[str, str]:
        return "tournaments", ""

    async def fetch(self) -> list[events.Tournament]:
        return await self.client.tournaments()

    def body(self) -> list[Text]:
        if not self.data:
            return self.message() if self.data is None else self.message("None is open just now.")
        rows = [words.tournament_row(tournament, self.client.now_ms()) for tournament in self.data]
        return text.indent([Text(), *self.cursor.draw(self, rows)], 1)

    def hint(self) -> Text:
        return self.text(f"To hold one: {self.shell.command} tournament create NAME", "faint")

    def bindings(self) -> list[Key]:
        keys = [Key("c", "by code", lambda: self.shell.prompt("Its code or link:", self._open))]
        if self.data:
            code = self.data[self.cursor.row % len(self.data)].tournament
            keys.insert(0, Key("enter", "open", lambda: self.shell.do(self._open(code))))
        return [*keys, *self.back_keys()]

    def press(self, key: str) -> None:
        super().press("enter" if self.cursor.press(key, len(self.data or [])) else key)

    async def _open(self, typed: str) -> None:
        await self.client.follow_tournament(parse_room(typed)[1], play=True)


class TournamentPage(FetchedPage[events.Standings]):
    """Is shown whenever the client follows a tournament, and is in no race."""

    REFRESH_S = 60

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        assert self.client.tournament
        self._tournament, self._offset = self.client.tournament, 0

    @property
    def _code(self) -> str:
        return self._tournament.tournament

    def title(self) -> tuple[str, str]:
        return self._tournament.name, words.stage_words(self._tournament, self.client.now_ms())

    async def fetch(self) -> events.Standings:
        return await self.client.standings(self._code, offset=self._offset, limit=ROWS)

    def hear(self, event: events.Event | None) -> None:
        super().hear(event)
        before, self._tournament = self._tournament, self.client.tournament or self._tournament
        if before.standings_version != self._tournament.standings_version:
            self._next_look = 0

    def body(self) -> list[Text]:
        tournament = self._tournament
        top = [
            self.text(
                printable(
                    f"{words.terms_line(tournament)}; {text.count(tournament.entrants, 'entrant')}"
                ),
                "faint",
            )
        ]
        if tournament.stage != "finished":
            top.append(self.text(printable(self._link()), "accent", "c"))
        if self.data is None:
            return text.indent([Text(), *top], 2)
        heading, *rows = words.standings_lines(self.data, self.client.state.player)
        table = [self.text(f" {heading}", "faint"), *self.cursor.draw(self, rows)] if rows else []
        return text.indent([Text(), *top, self._best(self.data), Text(), *table], 1)

    def hint(self) -> Text:
        return self.text(
            f"{self._own_words()} {actions.name_question(self.shell)}".strip(), "accent"
        )

    def bindings(self) -> list[Key]:
        tournament, shell, client, keys = self._tournament, self.shell, self.client, []
        is_open = tournament.stage != "finished"
        if (
            is_open
            and not tournament.entered
            and self._code != tournament.watch_code
            and not tournament.locked
        ):
            keys.append(
                Key("enter", "take part", lambda: shell.do(client.join_tournament(self._code)))
            )
        if (
            tournament.entered
            and tournament.pace == "own"
            and tournament.stage == "running"
            and not self._has_played_all()
        ):
            keys.append(Key("enter", "next deal", lambda: shell.do(client.next_deal(self._code))))
        if tournament.round_starts_at_ms:
            keys.append(
                Key("w", "watch the leaders", lambda: shell.do(client.watch_leaders(self._code)))
            )
        if (one := self._chosen()) and any(one.rounds):
            keys.append(Key("r", "replay", lambda: self._ask_round(one, "Replay", self._replay)))
        if self._offset:
            keys.append(Key("pageup", "higher", partial(self._turn, -ROWS)))
        if self.data and self._offset + ROWS < self.data.total:
            keys.append(Key("pagedown", "lower", partial(self._turn, ROWS)))
        if tournament.organiser == client.state.player:
            keys += self._organiser_keys()
        copy = Key(
            "c",
            "",
            lambda: shell.copy(self._code if actions.is_local_only(shell) else self._link()),
        )
        leave = self.back_keys("leave" if is_open and tournament.entered else "back", self._leave)
        return [*keys, copy, *actions.name_keys(shell), *leave]

    def press(self, key: str) -> None:
        self.cursor.press(key, len(self.data.entries) if self.data else 0)
        super().press(key)

    def _organiser_keys(self) -> list[Key]:
        tournament, shell, keys = self._tournament, self.shell, []

        def doing(action: requests.OrganiserAction, player: str | None = None) -> partial[None]:
            return partial(self._manage, action, player)

        if tournament.stage == "waiting" or tournament.next_round_at_ms:
            keys.append(
                Key("s", "start", lambda: shell.do(self.client.start_tournament(self._code)))
            )
        if tournament.stage == "running" and tournament.pace == "together":
            keys.append(
                Key("p", "resume", doing("resume"))
                if tournament.paused
                else Key("p", "pause", doing("pause"))
            )
        if tournament.stage != "finished":
            keys.append(
                Key("l", "unlock", doing("unlock"))
                if tournament.locked
                else Key("l", "lock", doing("lock"))
            )
            keys.append(
                Key("e", "end", partial(shell.confirm, "End the tournament now?", doing("end")))
            )
        if one := self._chosen():
            naming: requests.OrganiserAction = "show_name" if one.hidden else "hide_name"
            keys += [
                Key("h", naming.replace("_", " "), doing(naming, one.player)),
                Key(
                    "k",
                    "remove",
                    partial(
                        shell.confirm,
                        f"Remove {one.name}? They can return.",
                        doing("remove", one.player),
                    ),
                ),
                Key(
                    "b",
                    "bar",
                    partial(
                        shell.confirm, f"Remove {one.name} for good?", doing("bar", one.player)
                    ),
                ),
            ]
            if any(one.rounds):
                keys.append(
                    Key("x", "strike", lambda: self._ask_round(one, "Strike", self._strike))
                )
        return keys

    def _best(self, page: events.Standings) -> Text:
        """Gives the podium, or in a break the round's best."""
        tournament = self._tournament
        if tournament.stage == "finished" and not self._offset:
            top = [
                f"{one.place}. {text.fit(one.name, 18).strip()}"
                for one in page.entries[:3]
                if one.points
            ]
            return self.text("   ".join(top), "good")
        best = [
            f"{text.fit(one.name, 12).strip()} {run.left}"
            for one in page.round_leaders
            if (run := one.rounds[tournament.round - 1])
        ]
        return self.text(
            f"Fewest left in round {tournament.round}: {', '.join(best)}" if best else "", "good"
        )

    def _own_words(self) -> str:
        tournament, state, field = self._tournament, self.client.state, self.client.field
        me = self.data.me if self.data else None
        if not tournament.entered:
            return ""
        ending = (
            OUTCOMES.get(state.me.status, "") if state.me and tournament.stage != "finished" else ""
        )
        if tournament.round_starts_at_ms:
            if field and field.place:
                return f"{ending} You are #{field.place} of {field.total} in this round."
            return (
                ending
                if state.room and state.room.round == tournament.round
                else "This round began without you."
            )
        if me and any(me.rounds):
            total = tournament.entrants
            return f"{ending} You are #{me.place} of {total}, with {me.points:.1f} points."
        return ending or (
            "You played no round." if tournament.stage == "finished" else "You are in."
        )

    def _has_played_all(self) -> bool:
        return bool(self.data and self.data.me and all(self.data.me.rounds))

    def _link(self) -> str:
        page = "projector" if self._code == self._tournament.watch_code else "t"
        local = f"Code {self._code}, on a server that only this machine can reach"
        return actions.link_to(self.shell, f"{page}/{self._code}") or local

    def _chosen(self) -> events.Placing | None:
        entries = self.data.entries if self.data else []
        return entries[self.cursor.row % len(entries)] if entries else None

    def _ask_round(
        self, one: events.Placing, verb: str, act: Callable[[events.Placing, int], None]
    ) -> None:
        played = [str(number) for number, run in enumerate(one.rounds, start=1) if run]

        async def choose(typed: str) -> None:
            if typed.strip() not in played:
                raise bad_input(f"Type one of {', '.join(played)}.")
            act(one, int(typed))

        self.shell.prompt(printable(f"{verb} which round of {one.name}'s?"), choose)

    def _replay(self, one: events.Placing, number: int) -> None:
        if run := one.rounds[number - 1]:
            show_replay(self.shell, run.race)

    def _strike(self, one: events.Placing, number: int) -> None:
        self._manage("strike", one.player, number)

    def _manage(
        self, action: requests.OrganiserAction, player: str | None, number: int | None = None
    ) -> None:
        async def manage() -> None:
            await self.client.manage_tournament(self._code, action, player, number)
            self.refresh()

        self.shell.do(manage())

    def _turn(self, by: int) -> None:
        self._offset, self.cursor.row = max(0, self._offset + by), 0
        self.refresh()

    def _leave(self) -> None:
        async def leave() -> None:
            if self.client.state.room:
                await self.client.leave()
            await self.client.leave_tournament(self._code)

        if self._tournament.entered and self._tournament.stage != "finished":
            question = "Leave the tournament? You keep any points, and can come back."
            self.shell.confirm(question, lambda: self.shell.do(leave()))
        else:
            self.shell.do(leave())
