"""The list of a player's challenges, the page of one, and the keys that send one."""

from contextlib import suppress
from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import challenge_words, text
from basepyramid_cli.terminal.draw.challenge_words import entry_of
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.invitations import Invitation
from basepyramid_cli.terminal.pages.replay import replay_key
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage, RoomPage
from basepyramid_client import Client
from basepyramid_protocol import Code, Refusal, events
from basepyramid_protocol.codes import CHALLENGE_CODE_LENGTH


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
        return self.cursor.draw([challenge_words.row(one, you, now) for one in found])

    def bindings(self) -> list[Key]:
        one = self.cursor.chosen(self.data)
        return [Key("enter", "open", self.opening(ChallengePage, one.challenge))] if one else []


class ChallengePage(FetchedPage[events.Challenge]):
    """Only its Start key begins the attempt."""

    CENTRED = True
    REFRESH_S = 5

    def __init__(self, shell: Shell, code: str) -> None:
        super().__init__(shell)
        self._code = code
        self._review: events.Review | None = None  # of a run that waits for a rival

    async def fetch(self) -> events.Challenge:
        challenge = await self.client.challenge(self._code)
        own = entry_of(challenge, self.client.state.player)
        if self.data is None and challenge.waiting and own and own.left and own.race:
            self.shell.do(self._fetch_review(own.race), quietly=True)
        return challenge

    async def _fetch_review(self, race: str) -> None:
        self._review = await self.client.review(race)

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.ChallengeNews | events.Renamed):
            self.refresh()

    def title(self) -> tuple[str, str]:
        if (challenge := self.data) is None or challenge.rated:
            return "quick match, played apart" if challenge else "challenge", ""
        remaining = challenge.closes_at_ms - self.client.now_ms()
        closes = challenge_words.closing(remaining)
        if self.client.server_is_temporary and remaining > 0:
            closes = "open only while this server runs"
        return f"challenge from {text.marked(challenge.name, challenge.sender)}", closes

    def lines(self, challenge: events.Challenge) -> list[Text]:
        top = [*self._lead(challenge), Text()]
        rows = challenge_words.table_rows(challenge, self.client.state.player)
        return [*top, *self.cursor.draw(rows, len(top))]

    def bindings(self) -> Keys:
        shell, you, challenge = self.shell, self.client.state.player, self.data
        if challenge is None:
            return
        accept = partial(self.client.accept_challenge, self._code)
        if self._can_start(challenge):
            word = "resume" if challenge.attempt == "running" else "start"
            yield Key("s", word, lambda: actions.mind_rounds(shell, accept))
            yield from actions.newcomer_keys(self)
            if any(one.kind == "your_turn" and one.challenge == self._code for one in shell.inbox):
                yield Key("x", "decline", self._decline)
        elif self._is_full(challenge):
            yield Key("s", "start, unranked", lambda: accept(True))
        elif challenge.rated and (rival := challenge.rival):
            yield Key("g", "challenge again", lambda: actions.challenge(shell, rival))
        elif not challenge.rated and challenge.attempt == "finished":
            if code := challenge.sent_back:
                yield Key("g", "your challenge back", self.opening(ChallengePage, code))
            elif any(one.player != you and not one.bot for one in challenge.entries):
                reply = partial(self.client.send_back, self._code)
                yield Key("g", "challenge back", lambda: actions.mind_rounds(shell, reply))
            if challenge.sender == you:
                yield from self._invitation(challenge).keys()
            else:
                yield Key("f", "send it to a friend", lambda: self._send_on(challenge))
        if (row := self.cursor.chosen(challenge.entries)) and row.race:
            yield replay_key(shell, row.race)
            if row.left:
                yield Key("v", "review", self.opening(ReviewPage, row.race, row.player))

    def hint(self) -> Text:
        is_asked = self.data and self._can_start(self.data) and not self.data.generated_names
        return actions.name_question(self, is_hidden=not is_asked)

    def _invitation(self, challenge: events.Challenge) -> Invitation:
        own = entry_of(challenge, self.client.state.player)
        boast = challenge_words.boast(own.left, own.ms) if own else ""
        return Invitation(self, "c", challenge.challenge, boast)

    async def _decline(self) -> None:
        await self.client.decline_challenge(self._code)
        self.shell.back()

    async def _send_on(self, challenge: events.Challenge) -> None:
        """Each sender has a link of their own, so that their friends play against them."""
        if (own := entry_of(challenge, self.client.state.player)) and own.race:
            self.data = await self.client.create_challenge(own.race)
            self._code = self.data.challenge

    def _is_full(self, challenge: events.Challenge) -> bool:
        is_open = self.client.now_ms() < challenge.closes_at_ms
        return is_open and challenge.full and challenge.attempt == "none"

    def _can_start(self, challenge: events.Challenge) -> bool:
        is_open = self.client.now_ms() < challenge.closes_at_ms and not challenge.full
        return challenge.attempt == "running" or (challenge.attempt == "none" and is_open)

    def _lead(self, challenge: events.Challenge) -> list[Text]:
        you, name = self.client.state.player, challenge.name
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
            to = challenge.to.name
            told = f"It is {to}'s turn. They have been told."
            lines.append(self.text(f"{to} declined it." if challenge.declined else told))
        elif not challenge.rated and challenge.sender == you:
            lines += self._invitation(challenge).lines()
        return lines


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


def lobby_keys(page: RoomPage) -> Keys:
    """Gives the key by which somebody who is alone plays now, and is raced later."""
    if page.can("race_later"):
        yield Key("n", "play now", lambda: actions.mind_rounds(page.shell, page.client.race_later))
    if (code := page.room.last_challenge) and not waiting_run(page):
        yield Key("g", "last challenge", page.opening(ChallengePage, code))


def waiting_run(page: RoomPage) -> events.InboxItem | None:
    """Gives the item for a run that was made in this room, if it is this player's turn at it."""
    turns = (one for one in page.shell.inbox if one.kind == "your_turn")
    return next((one for one in turns if one.challenge == page.room.last_challenge), None)


def result_keys(page: RoomPage, result: events.Result) -> Keys:
    """Gives the key that leads from a result to its challenge, if it has or can have one."""

    async def send() -> None:
        challenge = await page.client.create_challenge(result.race)
        shell.show(ChallengePage(shell, challenge.challenge))

    shell, room = page.shell, page.room
    if room.challenge:
        yield Key("enter", "the table", page.opening(ChallengePage, room.challenge))
        return
    rivals = [line.player for line in result.standings if line.ghost and room.apart]
    if rivals:
        yield Key("g", "challenge again", lambda: actions.challenge(shell, rivals[0]))
    is_secret = result.seed is None and (room.day or room.round or room.apart)
    if any(line.player == page.you for line in result.standings) and not (is_secret or room.helped):
        yield Key("", "challenge a friend", send) if rivals else Key("g", "challenge", send)
