"""What a player can do to keep their player, or to be rid of it."""

from functools import partial

from rich.text import Text

from basepyramid_cli.playback import json_file
from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions, invitations
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client import Client
from basepyramid_protocol import codes, events


def is_member(shell: Shell) -> bool:
    """A member has no codes of their own, and cannot be switched back to."""
    return codes.is_member_id(shell.client.state.player)


async def check_for_recovery(shell: Shell) -> None:
    """Notes whether to offer a recovery code."""
    if not is_member(shell):
        account = await shell.client.account()
        is_safe = account.has_recovery or account.operator
        shell.needs_recovery = bool(account.stakes) and not is_safe


def recovery_keys(shell: Shell) -> Keys:
    if shell.needs_recovery:
        yield Key("k", "get a recovery code", lambda: show_recovery(shell))


async def show_recovery(shell: Shell) -> None:
    shell.needs_recovery = False  # at once, as a second code would end the first
    code = await shell.client.recovery()
    shell.tell(
        f"Write this down. It is not shown again.\n\n{code}\n\n"
        "It gets your player back anywhere. Anyone who has it can be you.\n"
        f"Give it to `{shell.command} link`, or to Use a code in a browser.",
        read=lambda: None,
    )


async def earlier_players(shell: Shell, *, only_lost: bool = False) -> list[events.Holder]:
    """Gives the other players that this profile has been, and that the server knows."""
    earlier = shell.profile.earlier(str(shell.client.address))
    tokens = [one.token for one in earlier if one.lost or not only_lost]
    holders = await shell.client.recognise(tokens)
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
        return [Text(f" {recovery}"), Text(), *self.cursor.draw(rows, 2)]

    def bindings(self) -> Keys:
        if self.data is None:
            return
        shell, (account, earlier) = self.shell, self.data
        rows: list[events.Device | events.Holder] = [*account.devices, *earlier]
        if isinstance(chosen := self.cursor.chosen(rows), events.Holder):
            yield Key("enter", "switch", partial(switch_to, shell, chosen))
        elif chosen:
            yield Key("enter", "sign out", partial(self._sign_out, account, chosen))
        if not (is_member(shell) or account.operator):
            yield Key("k", "recovery code", partial(self._recovery, account))
            yield Key("", "add a device", lambda: show_link(shell))
        yield Key("", "use a code", partial(self._use_code, account))
        yield Key("", "export", self._export)
        yield Key("", "about this server", lambda: show_about(shell))

    def _device_row(self, device: events.Device) -> str:
        when = "this device" if device.this else ""
        if device.seen_at_ms and not device.this:
            when = f"last used {text.local_day_name(device.seen_at_ms, self.client.now_ms())}"
        return f"{text.fit(device.name or 'Unnamed device', 30)}#{device.device[:4]}  {when:24}"

    def _sign_out(self, account: events.Account, device: events.Device) -> None:
        async def sign_out() -> None:
            left = await self.client.sign_out(device.device)
            if device.this:  # the server now closes the connection, which ends the app
                self.shell.profile.drop(str(self.client.address))
                return
            self.refresh()
            if left.has_recovery:
                self.shell.tell(
                    "Signed out. Whoever has that device may know your recovery code,\n"
                    "or have made another: press k here to replace it."
                )

        question = f"Sign out {device.name or 'that device'}? It will need a code to be you again."
        is_kept = account.has_recovery or account.devices[1:] or is_member(self.shell)
        if device.this and not is_kept:
            question = "Sign out? You have no recovery code, so you will lose this player."
        self.shell.confirm(question, sign_out)

    def _recovery(self, account: events.Account) -> None:
        async def show() -> None:
            await show_recovery(self.shell)
            self.refresh()

        question = "Make a recovery code?"
        if account.has_recovery:
            question = "Make a new recovery code? The one that you have will stop working."
        self.shell.confirm(question, show)

    def _use_code(self, account: events.Account) -> None:
        async def use(code: str) -> None:
            server = str(self.client.address)
            async with Client(server, link=code, held=self.shell.profile.tokens(server)) as other:
                self.shell.switch_player(other.name, str(other.token))

        ask = partial(self.shell.prompt, "A code from another device, or a recovery code:", use)
        who = f"{self.client.name}, who has {' and '.join(account.stakes)}"
        question = f"Stop being {who}? You can switch back later."
        self.shell.confirm(question if account.stakes and not is_member(self.shell) else None, ask)

    async def _export(self) -> None:
        exported = json_file(await self.client.export())
        actions.save_file(self.shell, "basepyramid-data.json", exported)


async def show_link(shell: Shell) -> None:
    link = await shell.client.link()
    typed = invitations.command(shell, "link", codes.in_groups(link.code))
    words = (
        f"To be this player on another device, run this there:\n\n{typed}\n\n"
        f"It works once, for {text.span(link.expires_at_ms - shell.client.now_ms() + 5000)}. "
        f"Anyone who uses it becomes you. {invitations.reach_words(shell)}"
    )
    shell.menu(words, [Key("c", "copy", lambda: shell.copy(typed)), *invitations.reach_keys(shell)])


async def show_about(shell: Shell) -> None:
    about = await shell.client.about()
    words = (
        f"Contact: {about.contact or 'the operator has given none.'}\n\n"
        "The server keeps your name, results, rating, clubs and devices until you delete them. "
        f"It keeps a race's moves for {about.replay_days:g} days."
    )
    if about.guest_days:
        words += "\nA guest with no result, club or recovery code is "
        words += f"deleted after {about.guest_days:g} days away."
    shell.tell(f"{words}\n\n{about.privacy_notice or ''}".strip())
