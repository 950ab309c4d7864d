"""Choosing a server, starting the local one if need be, and saying hello as the saved player."""

import getpass
import logging
import platform
import sys
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from platformdirs import user_config_path, user_data_path

from basepyramid_cli.saved_profiles import DEFAULT, Identity, SavedProfile
from basepyramid_client.address import LOCAL_HOST, Address, join_code_in, parse_room
from basepyramid_client.client import Client
from basepyramid_client.connection import Unreachable
from basepyramid_protocol.errors import NEEDS_JOIN_CODE, SIGN_IN_ENDED, Code, Refusal
from basepyramid_protocol.names import check_name, printable

if TYPE_CHECKING:
    from basepyramid_server.node.server import Node

LOCAL = "local"
DEVICE = f"Terminal on {platform.system().replace('Darwin', 'macOS')}"[:24]
LOST_TOKENS_TRIED = 3
LOST = (
    "This server no longer knows your player, so you are a new guest. If its data is only missing, "
    "you will be offered them again."
)

T = TypeVar("T")


@dataclass
class Caller:
    """Who is connecting, and where to, as the command line gave it."""

    server: str | None
    port: int
    name: str | None
    profile_name: str
    config_dir: Path | None
    join_code: str | None = None
    read_only: bool = False  # it makes no player if it has none

    def __post_init__(self) -> None:
        self.profile = SavedProfile(
            self.config_dir or user_config_path("basepyramid"), self.profile_name
        )
        self.news = ""  # what became of the saved player, if anything did
        self.name = None if self.name is None else check_name(self.name)
        chosen = self.server or self.profile.read().server or LOCAL
        self.is_local = chosen.strip().lower() == LOCAL
        self.address = Address(LOCAL_HOST, self.port) if self.is_local else Address.parse(chosen)

    def following(self, words: list[str]) -> tuple["Caller", str]:
        """The code in these words; and this caller, at the link's server if they are a link."""
        linked, code = parse_room(" ".join(words))
        join_code = self.join_code or join_code_in(" ".join(words))
        return replace(self, server=str(linked), join_code=join_code) if linked else self, code


async def saying_where(client: Client, request: Awaitable[T]) -> T:
    try:
        return await request
    except Refusal as refusal:
        raise Refusal(refusal.code, f"On {client.address}: {refusal.message}") from None


def data_folder(given: Path | None) -> Path:
    return given or user_data_path("basepyramid")


@asynccontextmanager
async def connected(
    caller: Caller, *, local_data: Path | None = None, read_only: bool = False
) -> AsyncIterator[tuple[Client, "Node | None"]]:
    """Gives a client, and the server that it started, if any. It needs `local_data` for that."""
    caller.read_only = read_only
    async with AsyncExitStack() as stack:
        node = None
        try:
            client = await _hello(caller)
        except Unreachable as failure:
            if not (local_data and caller.is_local and failure.nothing_listens):
                if not caller.is_local and not caller.server:
                    failure.message = f"{failure.message[:-1]} (--server local plays here instead)."
                raise
            node = await stack.enter_async_context(_own_server(caller.port, local_data))
            client = await _hello(caller)
        stack.push_async_callback(client.close)
        if caller.news:
            print(printable(caller.news), file=sys.stderr)
        yield client, node


def remember_server(caller: Caller, client: Client) -> None:
    """Makes the server that was named the usual one, unless it will stop when a friend quits."""
    if caller.server:
        # The local server under another name must stay one that can be started.
        local = caller.is_local or caller.address == Address(LOCAL_HOST, caller.port)
        if local or not client.server_is_temporary:
            caller.profile.remember(server=None if local else str(caller.address))


def signed_out(caller: Caller, refusal: Refusal) -> Refusal:
    """Forgets a member whose sign-in has ended, and gives the refusal with what to do next."""
    caller.profile.drop(str(caller.address))
    advice = "Give its link to `basepyramid link`, or start again to play as a guest."
    return Refusal(refusal.code, f"{refusal.message} {advice}", refusal.reason)


async def _hello(caller: Caller) -> Client:
    server = str(caller.address)
    known = caller.profile.identity(server)
    client = await _hello_as_saved(caller, known) if known else await _first_hello(caller)
    if client.token is None:
        caller.news = ""
        return client
    identity = Identity(client.name, client.token, is_named=caller.name is not None)
    if known and known.token == client.token:
        identity.room = known.room
        identity.is_named |= known.is_named
    try:
        caller.profile.keep(server, identity, lost=True)
    except Refusal:
        await client.close()
        raise
    return client


async def _hello_as_saved(caller: Caller, known: Identity) -> Client:
    """Tries the saved token, then those that the server once lost, and last makes a new player."""
    lost = [one.token for one in caller.profile.earlier(str(caller.address)) if one.lost]
    for token in (known.token, *lost[:LOST_TOKENS_TRIED]):
        try:
            client = await _connect(caller, caller.name, token)
        except Refusal as refusal:
            if refusal.code != Code.BAD_TOKEN:
                raise
            if refusal.reason == SIGN_IN_ENDED and token == known.token:
                raise signed_out(caller, refusal) from None
        else:
            caller.news = "" if token == known.token else f"You are {client.name} again."
            return client
    caller.news = LOST
    return await _connect(caller, caller.name)  # not under the old name, which may be deleted


async def _first_hello(caller: Caller) -> Client:
    try:
        return await _connect(caller, caller.name or _first_name(caller.profile))
    except Refusal as refusal:
        if caller.name or refusal.code != Code.BAD_MESSAGE:
            raise
    return await _connect(caller, None)  # the server blocks a name that they did not even choose


async def _connect(caller: Caller, name: str | None, token: str | None = None) -> Client:
    options: dict[str, Any] = {"wait": True, "device": DEVICE, "guide": True}
    options |= {"join_code": caller.join_code, "read_only": caller.read_only}
    client = Client(str(caller.address), name=name, token=token, **options)
    try:
        await client.connect()
    except Refusal as refusal:
        if refusal.reason != NEEDS_JOIN_CODE or caller.join_code:
            raise
        if not (sys.stdin and sys.stdin.isatty() and (typed := _ask_for_join_code(refusal))):
            raise Refusal(refusal.code, f"{refusal.message} Add --join-code WORDS.") from None
        caller.join_code = join_code_in(typed) or typed
        return await _connect(caller, name)
    if client.server_version is None:
        await client.close()
        why = f"The server at {caller.address} is too old for this client. Play in a browser."
        raise Refusal(Code.UNSUPPORTED_VERSION, why)
    return client


def _ask_for_join_code(refusal: Refusal) -> str:
    print(printable(refusal.message), "Join code: ", sep="\n", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _first_name(profile: SavedProfile) -> str | None:
    """The name that they use elsewhere, or else their profile's or their login's."""
    for identity in profile.read().identities.values():
        return identity.name
    with suppress(Refusal, OSError, KeyError):
        return check_name(getpass.getuser() if profile.name == DEFAULT else profile.name)
    return None


@asynccontextmanager
async def _own_server(port: int, data_dir: Path) -> AsyncIterator["Node"]:
    from basepyramid_server.node.server import running_node
    from basepyramid_server.runtime.settings import Settings

    async with running_node(Settings(LOCAL_HOST, port, data_dir, temporary=True)) as node:
        # The screen belongs to the app.
        log = data_dir.expanduser() / "server.log"
        logging.basicConfig(handlers=[logging.FileHandler(log, "w", delay=True)])
        yield node
