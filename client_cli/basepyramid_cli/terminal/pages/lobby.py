"""The page on which players wait for a race."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.pages import actions, challenges
from basepyramid_cli.terminal.pages.invitations import Invitation, command
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys, remove
from basepyramid_cli.terminal.pages.replay import replay_key
from basepyramid_cli.terminal.ui.page import PARAGRAPH_WIDTH, Key, Keys
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS


class LobbyPage(RoomPage):
    HAS_EMBLEM = True

    def body(self) -> list[Text]:
        room = self.room
        top = [*self._invitation(), self.text(room_words.options_line(room), "faint")]
        top += [actions.name_question(self, is_hidden=room.generated_names), Text()]
        rows = [self._row(player) for player in room.players]
        self._chosen()
        seats = self.cursor.draw(rows, len(top) + 2)
        if not self.can("manage") and len(seats) == len(rows):
            seats = [Text(f" {row}") for row in rows]
        empty = 0 if room.open else room.seats - len(rows)
        more = f" {len(rows)} players: scroll with the arrow keys" if rows[len(seats) :] else ""
        last = f" ({text.count(empty, 'empty seat')})" if empty else ""
        asking = [one for one in room.waiters if not one.looking and one.player != self.you]
        looking = [one for one in room.waiters if one.looking and one.player != self.you]
        others = [
            room_words.about(asking, "is waiting for a seat.", "are waiting for seats."),
            room_words.about(looking, "has opened the link.", "have opened the link."),
        ]
        foot = " ".join(filter(None, [more + last or " ", *others]))
        return [*top, *seats, self.text(text.fit(foot, PARAGRAPH_WIDTH), "faint")]

    def hint(self) -> Text:
        room, you = self.room, self.situation
        words = room_words.way_in(you)
        if room.state == "countdown":
            words = room_words.sentences(self.countdown() + ".", words)
        elif not words and self.can("race_later") and (turn := challenges.waiting_run(self)):
            words = f"{turn.text} Press n to play."
        elif not words and self.can("race_later") and room.open and room.host != self.you:
            words = "Nobody else is here. Press n to play now: they race you later."
        elif not words and self.can("ready") and you.waiting_for != "options":
            news = room_words.NEWS.get(you.news or "")
            words = room_words.sentences(news, "Press Enter when you are ready.")
        waiting = room_words.waiting_for(you, room, self.client.now_ms())
        return self.text(words or waiting, "accent" if words else "faint")

    def bindings(self) -> Keys:
        client, room = self.client, self.room
        if (wants := self.can("ready")) or self.can("unready"):
            yield Key("enter", "ready" if wants else "not ready", lambda: client.ready(wants))
        yield from self.join_keys()
        yield from challenges.lobby_keys(self)
        if self._can_invite():
            yield from Invitation(self, "r", room.room).keys()
        if self.can("start"):
            yield Key("s", "start", self._start)
        yield from actions.newcomer_keys(self)
        if self.can("add_bot"):
            yield Key("b", "add a bot", self._choose_bot)
        if self.can("options"):
            lifelines = 0 if room.lifelines else actions.USUAL_LIFELINES
            yield Key("e", "options", self.opening(NewRoomPage, room))
            yield Key("+", "lifelines", lambda: client.configure(lifelines=lifelines))
            yield self.lock_key()
        if room.last_race:
            yield replay_key(self.shell, room.last_race, "replay the last race")
        if self.can("manage") and (chosen := self._chosen()):
            if chosen.player != self.you:
                yield Key("x", f"remove {self.label(chosen)}", lambda: remove(self, chosen))
                if not chosen.house:
                    yield Key("h", "make them host", lambda: client.hand_over(chosen.player))
            elif len(room.players) > 1:
                yield Key("", "host without playing", lambda: client.configure(play=False))
                yield Key("down", "pick a player", None)
        yield from people_keys(self)

    def _choose_bot(self) -> None:
        keys = [Key("", name.capitalize(), partial(self.client.add_bot, name)) for name in LEVELS]
        self.shell.menu("Add a bot. They go from the weakest to the strongest.", keys)

    def _chosen(self) -> events.Player | None:
        return self.cursor.follow(self.room.players, lambda one: one.player)

    def _can_invite(self) -> bool:
        """A full room shows its code too, as a friend may need it to come back."""
        return bool(self.room.can_invite) and self.room.room != self.room.watch_code

    def _invitation(self) -> list[Text]:
        if not self.room.can_invite:
            return []
        join = Invitation(self, "r", self.room.room).lines() if self._can_invite() else []
        watch = f"  {command(self.shell, 'watch', self.room.watch_code)}"
        return [*join, Text(), self.text("To watch only:", "faint"), Text(watch), Text()]

    def _row(self, player: events.Player) -> str:
        away = player.player in self.client.state.presence.away
        state = "away" if away else "ready" if player.ready else "not ready"
        host = "host" if player.player == self.room.host and self.room.can_invite else ""
        has_score = self.room.first_to or any(other.wins for other in self.room.players)
        wins = text.count(player.wins, "win") if has_score else ""
        return f"{self.label(player, 32)} {host:6}{state:11}{wins:8}"

    def _start(self) -> None:
        left_out = room_words.players(self.room, self.situation.left_out)
        who = room_words.about(left_out, "is away or not ready.", "are away or not ready.")
        question = f"{who}\nStart without them? They watch, and keep their wins."
        self.shell.confirm(who and question, self.client.start)
