"""Watching a finished race."""

import time
from functools import partial

from rich.text import Text

from basepyramid_cli.playback import Playback, json_file
from basepyramid_cli.story import Racer, Story, close_finish
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.ui.board_pair import BoardPair, Side
from basepyramid_cli.terminal.ui.page import PARAGRAPH_WIDTH, Key, Keys, Page, Shell, arrow_keys
from basepyramid_protocol import codes, events

BAR_WIDTH = 50


async def show_replay(shell: Shell, race: str, *, at_end: bool = False) -> None:
    page = ReplayPage(shell, await shell.client.replay(race=race))
    if at_end:
        page.playback.step(len(page.playback.moves))
    shell.show(page)


def replay_key(shell: Shell, race: str, label: str = "replay") -> Key:
    return Key("w", label, lambda: show_replay(shell, race))


class ReplayPage(Page):
    def __init__(self, shell: Shell, replay: events.Replay) -> None:
        super().__init__(shell)
        self._replay, self.playback = replay, Playback(replay)
        players = [run.player for run in replay.players]
        players.sort(key=lambda one: one != shell.client.state.player)
        self._pair, self._story = BoardPair(self, players), Story(PARAGRAPH_WIDTH)
        self._ticked, self._told_ms = time.monotonic(), 0.0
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
        playback = self.playback
        if playback.ms < self._told_ms:
            self._story = Story(PARAGRAPH_WIDTH)
        caption, self._told_ms = self._story.caption(playback.ms, self._racers()), playback.ms
        if playback.at_end:
            seed = f"seed {self._replay.seed}" if self._replay.seed else ""
            caption = f"{self.close_finish()}{seed}"
        if caption and (playback.playing or playback.at_end):
            return self.text(caption, "accent")
        done = round(BAR_WIDTH * playback.ms / max(1, playback.length_ms))
        bar = text.bar(BAR_WIDTH - done, BAR_WIDTH, BAR_WIDTH, self.theme)
        for cell in range(BAR_WIDTH):
            bar.stylize(self.theme.style("plain", f"seek {cell}"), cell, cell + 1)
        now, end = text.race_time(int(playback.ms)), text.race_time(playback.length_ms)
        return Text.assemble(f"{now} ", bar, f" {end}")

    def bindings(self) -> Keys:
        playback, replay, you = self.playback, self._replay, self.client.state.player
        # If the seed is secret, it is the answer to `outlooks` that says whether the solver helps.
        has_help = bool(replay.seed or replay.deck) or self._outlooks is not None
        player = you if you in self._pair.showing else self._pair.showing[0]
        yield Key("space", "pause" if playback.playing else "play", playback.toggle)
        if self._losses():
            yield Key("!", "losing move", self._next_loss)
        if has_help or (player == you and replay.kind != "practice"):
            yield Key("v", "review", self.opening(ReviewPage, replay.race, player))
        if has_help or not replay.lifelines:
            yield self.ghost_key("race it")
        yield from arrow_keys("left", "right", "step", playback.step)
        yield from arrow_keys("down", "up", "speed", playback.change_speed)
        yield Key("0-9", "seek", None)
        yield Key("p", "", playback.toggle)
        yield Key("end", "", lambda: playback.seek(playback.length_ms))
        if len(replay.players) > 2:
            yield Key("tab", "next player", lambda: self._pair.switch(1))
            yield Key("shift+tab", "", lambda: self._pair.switch(0))
        yield Key("", "save", self._save)

    def ghost_key(self, label: str) -> Key:
        ghost = partial(self.client.ghost, race=self._replay.race, player=self._pair.showing[0])
        return actions.practice_key(self.shell, label, ghost)

    def close_finish(self) -> str:
        standings = self._replay.standings
        winner, margin = text.label(standings[0], width=24).rstrip(), close_finish(standings)
        return f"{winner} wins {margin}. " if margin else ""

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
            self._outlooks = await self.client.outlooks(self._replay.race)

        if self._outlooks is None:
            self.shell.do(analyse(), quietly=True)
        self._ticked = time.monotonic()

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        playback, made = self.playback, self.playback.made
        playback.advance((self._ticked - before) * 1000)
        passed = playback.moves[made : playback.made]
        if any(isinstance(move, events.Diff) and move.status == "cleared" for move in passed):
            self.shell.cheer()

    def _racers(self) -> list[Racer]:
        """Gives how everyone stands at the moment that is shown."""
        label, score = partial(text.label, among=self._replay.standings), self.playback.score
        return [
            Racer(one.player, label(one), score(one.player), self._outlook(one.player))
            for one in self._replay.standings
            if not one.forfeit
        ]

    def _side(self, player: str) -> Side:
        standings, board = self._replay.standings, self.playback.board(player)
        line = next(line for line in standings if line.player == player)
        status = line.status if self.playback.at_end else board.status
        label = partial(text.label, line, self.client.state.player, among=standings)
        note = "" if status == "playing" else text.status_word(status)
        return Side(board, label, note, self._outlook(player), self.playback.last_move(player))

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

    def _save(self) -> None:
        # The id is the server's word, so it must not be able to name a path.
        race = self._replay.race
        name = f"replay-{race if codes.is_id(race, len(race)) else 'saved'}.json"
        actions.save_file(self.shell, name, json_file(self._replay))
