"""The page on which players wait for a race."""

import shlex
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.pages import actions, challenges
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys, remove
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS
from basepyramid_protocol.names import printable


class LobbyPage(RoomPage):
    def body(self) -> list[Text]:
        room = self.room
        top = [
            Text(),
            *self._invitation(),
            Text(),
            self.text(room_words.options_line(room), "faint"),
        ]
        question = "" if room.generated_names else actions.name_question(self.shell)
        top.append(self.text(question, "accent", "y"))
        rows = [self._row(player) for player in room.players]
        self._chosen_row()
        height = BODY_HEIGHT - len(top) - 2
        seats = self.cursor.draw(self, rows, height)
        if not self.can("manage") and len(rows) <= height:
            seats = [Text(f" {row}") for row in rows]
        empty = 0 if room.open else room.seats - len(rows)
        more = f" {len(rows)} players: scroll with the arrow keys" if len(rows) > height else ""
        last = f" ({text.count(empty, 'empty seat')})" if empty else ""
        asking = [one for one in room.waiters if not one.looking and one.player != self.you]
        looking = [one for one in room.waiters if one.looking and one.player != self.you]
        others = [
            room_words.about(asking, "is waiting for a seat.", "are waiting for seats."),
            room_words.about(looking, "has opened the link.", "have opened the link."),
        ]
        foot = " ".join(filter(None, [more + last or " ", *others]))
        return text.indent([*top, *seats, self.text(foot, "faint")], 2)

    def hint(self) -> Text:
        room, you = self.room, self.situation
        if room.state == "countdown":
            return self.text(
                room_words.sentences(self.countdown() + ".", room_words.way_in(you)), "accent"
            )
        if words := room_words.way_in(you):
            return self.text(words, "accent")
        if self.can("race_later") and (turn := challenges.waiting_run(self)):
            return self.text(f"{printable(turn.text)} Press n to play.", "accent")
        if self.can("race_later") and room.open and room.host != self.you:
            return self.text(
                "Nobody else is here. Press n to play now: they race you later.", "accent"
            )
        news = room_words.NEWS.get(you.news or "")
        if self.can("ready") and you.waiting_for != "options":
            return self.text(
                room_words.sentences(news, "Press Enter when you are ready."), "accent"
            )
        return self.text(room_words.waiting_for(you, room, self.client.now_ms()), "faint")

    def bindings(self) -> list[Key]:
        client, keys = self.client, []
        if self.can("ready"):
            keys.append(Key("enter", "ready", client.ready))
        elif self.can("unready"):
            keys.append(Key("enter", "not ready", lambda: client.ready(False)))
        keys += self.join_keys()
        if self.can("start"):
            keys.append(Key("s", "start", self._start))
        keys += challenges.lobby_keys(self) + self._host_keys()
        if last := self.room.last_race:
            keys.append(Key("r", "last race", lambda: show_replay(self.shell, last)))
        if self.shell.can_open_to_lan():
            keys.append(Key("o", "", self.shell.offer_lan))
        if self._can_invite():
            keys.append(Key("c", "copy command", self._copy))
            if link := self._link():
                keys.append(Key("b", "copy link", lambda: self.shell.copy(link)))
        return [*keys, *people_keys(self), *actions.name_keys(self.shell), *self.leave_keys()]

    def _host_keys(self) -> list[Key]:
        client, room, keys = self.client, self.room, []
        if self.can("options"):
            lock = "unlock" if room.locked else "lock"
            lifelines = 0 if room.lifelines else actions.USUAL_LIFELINES
            keys += [
                Key("e", "options", lambda: self.shell.show(NewRoomPage(self.shell, room))),
                Key("l", lock, lambda: client.lock(not room.locked)),
                Key("f", "lifelines", lambda: client.configure(lifelines=lifelines)),
            ]
        if self.can("add_bot"):
            keys.append(Key(f"1-{len(LEVELS)}", "add bot", None))
            for number, level in enumerate(LEVELS, start=1):
                keys.append(Key(str(number), "", partial(client.add_bot, level)))
        if self.can("manage") and room.players:
            chosen = room.players[self._chosen_row()]
            if chosen.player != self.you:
                keys.append(Key("k", "remove", lambda: remove(self, chosen)))
                if not chosen.house:
                    keys.append(Key("h", "make host", lambda: client.hand_over(chosen.player)))
            elif len(room.players) > 1:
                keys.append(Key("k", "only host", lambda: client.configure(play=False)))
                keys.append(Key("down", "pick a player", None))
        return keys

    def _chosen_row(self) -> int:
        return self.cursor.follow([one.player for one in self.room.players])

    def _can_invite(self) -> bool:
        """A full room shows its code too, as a friend may need it to come back."""
        return bool(self.room.can_invite) and self.room.room != self.room.watch_code

    def _invitation(self) -> list[Text]:
        watch = [
            self.text("To watch only:", "faint"),
            Text(f"  {self._command('watch', self.room.watch_code)}"),
        ]
        if not self.room.can_invite:
            return []
        if not self._can_invite():
            return watch
        where = "A friend types:"
        if actions.is_local_only(self.shell):
            where = "Only this machine can reach the server. In another terminal, a friend types:"
        lines = [
            self.text(where, "faint"),
            self.text(f"  {self._command('join', self.room.room)}", "accent", "c"),
        ]
        if link := self._link():
            lines += [
                self.text("Or opens, in a browser:", "faint"),
                self.text(f"  {link}", "accent", "b"),
            ]
        offer = self.text(
            "Press o to open the server to your network, and get a link.", "good", "o"
        )
        return [*lines, *watch, *([offer] if self.shell.can_open_to_lan() else [])]

    def _command(self, verb: str, code: str) -> str:
        words = [verb, code, "--server", self.shell.lan_address() or str(self.client.address)]
        if actions.is_local_only(self.shell):
            # With this profile they would be this player, and take this seat.
            other = "friend" if verb == "join" else "fan"
            words += ["--profile", f"{other}2" if self.shell.profile.name == other else other]
        return f"{self.shell.command} {shlex.join(words)}"

    def _link(self) -> str:
        return actions.link_to(self.shell, f"r/{self.room.room}")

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

    def _copy(self) -> None:
        self.shell.copy(self._command("join", self.room.room))
