"""What a player can do to keep their player, or to be rid of it."""

import shlex
from contextlib import suppress
from functools import partial

from rich.text import Text

from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client import Client
from basepyramid_protocol import Refusal, codes, events
from basepyramid_protocol.names import printable


def is_member(shell: Shell) -> bool:
    """A member has no codes of their own, and cannot be switched back to."""
    return codes.is_member_id(shell.client.state.player)


async def check_for_recovery(shell: Shell) -> None:
    """Notes whether to offer a recovery code."""
    if is_member(shell):
        return
    with suppress(Refusal):
        account = await shell.client.account()
        shell.needs_recovery = bool(account.stakes) and not (
            account.has_recovery or account.operator
        )


def recovery_keys(shell: Shell) -> list[Key]:
    if not shell.needs_recovery:
        return []
    return [Key("a", "get a recovery code", lambda: show_recovery(shell))]


async def show_recovery(shell: Shell) -> None:
    shell.needs_recovery = False  # at once, as a second code would end the first
    code = await shell.client.recovery()
    shell.tell(
        f"Write this down. It is not shown again.\n\n{code}\n\n"
        "It gets your player back on any device. Anyone who has it can be you.\n"
        f"Give it to `{shell.command} link`, or to Use a code in a browser."
    )


async def earlier_players(shell: Shell, *, only_lost: bool = False) -> list[events.Holder]:
    """Gives the other players that this profile has been, and that the server knows."""
    earlier = shell.profile.earlier(str(shell.client.address))
    holders = await shell.client.recognise(
        [one.token for one in earlier if one.lost or not only_lost]
    )
    return [one for one in holders if one.player != shell.client.state.player and not one.blank]


def switch_to(shell: Shell, holder: events.Holder) -> None:
    question = f"Be {holder.name} again? You can switch back to {shell.client.name} later."
    if is_member(shell):
        question = f"Be {holder.name} again? This signs {shell.client.name} out here."
    shell.confirm(question, lambda: shell.switch_player(holder.name, holder.token))


