"""The list of tournaments, and the one that the client follows."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw import tournament_words as words
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import Action, Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client.address import parse_room
from basepyramid_protocol import codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import printable

ROWS = 11
BARRED_NAMED = 4
POINTS = "Up to 100 points a round, by place. Ties go to fewest cards left, then time."


class TournamentsPage(FetchedPage[list[events.Tournament]]):
    TITLE = "tournaments"
    ROW_CLICK = "enter"

    async def fetch(self) -> list[events.Tournament]:
        return await self.client.tournaments()

    def lines(self, found: list[events.Tournament]) -> list[Text]:
        if not found:
            return self.message("None is open just now.")
        rows = [words.tournament_row(tournament, self.client.now_ms()) for tournament in found]
        return text.indent([Text(), *self.cursor.draw(self, rows)], 1)

    def hint(self) -> Text:
        return self.text(f"To hold one: {self.shell.command} tournament create NAME", "faint")

    def bindings(self) -> list[Key]:
        keys = [Key("c", "by code", lambda: self.shell.prompt("Its code or link:", self._open))]
        if self.data:
            code = self.cursor.chosen(self.data).tournament
            keys.insert(0, Key("enter", "open", lambda: self._open(code)))
        return [*keys, *self.back_keys()]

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
        terms = f"{words.terms_line(tournament)}; {text.count(tournament.entrants, 'entrant')}"
        top = [self.text(printable(terms), "faint")]
        if tournament.stage != "finished":
            top.append(self.text(printable(self._link()), "accent", "c"))
        elif tournament.next_starts_at_ms:
            top.append(
                self.text(f"Next: {words.date_words(tournament.next_starts_at_ms)}", "accent")
            )
        if self.data is None:
            return text.indent([Text(), *top], 2)
        heading, *rows = words.standings_lines(self.data, self.client.state.player)
        table = [self.text(f" {heading}", "faint"), *self.cursor.draw(self, rows)] if rows else []
        is_waiting = tournament.round_starts_at_ms and self._ending()
        note = POINTS if any(any(one.rounds) for one in self.data.entries) else ""
        note = "Your replay and review will be here when the round ends." if is_waiting else note
        top += [self._best(self.data), self.text(note, "faint")]
        return text.indent([Text(), *top, *table], 1)

    def hint(self) -> Text:
        question = "" if self._tournament.generated_names else actions.name_question(self.shell)
        return self.text(f"{self._own_words()} {question}".strip(), "accent")

    def bindings(self) -> list[Key]:
        tournament, shell, client, keys = self._tournament, self.shell, self.client, []
        is_open = tournament.stage != "finished"
        keys += self._enter_keys()
        if tournament.round_starts_at_ms:
            keys.append(Key("w", "watch the leaders", lambda: client.watch_leaders(self._code)))
        if (one := self._chosen()) and any(one.rounds) and self._may_replay(one):
            keys.append(Key("r", "replay", lambda: self._ask_round(one, "Replay", self._replay)))
        if self._offset:
            keys.append(Key("pageup", "higher", partial(self._turn, -ROWS)))
        if self.data and self._offset + ROWS < self.data.total:
            keys.append(Key("pagedown", "lower", partial(self._turn, ROWS)))
        if tournament.organiser == client.state.player:
            keys += self._organiser_keys()
        shared = self._code if actions.is_local_only(shell) else self._link()
        copy = Key("c", "", lambda: shell.copy(shared))
        leave = self.back_keys("leave" if is_open and tournament.entered else "back", self._leave)
        return [*keys, copy, *actions.name_keys(shell), *leave]

    def _enter_keys(self) -> list[Key]:
        """Gives the one thing that Enter does, if there is one."""
        tournament, client = self._tournament, self.client

        def key(label: str, ask: Callable[[str], Awaitable[object]], code: str) -> list[Key]:
            return [Key("enter", label, lambda: ask(code))]

        may_return = tournament.entry == "left" and self._code != tournament.watch_code
        if tournament.can_enter or may_return:
            return key("take part", client.join_tournament, self._code)
        if tournament.turn == "open":
            label = "next deal" if tournament.pace == "own" else "play this round"
            return key(label, client.next_deal, self._code)
        if tournament.turn == "dealt" and self._is_playing_elsewhere():
            return key("play here", client.next_deal, self._code)
        if upcoming := tournament.next_tournament:
            return key("open the next", partial(client.follow_tournament, play=True), upcoming)
        return []

    def _is_playing_elsewhere(self) -> bool:
        runners = self.client.field.runners if self.client.field else []
        you = self.client.state.player
        is_playing = any(one.player == you and one.playing for one in runners)
        return not self._ending() and (is_playing or self._tournament.pace == "own")

    def _organiser_keys(self) -> list[Key]:
        tournament, shell = self._tournament, self.shell

        def doing(action: requests.OrganiserAction, player: str | None = None) -> Action:
            return partial(self._manage, action, player)

        def removing(one: events.Placing, action: requests.OrganiserAction) -> Action:
            question = words.removal_question(tournament, one.name, action)
            return partial(shell.confirm, question, doing(action, one.player))

        ending = "End the tournament now? This cannot be undone."
        cutting = f"End round {tournament.round} now, and score every board as it stands?"
        cut = partial(self._manage, "end_round", None, tournament.round)
        offers = [
            Key("s", "start", self._start),
            Key("n", "end round", partial(shell.confirm, cutting, cut)),
            Key("p", "pause", doing("pause")),
            Key("p", "resume", doing("resume")),
            Key("l", "lock", doing("lock")),
            Key("l", "unlock", doing("unlock")),
            Key("e", "end", partial(shell.confirm, ending, doing("end"))),
        ]
        keys = [key for key in offers if key.label.replace(" ", "_") in tournament.actions]
        if one := self._chosen():
            naming: requests.OrganiserAction = "show_name" if one.hidden else "hide_name"
            if not tournament.generated_names:
                keys.append(Key("h", naming.replace("_", " "), doing(naming, one.player)))
            keys += [
                Key("k", "remove", removing(one, "remove")),
                Key("b", "bar", removing(one, "bar")),
            ]
            if any(one.rounds):
                strike = partial(self._ask_round, one, "Strike for good", self._strike)
                keys.append(Key("x", "strike", strike))
        if self.data and self.data.barred:
            keys.append(Key("u", "lift a bar", partial(self._ask_whose_bar, self.data.barred)))
        return keys

    def _start(self) -> None:
        planned_at = self._tournament.stage == "waiting" and self._tournament.starts_at_ms
        question = (
            f"Start it now, instead of {words.date_words(planned_at)}?" if planned_at else None
        )
        self.shell.confirm(question, partial(self.client.start_tournament, self._code))

    def _ask_whose_bar(self, barred: Sequence[events.Member]) -> None:
        async def lift(typed: str) -> None:
            wanted = typed.strip().casefold()
            found = [one for one in barred if wanted in (one.name.casefold(), text.tag(one.player))]
            if len(found) != 1:
                raise bad_input("Type the name of one of the barred, or their #tag.")
            await self._manage("unbar", found[0].player)

        latest = ", ".join(f"{one.name} {text.tag(one.player)}" for one in barred[-BARRED_NAMED:])
        self.shell.prompt(printable(f"Lift whose bar? The latest: {latest}"), lift)

    def _best(self, page: events.Standings) -> Text:
        """Gives the podium, or in a break the round's best."""
        tournament = self._tournament
        if tournament.round_ends_at_ms and (field := self.client.field):
            left = text.clock(max(0, tournament.round_ends_at_ms - self.client.now_ms() + 999))
            return self.text(
                f"{left} to go, {field.playing} of {field.total} still playing", "good"
            )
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
        me = self.data.me if self.data else None
        return words.own_words(self._tournament, me, self.client.field, self._ending())

    def _ending(self) -> str:
        """Says how this player's run of the latest round ended, and nothing of an earlier one."""
        tournament, state = self._tournament, self.client.state
        is_latest = state.room and (
            tournament.pace == "own" or state.room.round == tournament.round
        )
        if state.me and is_latest and tournament.stage != "finished":
            return OUTCOMES.get(state.me.status, "")
        return ""

    def _link(self) -> str:
        page = "projector" if self._code == self._tournament.watch_code else "t"
        local = f"Code {self._code}, on a server that only this machine can reach"
        return actions.link_to(self.shell, f"{page}/{self._code}") or local

    def _chosen(self) -> events.Placing | None:
        entries = self.data.entries if self.data else []
        return self.cursor.chosen(entries) if entries else None

    def _ask_round(
        self, one: events.Placing, verb: str, act: Callable[[events.Placing, int], None]
    ) -> None:
        played = [str(number) for number, run in enumerate(one.rounds, start=1) if run]

        async def choose(typed: str) -> None:
            if typed.strip() not in played:
                raise bad_input(f"Type one of {', '.join(played)}.")
            act(one, int(typed))

        self.shell.prompt(printable(f"{verb} which round of {one.name}'s?"), choose)

    def _may_replay(self, one: events.Placing) -> bool:
        """While rounds at own pace count, others' runs open only among a club or members."""
        tournament, you = self._tournament, self.client.state.player
        if tournament.pace != "own" or tournament.stage == "finished" or one.player == you:
            return True
        return bool(tournament.dealt and (tournament.club or codes.is_member_id(you)))

    def _replay(self, one: events.Placing, number: int) -> None:
        if run := one.rounds[number - 1]:
            show_replay(self.shell, run.race)

    def _strike(self, one: events.Placing, number: int) -> None:
        self.shell.do(self._manage("strike", one.player, number))

    async def _manage(
        self, action: requests.OrganiserAction, player: str | None, number: int | None = None
    ) -> None:
        await self.client.manage_tournament(self._code, action, player, number)
        self.refresh()

    def _turn(self, by: int) -> None:
        self._offset, self.cursor.row = max(0, self._offset + by), 0
        self.refresh()

    def _leave(self) -> None:
        async def leave() -> None:
            if self.client.state.room:
                await self.client.leave()
            await self.client.leave_tournament(self._code)

        if self._tournament.entered and self._tournament.stage != "finished":
            tournament, me = self._tournament, self.data.me if self.data else None
            has_played = tournament.turn in ("dealt", "played") or bool(me and any(me.rounds))
            question = words.leaving_question(tournament, has_played=has_played)
            self.shell.confirm(question, leave)
        else:
            self.shell.do(leave())
