"""The list of a player's challenges, the page of one, and the keys that send one."""

from contextlib import suppress
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import challenge_words, text
from basepyramid_cli.terminal.draw.challenge_words import entry_of
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage, review_if_open
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage, RoomPage
from basepyramid_client import Client
from basepyramid_protocol import Code, Refusal, events
from basepyramid_protocol.codes import CHALLENGE_CODE_LENGTH
from basepyramid_protocol.names import printable


class ChallengesPage(FetchedPage[list[events.Challenge]]):
    TITLE = "challenges"
    ROW_CLICK = "enter"

    async def fetch(self) -> list[events.Challenge]:
        found = await self.client.challenges()
        return sorted(found.challenges + found.matches, key=lambda one: not one.news)

    def lines(self, found: list[events.Challenge]) -> list[Text]:
        if not found:
            return self.message("None yet. Finish any race, and send it as a challenge.")
        you, now = self.client.state.player, self.client.now_ms()
        rows = [challenge_words.row(one, you, now) for one in found]
        return [Text(), *text.indent(self.cursor.draw(self, rows, BODY_HEIGHT - 1), 2)]

    def bindings(self) -> list[Key]:
        return [*([Key("enter", "open", self._open)] if self.data else []), *self.back_keys()]

    def _open(self) -> None:
        if self.data:
            self.shell.show(ChallengePage(self.shell, self.cursor.chosen(self.data).challenge))


class ChallengePage(FetchedPage[events.Challenge]):
    """Only its Start key begins the attempt."""

    REFRESH_S = 5

    def __init__(self, shell: Shell, code: str) -> None:
        super().__init__(shell)
        self._code = code
        self._review: events.Review | None = None  # of a run that waits for a rival

    async def fetch(self) -> events.Challenge:
        challenge = await self.client.challenge(self._code)
        own = entry_of(challenge, self.client.state.player)
        if self.data is None and challenge.waiting and own and own.left and own.race:
            self.shell.do(self._fetch_review(own.race))
        return challenge

    async def _fetch_review(self, race: str) -> None:
        self._review = await review_if_open(self.client, race)

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.ChallengeNews | events.Renamed):
            self.refresh()

    def title(self) -> tuple[str, str]:
        if (challenge := self.data) is None or challenge.rated:
            return "quick match, played apart" if challenge else "challenge", ""
        remaining = challenge.closes_at_ms - self.client.now_ms()
        closes = challenge_words.closing(remaining)
        return f"challenge from {text.marked(challenge.name, challenge.sender)}", closes

    def lines(self, challenge: events.Challenge) -> list[Text]:
        top = [Text(), *self._lead(challenge), Text()]
        rows = challenge_words.table_rows(challenge, self.client.state.player)
        table = self.cursor.draw(self, rows, BODY_HEIGHT - len(top))
        return [*map(text.centred, top), *text.indent(table, 6)]

    def bindings(self) -> list[Key]:
        shell, client, challenge, keys = self.shell, self.client, self.data, []
        if challenge and self._can_start(challenge):
            word = "resume" if challenge.attempt == "running" else "start"
            start = partial(client.accept_challenge, self._code)
            keys.append(Key("s", word, lambda: actions.mind_rounds(shell, start)))
            keys += actions.name_keys(shell)
            if any(one.kind == "your_turn" and one.challenge == self._code for one in shell.inbox):
                keys.append(Key("x", "decline", self._decline))
        elif challenge and self._is_full(challenge):
            keys.append(
                Key("s", "play unranked", lambda: client.accept_challenge(self._code, True))
            )
        elif challenge and challenge.rated and (rival := challenge.rival):
            keys.append(Key("b", "rematch", lambda: actions.challenge(shell, rival)))
        elif challenge and not challenge.rated and challenge.attempt == "finished":
            if code := challenge.sent_back:
                keys.append(Key("b", "your reply", lambda: shell.show(ChallengePage(shell, code))))
            elif any(
                one.player != client.state.player and not one.bot for one in challenge.entries
            ):
                reply = partial(client.send_back, self._code)
                keys.append(Key("b", "send one back", lambda: actions.mind_rounds(shell, reply)))
            if challenge.sender == client.state.player:
                keys.append(Key("c", "copy", lambda: shell.copy(share_line(shell, challenge))))
            else:
                keys.append(Key("c", "send it on", lambda: self._send_on(challenge)))
        if challenge and challenge.entries:
            row = self.cursor.chosen(challenge.entries)
            if race := row.race:
                keys.append(Key("r", "replay", lambda: show_replay(shell, race)))
                if row.left:
                    review = ReviewPage(shell, race, row.player)
                    keys.append(Key("v", "review", lambda: shell.show(review)))
        return [*keys, *self.back_keys()]

    def hint(self) -> Text:
        is_asked = self.data and self._can_start(self.data) and not self.data.generated_names
        return self.text(actions.name_question(self.shell) if is_asked else "", "accent", "y")

    async def _decline(self) -> None:
        await self.client.decline_challenge(self._code)
        self.shell.back()

    async def _send_on(self, challenge: events.Challenge) -> None:
        """Each sender has a link of their own, so that their friends play against them."""
        if (own := entry_of(challenge, self.client.state.player)) and own.race:
            self.data = await self.client.create_challenge(own.race)
            self._code = self.data.challenge
            self.shell.copy(share_line(self.shell, self.data))

    def _is_full(self, challenge: events.Challenge) -> bool:
        is_open = self.client.now_ms() < challenge.closes_at_ms
        return is_open and challenge.full and challenge.attempt == "none"

    def _can_start(self, challenge: events.Challenge) -> bool:
        is_open = self.client.now_ms() < challenge.closes_at_ms and not challenge.full
        return challenge.attempt == "running" or (challenge.attempt == "none" and is_open)

    def _lead(self, challenge: events.Challenge) -> list[Text]:
        you, name = self.client.state.player, printable(challenge.name)
        if challenge.attempt == "running":
            return [self.text("  s  Resume  ", "cursor", "s"), Text("Your clock is running.")]
        if self._can_start(challenge):
            lines = [self.text("  s  Start  ", "cursor", "s"), Text()]
            lines.append(Text("One attempt at the same deal. The clock does not stop if you quit."))
            if challenge.sender_is_playing:
                lines.append(self.text(f"{name} is playing it now. You race it next.", "accent"))
            return lines
        if challenge.attempt == "none":
            return [Text("It is full." if self._is_full(challenge) else "It has closed.")]
        if challenge.rated and challenge.total == 1:
            if not challenge.waiting:
                return [Text("This run is unrated.")]
            lines = [Text("Your run waits for a rival.")]
            if review := self._review:
                lines += self.paragraph(review.headline, "accent")
                lines += self.paragraph(review.withheld or "", "faint")
            return lines
        lines = [
            self.text(challenge_words.record_against(one.name, one.versus), "accent")
            for one in challenge.entries
            if one.versus and one.player == challenge.rival
        ]
        if challenge.to and challenge.sender == you and not challenge.rival:
            words = (
                "{} declined it." if challenge.declined else "It is {}'s turn. They have been told."
            )
            lines.append(Text(words.format(printable(challenge.to.name))))
        elif not challenge.rated and challenge.sender == you:
            way_in = self.text(_way_in(self.shell, challenge), "good", "c")
            lines += [Text("Send this to a friend:"), way_in]
        return lines


