"""A player's profile, and what they can do to their own."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.account import AccountPage, is_member, show_link
from basepyramid_cli.terminal.pages.progress import ProgressPage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events

DELETE = "Delete your name, rating, results and streak from this server?\nThis cannot be undone."


class ProfilePage(FetchedPage[events.Profile]):
    TITLE = "profile"

    def __init__(self, shell: Shell, player: str | None = None) -> None:
        super().__init__(shell)
        self._player = player or self.client.state.player

    async def fetch(self) -> events.Profile:
        return await self.client.profile(self._player)

    def lines(self, it: events.Profile) -> list[Text]:
        facts = {
            "Rating": f"{it.rating} (provisional)" if it.provisional else str(it.rating),
            "Rated races": f"{it.wins} won, {it.losses} lost, {it.ties} tied",
            "All races": f"{it.races} played, {it.clears} cleared",
            "Best times": "   ".join(text.race_time(best.ms) for best in it.best) or "-",
            "Daily streak": f"{text.count(it.streak, 'day')}, best {it.best_streak}",
        }
        if (met := it.versus) and met.wins + met.losses + met.ties:
            facts["You and them"] = f"you won {met.wins}, lost {met.losses}, tied {met.ties}"
        for one in [one for one in it.tournaments if one.place][:1]:
            facts["Tournament"] = f"#{one.place} of {one.entrants} in {one.name} ({one.tournament})"
        name = self.text(it.name, "accent")
        body = [
            name + self.text(f" {text.tag(it.player)}{text.member_label(it.player)}", "faint"),
            *(self.paragraph(it.insight, "good", text.WIDTH - 4) if it.insight else []),
            *(self.text(f"{label:14}", "faint") + self.text(fact) for label, fact in facts.items()),
            Text(),
            self.text("Recent races" if it.recent else "No races yet.", "faint"),
        ]
        rows = self.cursor.draw(list(map(self._row, it.recent)), len(body))
        return [*text.indent(body, 1), *rows]

    def bindings(self) -> Keys:
        shell, it = self.shell, self.data
        race = chosen.race if it and (chosen := self.cursor.chosen(it.recent)) else None
        if race:
            yield Key("enter", "replay", lambda: show_replay(shell, race))
        if it and it.grades:
            yield Key("tab", "progress", self.opening(ProgressPage, it))
        if self._player == self.client.state.player:
            if not is_member(shell):
                yield Key("y", "your name", lambda: actions.ask_name(self))
                yield Key("", "add a device", lambda: show_link(shell))
            yield Key("k", "keep your player", self.opening(AccountPage))
            yield Key("x", "delete your player", lambda: shell.confirm(DELETE, self.client.forget))
        elif it:
            if it.can_challenge:
                yield Key("g", "challenge", lambda: actions.challenge(shell, it.player))
            if it.can_challenge or it.muted:
                yield Key("", "unmute" if it.muted else "mute", lambda: self._mute(it))
            yield Key("", "report name", lambda: actions.report_name(shell, it))
        if race:
            ghost = partial(self.client.ghost, race=race, player=self._player)
            yield actions.practice_key(shell, "race it", ghost)

    def _row(self, race: events.Outcome) -> str:
        when = text.local_day_name(race.started_at_ms, self.client.now_ms())
        if race.kind == "daily" and race.day and self.data and self.data.today:
            when = text.day_name(race.day, self.data.today)
        has_place = race.players > 1 and race.kind != "tournament"
        place = f"{race.place} of {race.players}" if has_place else ""
        change = "" if race.rating_change is None else f"{race.rating_change:+}"
        score = text.score(race.status, race.left, race.ms)
        note = "unranked" if race.unranked else change
        return f"{when:16}{text.fit(race.kind, 11)}{place:9}{score:24}{note:>10}"

    async def _mute(self, it: events.Profile) -> None:
        await self.client.mute(it.player, not it.muted)
        self.refresh()
