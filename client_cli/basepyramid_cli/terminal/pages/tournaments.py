"""The list of tournaments, and the one that the client follows."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw import tournament_words as words
from basepyramid_cli.terminal.pages import actions, invitations
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import Action, Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client.address import parse_room
from basepyramid_protocol import codes, events, requests

ROWS = 11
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
        return self.cursor.draw(rows)

    def hint(self) -> Text:
        typed = f"{self.shell.command} tournament create NAME"
        return self.text(f"To hold one, type in another terminal: {typed}", "faint")

    def bindings(self) -> Keys:
        if one := self.cursor.chosen(self.data):
            yield Key("enter", "open", lambda: self._open(one.tournament))
        yield Key("j", "join by code", lambda: self.shell.prompt("Its code or link:", self._open))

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
        top = [self.text(terms, "faint")]
        if tournament.stage != "finished":
            top.append(self.text(self._link(), "accent", "c"))
            top.append(self.text(invitations.reach_words(self.shell), "good", "f"))
        elif next_at := tournament.next_starts_at_ms:
            top.append(self.text(f"Next: {words.date_words(next_at)}", "accent"))
        if self.data is None:
            return top
        heading, *rows = words.standings_lines(self.data, self.client.state.player)
        table = self.cursor.draw(rows, heading=heading) if rows else []
        is_waiting = tournament.round_starts_at_ms and self._ending()
        note = POINTS if any(any(one.rounds) for one in self.data.entries) else ""
        note = "Your replay and review will be here when the round ends." if is_waiting else note
        return [*top, self.text(self._best(self.data), "good"), self.text(note, "faint"), *table]

    def hint(self) -> Text:
        question = actions.name_question(self, is_hidden=self._tournament.generated_names)
        return self.text(f"{self._own_words()} {question}".strip(), "accent")

    def bindings(self) -> Keys:
        tournament, shell, client, code = self._tournament, self.shell, self.client, self._code
        if tournament.can_enter or (tournament.entry == "left" and code != tournament.watch_code):
            yield Key("enter", "take part", lambda: client.join_tournament(code))
        elif tournament.turn == "open":
            label = "next deal" if tournament.pace == "own" else "play this round"
            yield Key("enter", label, lambda: client.next_deal(code))
        elif tournament.turn == "dealt" and self._is_playing_elsewhere():
            yield Key("enter", "play here", lambda: client.next_deal(code))
        elif after := tournament.next_tournament:
            yield Key("enter", "open the next", lambda: client.follow_tournament(after, play=True))
        if tournament.round_starts_at_ms:
            yield Key("w", "watch the leaders", lambda: client.watch_leaders(code))
        if (one := self._chosen()) and any(one.rounds) and self._may_replay(one):
            replay = partial(self._ask_round, one, "Replay", self._replay)
            yield Key("" if tournament.round_starts_at_ms else "w", "replay", replay)
        if self._offset:
            yield Key("pageup", "higher", partial(self._turn, -ROWS))
        if self.data and self._offset + ROWS < self.data.total:
            yield Key("pagedown", "lower", partial(self._turn, ROWS))
        if tournament.organiser == client.state.player:
            yield from self._organiser_keys()
        yield from invitations.reach_keys(shell)
        yield Key("c", "copy", lambda: shell.copy(self._link()))
        yield from actions.newcomer_keys(self)

    def way_back(self) -> Key:
        is_in = self._tournament.entered and self._tournament.stage != "finished"
        return Key("escape", "leave" if is_in else "back", self._leave)

    def _is_playing_elsewhere(self) -> bool:
        runners = self.client.field.runners if self.client.field else []
        you = self.client.state.player
        is_playing = any(one.player == you and one.playing for one in runners)
        return not self._ending() and (is_playing or self._tournament.pace == "own")

    def _organiser_keys(self) -> Keys:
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
            Key("", "end round", partial(shell.confirm, cutting, cut)),
            Key("p", "pause", doing("pause")),
            Key("p", "resume", doing("resume")),
            Key("", "lock", doing("lock")),
            Key("", "unlock", doing("unlock")),
            Key("", "end", partial(shell.confirm, ending, doing("end"))),
        ]
        yield from (key for key in offers if key.label.replace(" ", "_") in tournament.actions)
        if one := self._chosen():
            naming: requests.OrganiserAction = "show_name" if one.hidden else "hide_name"
            if not tournament.generated_names:
                yield Key("", naming.replace("_", " "), doing(naming, one.player))
            yield Key("x", "remove", removing(one, "remove"))
            yield Key("", "bar", removing(one, "bar"))
            if any(one.rounds):
                yield Key("", "strike", partial(self._ask_round, one, "Strike", self._strike))
        if barred := self.data.barred[::-1] if self.data else ():
            keys = [Key("", text.table_name(b, "", 40), doing("unbar", b.player)) for b in barred]
            yield Key("", "lift a bar", lambda: shell.menu("Lift whose bar?", keys))

    def _start(self) -> None:
        at = self._tournament.stage == "waiting" and self._tournament.starts_at_ms
        question = f"Start it now, instead of {words.date_words(at)}?" if at else None
        self.shell.confirm(question, partial(self.client.start_tournament, self._code))

    def _best(self, page: events.Standings) -> str:
        """Gives the podium, or in a break the round's best."""
        tournament = self._tournament
        if tournament.round_ends_at_ms and (field := self.client.field):
            left = text.clock(max(0, tournament.round_ends_at_ms - self.client.now_ms() + 999))
            return f"{left} to go, {field.playing} of {field.total} still playing"
        if tournament.stage == "finished" and not self._offset:
            top = [one for one in page.entries[:3] if one.points]
            return "   ".join(f"{one.place}. {text.fit(one.name, 18).strip()}" for one in top)
        runs = [(one.name, one.rounds[tournament.round - 1]) for one in page.round_leaders]
        best = ", ".join(f"{text.fit(name, 12).strip()} {run.left}" for name, run in runs if run)
        return f"Fewest left in round {tournament.round}: {best}" if best else ""

    def _own_words(self) -> str:
        me = self.data.me if self.data else None
        return words.own_words(self._tournament, me, self.client.field, self._ending())

    def _ending(self) -> str:
        """Says how this player's run of the latest round ended, and nothing of an earlier one."""
        tournament, state = self._tournament, self.client.state
        own_round = state.room.round if state.room else None
        is_latest = tournament.pace == "own" or own_round == tournament.round
        is_told = is_latest and tournament.stage != "finished"
        return OUTCOMES.get(state.me.status, "") if state.me and is_told else ""

    def _link(self) -> str:
        page = "projector" if self._code == self._tournament.watch_code else "t"
        typed = invitations.command(self.shell, "join", self._code)
        return invitations.link_to(self.shell, f"{page}/{self._code}") or typed

    def _chosen(self) -> events.Placing | None:
        return self.cursor.chosen(self.data.entries) if self.data else None

    def _ask_round(
        self, one: events.Placing, verb: str, act: Callable[[events.Placing, int], object]
    ) -> None:
        played = [number for number, run in enumerate(one.rounds, start=1) if run]
        keys = [Key("", f"Round {number}", partial(act, one, number)) for number in played]
        self.shell.menu(f"{verb} which round of {one.name}'s?", keys)

    def _may_replay(self, one: events.Placing) -> bool:
        """While rounds at own pace count, others' runs open only among a club or members."""
        tournament, you = self._tournament, self.client.state.player
        if tournament.pace != "own" or tournament.stage == "finished" or one.player == you:
            return True
        return bool(tournament.dealt and (tournament.club or codes.is_member_id(you)))

    async def _replay(self, one: events.Placing, number: int) -> None:
        if run := one.rounds[number - 1]:
            await show_replay(self.shell, run.race)

    def _strike(self, one: events.Placing, number: int) -> None:
        strike = partial(self._manage, "strike", one.player, number)
        self.shell.confirm(f"Strike round {number} of {one.name}'s, for good?", strike)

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

        tournament, me = self._tournament, self.data.me if self.data else None
        has_played = tournament.turn in ("dealt", "played") or bool(me and any(me.rounds))
        question = words.leaving_question(tournament, has_played=has_played)
        is_in = tournament.entered and tournament.stage != "finished"
        self.shell.confirm(question if is_in else None, leave)
