"""Watching a finished race."""

import time
from contextlib import suppress
from functools import partial

from rich.text import Text

from basepyramid_cli.playback import Playback, json_file
from basepyramid_cli.story import Racer
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board_pair import BoardPair, headed_board, verdict_line
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.ui.page import Key, Page, Shell
from basepyramid_protocol import Refusal, codes, events

BAR_WIDTH = 50


def show_replay(shell: Shell, race: str) -> None:
    async def fetch() -> None:
        shell.show(ReplayPage(shell, await shell.client.replay(race=race)))

    shell.do(fetch())


class ReplayPage(Page):
    def __init__(self, shell: Shell, replay: events.Replay) -> None:
        super().__init__(shell)
        self._replay, self.playback = replay, Playback(replay)
        players = [run.player for run in replay.players]
        self._pair = BoardPair(sorted(players, key=lambda one: one != shell.client.state.player))
        self._ticked = time.monotonic()
        self._outlooks: list[events.Outlook] | None = None

    def title(self) -> tuple[str, str]:
        playback = self.playback
        state = f"{playback.speed:g}x" if playback.playing else f"{playback.speed:g}x, paused"
        name = f"replay {self._replay.race}"
        if heat_of := self._replay.heat_of:
            place = heat_of.places.get(self.client.state.player)
            own = f", you were #{place}" if place else ""
            name = f"{text.fit(heat_of.name, 20).rstrip()}, round {heat_of.round}{own}"
        return name, f"move {playback.made}/{len(playback.moves)}   {state}"

    def body(self) -> list[Text]:
        return self._pair.draw(self._side)

    def hint(self) -> Text:
        playback, theme = self.playback, self.theme
        done = round(BAR_WIDTH * playback.ms / max(1, playback.length_ms))
        bar = [
            self.text(
                theme.pick("━", "=") if cell < done else theme.pick("─", "-"),
                "bar" if cell < done else "gap",
                f"seek {cell}",
            )
            for cell in range(BAR_WIDTH)
        ]
        now, end = text.race_time(int(playback.ms)), text.race_time(playback.length_ms)
        return Text.assemble(f"{now} ", *bar, f" {end}")

    def bindings(self) -> list[Key]:
        playback, replay = self.playback, self._replay
        # If the seed is secret, it is the answer to `outlooks` that says whether the solver helps.
        has_help = bool(replay.seed or replay.deck) or self._outlooks is not None
        is_own_attempt = (
            self.client.state.player in self._pair.showing and replay.kind != "practice"
        )
        keys = [
            Key("space", "pause" if playback.playing else "play", playback.toggle),
            Key(self.theme.pick("←→", "lt/rt"), "step", None),
            Key("left", "", lambda: playback.step(-1)),
            Key("right", "", lambda: playback.step(1)),
            Key("0-9", "seek", None),
            Key(self.theme.pick("↑↓", "up/dn"), "speed", None),
            Key("up", "", lambda: playback.change_speed(1)),
            Key("down", "", lambda: playback.change_speed(-1)),
            Key("end", "", lambda: playback.seek(playback.length_ms)),
            *([Key("x", "losing move", self._next_loss)] if self._losses() else []),
            *([Key("g", "race it", self._ghost)] if has_help or not replay.lifelines else []),
            *([Key("v", "review", self._review)] if has_help or is_own_attempt else []),
            Key("e", "save", self._save),
        ]
        if len(self._replay.players) > 2:
            keys.append(Key("tab", "next player", lambda: self._pair.switch(1)))
            keys.append(Key("shift+tab", "", lambda: self._pair.switch(0)))
        return [*keys, *self.back_keys()]

    def press(self, key: str) -> None:
        length = self.playback.length_ms
        if key.startswith("seek "):
            self.playback.seek(length * int(key.split()[1]) / (BAR_WIDTH - 1))
        elif key in tuple("0123456789"):
            self.playback.seek(length * int(key) / 10)
        else:
            super().press(key)

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.Renamed):
            event.apply_to(self._replay.standings)

    def shown(self) -> None:
        async def analyse() -> None:
            with suppress(Refusal):  # the replay is whole without them
                self._outlooks = await self.client.outlooks(self._replay.race)

        if self._outlooks is None:
            self.shell.do(analyse())
        self._ticked = time.monotonic()

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        self.playback.advance((self._ticked - before) * 1000)

    def racers(self) -> list[Racer]:
        """Gives how everyone stands at the moment that is shown."""
        label, score = partial(text.label, among=self.standings), self.playback.score
        return [
            Racer(one.player, label(one), score(one.player), self._outlook(one.player))
            for one in self.standings
            if not one.forfeit
        ]

    @property
    def standings(self) -> list[events.Standing]:
        return self._replay.standings

    def _side(self, player: str) -> list[Text]:
        standings, board = self._replay.standings, self.playback.board(player)
        line = next(line for line in standings if line.player == player)
        status = line.status if self.playback.at_end else board.status
        label = partial(text.label, line, self.client.state.player, among=standings)
        note = "" if status == "playing" else text.status_word(status)
        heading, *rows = headed_board(board, label, note, self.theme)
        last_move = self.playback.last_move(player)
        return [heading, verdict_line(self._outlook(player), last_move, self.theme), *rows]

    def _outlook(self, player: str) -> events.Outlook | None:
        seq = self.playback.board(player).seq
        known = [one for one in self._outlooks or [] if one.player == player and one.seq <= seq]
        return known[-1] if known else None

    def _losses(self) -> list[events.Outlook]:
        losses = [one for one in self._outlooks or [] if one.verdict == "loss" and one.seq]
        return sorted(losses, key=lambda loss: loss.ms)

    def _next_loss(self) -> None:
        losses, playback = self._losses(), self.playback
        loss = next((one for one in losses if one.ms > playback.ms), losses[0])
        playback.playing = False
        playback.seek(loss.ms)
        if loss.reason:
            self.shell.say(loss.reason, "accent")
        if loss.player not in self._pair.showing:
            self._pair.follow([loss.player, self._pair.showing[1]])

    def _ghost(self) -> None:
        race, player = self._replay.race, self._pair.showing[0]
        actions.practise(self.shell, partial(self.client.ghost, race=race, player=player))

    def _review(self) -> None:
        you, showing = self.client.state.player, self._pair.showing
        self.shell.show(
            ReviewPage(self.shell, self._replay.race, you if you in showing else showing[0])
        )

    def _save(self) -> None:
        # The id is the server's word, so it must not be able to name a path.
        race = self._replay.race
        name = f"replay-{race if codes.is_id(race, len(race)) else 'saved'}.json"
        actions.save_file(self.shell, name, json_file(self._replay))
