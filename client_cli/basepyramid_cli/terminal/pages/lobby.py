"""The page on which players wait for a race."""

import shlex
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Cursor, Key, RoomPage, Shell
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS, Level


class LobbyPage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._cursor = Cursor()

    def body(self) -> list[Text]:
        room = self.room
        top = [
            Text(),
            *self._invitation(),
            Text(),
            self.text(room_words.options_line(room), "faint"),
        ]
        top.append(self.text(actions.name_question(self.shell), "accent", "y"))
        rows = [self._row(player) for player in room.players]
        height = BODY_HEIGHT - len(top) - 2
        if self._is_host() or len(rows) > height:
            seats = self._cursor.draw(self, rows, height)
        else:
            seats = [Text(f" {row}") for row in rows]
        empty = room.seats - len(rows)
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
        room, me = self.room, self.client.state.me
        if room.state == "countdown":
            return self.text(self.countdown(), "accent")
        if room.waiting_for == "deal":
            return self.text(
                "All ready. Waiting for the server to prove a deal winnable.", "accent"
            )
        if me and not me.ready:
            return self.text("Press Enter when you are ready.", "accent")
        if self.client.state.waiter:
            return self.text(room_words.turn_words(self.client.state, room), "accent")
        return self.text(room_words.waiting_for(self.client.state, room), "faint")

    def bindings(self) -> list[Key]:
        client, do, room, me = self.client, self.shell.do, self.room, self.client.state.me
        keys = []
        if me:
            word = "not ready" if me.ready else "ready"
            keys.append(Key("enter", word, lambda: do(client.ready(not me.ready))))
        keys += self.join_keys()
        if self._is_host() or (room.host_away and (me or client.state.waiter)):
            keys.append(Key("s", "start", self._start))
        if self._is_host():
            lock = "unlock" if room.locked else "lock"
            keys.append(Key("e", "options", lambda: self.shell.show(NewRoomPage(self.shell, room))))
            keys.append(Key("l", lock, lambda: do(client.lock(not room.locked))))
            lifelines = 0 if room.lifelines else actions.USUAL_LIFELINES
            keys.append(Key("f", "lifelines", lambda: do(client.configure(lifelines=lifelines))))
            if len(room.players) < room.seats:
                keys.append(Key(f"1-{len(LEVELS)}", "add bot", None))
                for number, level in enumerate(LEVELS, start=1):
                    keys.append(Key(str(number), "", partial(self._add_bot, level)))
            chosen = room.players[self._cursor.row % len(room.players)] if room.players else None
            if chosen and chosen.player != self.you:
                keys.append(Key("k", "kick", lambda: self._kick(chosen)))
                keys.append(Key("h", "make host", lambda: do(client.hand_over(chosen.player))))
            elif len(room.players) > 1:
                keys.append(Key("down", "pick a player", None))
        if self.shell.can_open_to_lan():
            keys.append(Key("o", "", self.shell.offer_lan))
        link = Key("b", "copy link", lambda: self.shell.copy(self._link()))
        return [
            *keys,
            Key("c", "copy", self._copy),
            link,
            *people_keys(self),
            *actions.name_keys(self.shell),
            self.leave_key(),
        ]

    def press(self, key: str) -> None:
        self._cursor.press(key, len(self.room.players))
        super().press(key)

    def _invitation(self) -> list[Text]:
        watch = [
            self.text("To watch only:", "faint"),
            Text(f"  {self._command('watch', self.room.watch_code)}"),
        ]
        if self.room.can_invite is False:
            return []
        if not self.knows_code():
            return watch
        where = "A friend types:"
        if self._is_local_only():
            where = "Only this machine can reach the server. In another terminal, a friend types:"
        offer = self.text("Press o to open the server to your network.", "good", "o")
        return [
            self.text(where, "faint"),
            self.text(f"  {self._command('join', self.room.room)}", "accent", "c"),
            self.text("Or opens, in a browser:", "faint"),
            self.text(f"  {self._link()}", "accent", "b"),
            *watch,
            *([offer] if self.shell.can_open_to_lan() else []),
        ]

    def _command(self, verb: str, code: str) -> str:
        words = [verb, code, "--server", self.shell.lan_address() or str(self.client.address)]
        if self._is_local_only():
            # With this profile they would be this player, and take this seat.
            other = "friend" if verb == "join" else "fan"
            words += ["--profile", f"{other}2" if self.shell.profile.name == other else other]
        return f"{self.shell.command} {shlex.join(words)}"

    def _link(self) -> str:
        return actions.link_to(self.shell, f"r/{self.room.room}")

    def _is_local_only(self) -> bool:
        return self.client.address.is_loopback and not self.shell.lan_address()

    def _row(self, player: events.Player) -> str:
        away = player.player in self.client.state.presence.away
        state = "away" if away else "ready" if player.ready else "not ready"
        host = "host" if player.player == self.room.host else ""
        has_score = self.room.first_to or any(other.wins for other in self.room.players)
        wins = text.count(player.wins, "win") if has_score else ""
        return f"{self.label(player, 32)} {host:6}{state:11}{wins:8}"

    def _is_host(self) -> bool:
        return self.room.host == self.you

    def _start(self) -> None:
        def start() -> None:
            self.shell.do(self.client.start())

        if left_out := room_words.unready(self.client.state, self.room):
            who = room_words.about(left_out, "is not ready.", "are not ready.")
            self.shell.confirm(
                f"{who}\nStart without them? They watch, and keep their wins.", start
            )
        else:
            start()

    def _add_bot(self, level: Level) -> None:
        self.shell.do(self.client.add_bot(level))

    def _kick(self, player: events.Player) -> None:
        self.shell.confirm(
            f"Remove {self.label(player)} from the room for good?",
            lambda: self.shell.do(self.client.kick(player.player)),
        )

    def _copy(self) -> None:
        verb = "join" if self.knows_code() else "watch"
        self.shell.copy(self._command(verb, self.room.room))