def share_line(shell: Shell, challenge: events.Challenge) -> str:
    own = entry_of(challenge, shell.client.state.player)
    way_in = _way_in(shell, challenge)
    return f"{challenge_words.boast(own.left, own.ms)} {way_in}" if own else way_in


def _way_in(shell: Shell, challenge: events.Challenge) -> str:
    """Gives its link, or a command if only this machine can reach the server."""
    code = challenge.challenge
    return actions.link_to(shell, f"c/{code}") or f"{shell.command} join {code}"


async def join_or_find(client: Client, code: str) -> events.Room | events.Challenge:
    """Joins a room. For a challenge's code, or a room that has become one, it gives that."""
    if len(code) == CHALLENGE_CODE_LENGTH:
        return await client.challenge(code)
    try:
        return await client.join(code)
    except Refusal as refusal:
        if refusal.code == Code.NO_SUCH_ROOM:
            with suppress(Refusal):
                return await client.challenge(code)
        raise


def lobby_keys(page: RoomPage) -> list[Key]:
    """Gives the key by which somebody who is alone plays now, and is raced later."""
    shell, code = page.shell, page.room.last_challenge
    play = partial(actions.mind_rounds, shell, page.client.race_later)
    keys = [Key("n", "play now", play)] if page.can("race_later") else []
    if code and not waiting_run(page):
        keys.append(Key("g", "last run", lambda: shell.show(ChallengePage(shell, code))))
    return keys


def waiting_run(page: RoomPage) -> events.InboxItem | None:
    """Gives the item for a run that was made in this room, if it is this player's turn at it."""
    turns = (one for one in page.shell.inbox if one.kind == "your_turn")
    return next((one for one in turns if one.challenge == page.room.last_challenge), None)


def result_keys(page: RoomPage) -> list[Key]:
    """Gives the key that leads from a result to its challenge, if it has or can have one."""
    shell, room, result = page.shell, page.room, page.client.state.result
    if code := room.challenge:
        return [Key("enter", "the table", lambda: shell.show(ChallengePage(shell, code)))]
    has_run = result and any(line.player == page.you for line in result.standings)
    is_secret = result and result.seed is None and (room.day or room.round or room.apart)
    rivals = [line for line in result.standings if line.ghost] if result and room.apart else []
    keys = [Key("b", "rematch", partial(actions.challenge, shell, one.player)) for one in rivals]
    if not (result and has_run) or is_secret or room.helped:
        return keys

    async def send() -> None:
        challenge = await page.client.create_challenge(result.race)
        shell.show(ChallengePage(shell, challenge.challenge))

    return [*keys, Key("s", "challenge", send)]
