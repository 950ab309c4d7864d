"""What to send to a friend. It works as it is sent, or else the page says what to do first."""

import shlex
from typing import NamedTuple

from rich.text import Text

from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell
from basepyramid_client import Client


def is_local_only(shell: Shell) -> bool:
    """Says whether this machine alone can reach the server."""
    return shell.client.address.is_loopback and not shell.lan_address()


def link_to(shell: Shell, path: str) -> str:
    """Gives a link to one of the site's pages, or nothing if no other machine could open it."""
    return "" if is_local_only(shell) else shell.client.link_to(path, shell.lan_address())


def command(shell: Shell, verb: str, code: str) -> str:
    words = [verb, code, "--server", shell.lan_address() or str(shell.client.address)]
    if is_local_only(shell):
        # With this profile they would be this player, and take this seat.
        other = "fan" if verb == "watch" else "friend"
        words += ["--profile", f"{other}2" if shell.profile.name == other else other]
    return f"{shell.command} {shlex.join(words)}"


def how_to_open(client: Client) -> str:
    """Says how to let other machines reach a server that another process runs."""
    if client.server_is_temporary:
        return "For another machine, first press f in the terminal that runs this server."
    return "For another machine, first restart the server with `serve --host 0.0.0.0`."


def reach_words(shell: Shell) -> str:
    """Says who can use an invitation, unless anybody can."""
    if shell.can_open_to_lan():
        return "For another machine, first press f: it opens this server to your network."
    if is_local_only(shell):
        return how_to_open(shell.client)
    until = "you quit" if shell.own_server else "the player who runs it quits"
    is_temporary = shell.client.server_is_temporary
    return f"It works on your network, and only until {until}." if is_temporary else ""


def reach_keys(shell: Shell) -> list[Key]:
    return [Key("f", "let a friend in", shell.offer_lan)] if shell.can_open_to_lan() else []


class Invitation(NamedTuple):
    page: Page
    folder: str  # of its page on the site
    code: str
    boast: str = ""

    def lines(self) -> list[Text]:
        page, (link, typed) = self.page, self._ways()
        lines = [page.text("In another terminal on this machine, a friend types:", "faint")]
        if link:
            lines = [
                page.text("Send this to a friend:", "faint"),
                page.text(f"  {link}", "accent", "c"),
                page.text("Or in a terminal, they type:", "faint"),
            ]
        lines.append(page.text(f"  {typed}", "plain" if link else "accent", "copy command"))
        return [*lines, page.text(reach_words(page.shell), "good", "f")]

    def keys(self) -> Keys:
        shell, (link, typed) = self.page.shell, self._ways()
        yield from reach_keys(shell)
        yield Key("c", "copy", lambda: shell.copy(f"{self.boast} {link or typed}".strip()))
        yield Key("", "copy command", lambda: shell.copy(typed))

    def _ways(self) -> tuple[str, str]:
        shell = self.page.shell
        return link_to(shell, f"{self.folder}/{self.code}"), command(shell, "join", self.code)