class AccountPage(FetchedPage[tuple[events.Account, list[events.Holder]]]):
    TITLE = "your devices and data"

    async def fetch(self) -> tuple[events.Account, list[events.Holder]]:
        return await self.client.account(), await earlier_players(self.shell)

    def lines(self, found: tuple[events.Account, list[events.Holder]]) -> list[Text]:
        account, earlier = found
        rows = [self._device_row(one) for one in account.devices]
        rows += [
            f"{text.fit(one.name, 30)}#{one.player[:4]}  {'an earlier player here':24}"
            for one in earlier
        ]
        recovery = "You have a recovery code."
        if is_member(self.shell):
            recovery = "Your account signs you in on any device."
        elif account.operator:
            recovery = "An operator adds a device with `basepyramid admin link`."
        elif not account.has_recovery:
            recovery = "You have no recovery code. If you lose these devices, you lose your player."
        listed = self.cursor.draw(self, rows, BODY_HEIGHT - 5)
        return text.indent([Text(), Text(f" {recovery}"), Text(), *listed], 1)

    def bindings(self) -> list[Key]:
        shell, keys = self.shell, []
        if self.data is None:
            return self.back_keys()
        rows: list[events.Device | events.Holder] = [*self.data[0].devices, *self.data[1]]
        chosen = self.cursor.chosen(rows)
        if isinstance(chosen, events.Holder):
            keys.append(Key("enter", "switch", partial(switch_to, shell, chosen)))
        else:
            keys.append(Key("enter", "sign out", partial(self._sign_out, chosen)))
        if not (is_member(shell) or self.data[0].operator):
            keys.append(Key("r", "recovery code", self._recovery))
            keys.append(Key("d", "add a device", lambda: show_link(shell)))
        return [
            *keys,
            Key("u", "use a code", self._use_code),
            Key("e", "export", self._export),
            Key("i", "about this server", lambda: shell.show(AboutPage(shell))),
            *self.back_keys(),
        ]

    def _device_row(self, device: events.Device) -> str:
        when = "this device" if device.this else ""
        if device.seen_at_ms and not device.this:
            when = f"last used {text.local_day_name(device.seen_at_ms, self.client.now_ms())}"
        return f"{text.fit(device.name or 'Unnamed device', 30)}#{device.device[:4]}  {when:24}"

    def _sign_out(self, device: events.Device) -> None:
        async def sign_out() -> None:
            account = await self.client.sign_out(device.device)
            if device.this:  # the server now closes the connection, which ends the app
                self.shell.profile.drop(str(self.client.address))
                return
            self.refresh()
            if account.has_recovery:
                self.shell.tell(
                    "Signed out. Whoever has that device may know your recovery code,\n"
                    "or have made another: press r here to replace it."
                )

        question = f"Sign out {device.name or 'that device'}? It will need a code to be you again."
        if device.this:
            account = self.data[0] if self.data else None
            is_kept = account and (account.has_recovery or account.devices[1:])
            if not (is_kept or is_member(self.shell)):
                question = "Sign out? You have no recovery code, so you will lose this player."
        self.shell.confirm(question, sign_out)

    def _recovery(self) -> None:
        async def show() -> None:
            await show_recovery(self.shell)
            self.refresh()

        question = "Make a recovery code?"
        if self.data and self.data[0].has_recovery:
            question = "Make a new recovery code? The one that you have will stop working."
        self.shell.confirm(question, show)

    def _use_code(self) -> None:
        async def use(code: str) -> None:
            server = str(self.client.address)
            async with Client(server, link=code, held=self.shell.profile.tokens(server)) as other:
                self.shell.switch_player(other.name, str(other.token))

        def ask() -> None:
            self.shell.prompt("A code from another device, or a recovery code:", use)

        if self.data and not is_member(self.shell) and (stakes := self.data[0].stakes):
            who = f"{self.client.name}, who has {' and '.join(stakes)}"
            self.shell.confirm(f"Stop being {who}? You can switch back later.", ask)
        else:
            ask()

    async def _export(self) -> None:
        actions.save_file(
            self.shell, "basepyramid-data.json", json_file(await self.client.export())
        )


async def show_link(shell: Shell) -> None:
    link = await shell.client.link()
    server = shell.lan_address() or str(shell.client.address)
    words = shlex.join(["link", codes.in_groups(link.code), "--server", server])
    shell.tell(
        "To be this player on another device, run this there:\n\n"
        f"{shell.command} {words}\n\n"
        f"It works once, for {text.span(link.expires_at_ms - shell.client.now_ms() + 5000)}. "
        "Anyone who uses it becomes you."
    )


class AboutPage(FetchedPage[events.About]):
    TITLE = "about this server"
    _lines = _top = 0

    async def fetch(self) -> events.About:
        return await self.client.about()

    def lines(self, about: events.About) -> list[Text]:
        paragraphs = [
            f"Contact: {about.contact or 'the operator has given none.'}",
            "",
            "The server keeps your name, results, rating, clubs and devices until you delete them. "
            f"It keeps a race's moves for {about.replay_days:g} days.",
        ]
        if about.guest_days:
            paragraphs.append(
                "A guest with no result, club or recovery code is deleted after "
                f"{about.guest_days:g} days away."
            )
        paragraphs += ["", *(about.privacy_notice or "").splitlines()]
        wrapped = [
            line.plain
            for paragraph in paragraphs
            for line in Text(printable(paragraph)).wrap(self.shell.console, text.WIDTH - 6)
        ]
        self._lines = len(wrapped)
        shown = wrapped[self._top :]
        return text.indent([Text(), *map(Text, shown)], 3)

    def bindings(self) -> list[Key]:
        label = "scroll" if self._lines >= BODY_HEIGHT else ""
        return [*arrow_keys("up", "down", label, self._scroll), *self.back_keys()]

    def _scroll(self, by: int) -> None:
        self._top = max(0, min(self._top + by, self._lines - BODY_HEIGHT + 1))
