"""A player's profile, and what they can do to their own."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.account import AccountPage, is_member, show_link
from basepyramid_cli.terminal.pages.progress import ProgressPage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.names import printable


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
        if placed := [one for one in it.tournaments if one.place]:
            latest = placed[0]
            facts["Tournament"] = printable(
                f"#{latest.place} of {latest.entrants} in {latest.name} ({latest.tournament})"
            )
        name = self.text(printable(it.name), "accent")
        body = [
            Text(),
            name + self.text(f" {text.tag(it.player)}{text.member_label(it.player)}", "faint"),
            *(self.paragraph(it.insight, "good", text.WIDTH - 4) if it.insight else []),
            *(self.text(f"{label:14}", "faint") + Text(fact) for label, fact in facts.items()),
            Text(),
            self.text("Recent races" if it.recent else "No races yet.", "faint"),
        ]
        rows = self.cursor.draw(self, list(map(self._row, it.recent)), BODY_HEIGHT - len(body))
        return [*text.indent(body, 3), *text.indent(rows, 2)]

    def bindings(self) -> list[Key]:
        shell, client, keys = self.shell, self.client, []
        recent = self.data.recent if self.data else []
        chosen = self.cursor.chosen(recent) if recent else None
        if chosen and (race := chosen.race):
            ghost = partial(client.ghost, race=race, player=self._player)
            keys.append(Key("enter", "replay", lambda: show_replay(shell, race)))
            keys.append(Key("g", "race it", lambda: actions.practise(shell, ghost)))
        if (shown := self.data) and shown.grades:
            keys.append(Key("p", "progress", lambda: shell.show(ProgressPage(shell, shown))))
        if self._player == client.state.player:
            if not is_member(shell):
                keys.append(Key("n", "name", lambda: shell.prompt("Your name:", self._rename)))
                keys.append(Key("d", "add device", lambda: show_link(shell)))
            keys += [
                Key("a", "account", lambda: shell.show(AccountPage(shell))),
                Key("x", "delete", self._delete),
            ]
        elif it := self.data:
            if it.can_challenge:
                keys.append(Key("s", "challenge", lambda: actions.challenge(shell, it.player)))
            if it.can_challenge or it.muted:
                keys.append(Key("m", "unmute" if it.muted else "mute", lambda: self._mute(it)))
            keys.append(
                Key("r", "report name", lambda: actions.report_name(shell, it.player, it.name))
            )
        return [*keys, *self.back_keys()]

    def _row(self, race: events.Outcome) -> str:
        when = text.local_day_name(race.started_at_ms, self.client.now_ms())
        if race.kind == "daily" and race.day and self.data and self.data.today:
            when = text.day_name(race.day, self.data.today)
        place = (
            f"{race.place} of {race.players}"
            if race.players > 1 and race.kind != "tournament"
            else ""
        )
        change = "" if race.rating_change is None else f"{race.rating_change:+}"
        score = text.score(race.status, race.left, race.ms)
        note = "unranked" if race.unranked else change
        return f"{when:16}{text.fit(race.kind, 11)}{place:9}{score:24}{note:>10}"

    async def _mute(self, it: events.Profile) -> None:
        await self.client.mute(it.player, not it.muted)
        self.refresh()

    async def _rename(self, name: str) -> None:
        self.data = await self.client.rename(name)
        self.shell.is_named = True

    def _delete(self) -> None:
        self.shell.confirm(
            "Delete your name, rating, results and streak from this server?\n"
            "This cannot be undone.",
            self.client.forget,
        )
