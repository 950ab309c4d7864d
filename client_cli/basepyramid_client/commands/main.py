"""The command line: every command and flag. The work is in the modules beside this one."""

import io
import os
import sys
from collections.abc import Awaitable, Callable, Coroutine
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from basepyramid_client.address import DEFAULT_PORT, LOCAL_HOST, parse_room
from basepyramid_client.client import Client
from basepyramid_client.commands import running
from basepyramid_client.commands.connect import Caller, data_folder
from basepyramid_client.profile import DEFAULT
from basepyramid_protocol import Refusal, requests
from basepyramid_protocol.fields import MAX_SEATS
from basepyramid_protocol.names import printable

app = typer.Typer(
    help="Race Base Pyramid Solitaire. With no command, `play` opens the terminal client.\n\n"
    "Every flag is also a variable: --data-dir is BASEPYRAMID_DATA_DIR. --version prints the "
    "release.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
command = app.command(context_settings={"auto_envvar_prefix": "BASEPYRAMID"})

Server = Annotated[
    str | None,
    Option(help="host, host:port or a URL; or `local`. The client remembers it for next time."),
]
Port = Annotated[int, Option(min=1, max=65535, help="The local server's port.")]
Name = Annotated[str | None, Option(help="What other players see. It is remembered.")]
ProfileName = Annotated[str, Option(help="Each profile is a separate player.")]
ConfigDir = Annotated[Path | None, Option(help="Where profiles are kept.")]
DataDir = Annotated[Path | None, Option(help="Where the built-in Redis keeps its files.")]
Ascii = Annotated[bool, Option("--ascii", help="Draw with no Unicode.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Room = Annotated[list[str], Argument(metavar="CODE", help="A room's code or link.")]
Seed = Annotated[str | None, Option(help="The deal with this seed.")]
Deck = Annotated[str | None, Option(help="These 52 cards, such as '10h, QS, ...'.")]
Variant = Annotated[str, Option(help="The game.")]

_SWITCHES = {"--ascii", "--json", "--public", "--play", "--no-play", "--no-rate-limits"}


class Watching(StrEnum):
    live = "live"
    delayed = "delayed"
    progress = "progress"


@command
def play(
    server: Server = None,
    name: Name = None,
    profile: ProfileName = DEFAULT,
    ascii: Ascii = False,
    port: Port = DEFAULT_PORT,
    data_dir: DataDir = None,
    config_dir: ConfigDir = None,
) -> None:
    """Open the terminal client, starting the local server if none runs."""
    _open(Caller(server, port, name, profile, config_dir), ascii, data_folder(data_dir))


@command
def create(
    seats: Annotated[int, Option(min=1, max=MAX_SEATS)] = 2,
    bots: Annotated[int, Option(min=0, max=MAX_SEATS, help="Seats for the server's bots.")] = 0,
    public: Annotated[bool, Option("--public", help="List the room for anyone to find.")] = False,
    play: Annotated[bool, Option(help="Take a seat, or only host.")] = True,
    watching: Annotated[
        Watching, Option(case_sensitive=False, help="What spectators see.")
    ] = Watching.live,
    time_limit: Annotated[int, Option(min=1, max=3600, help="In seconds.")] = 600,
    countdown: Annotated[int, Option(min=0, max=30, help="In seconds.")] = 3,
    finish_window: Annotated[
        int, Option(min=1, max=3600, help="Seconds that the rest get after the first clear.")
    ] = 120,
    variant: Variant = "base",
    seed: Seed = None,
    deck: Deck = None,
    server: Server = None,
    name: Name = None,
    profile: ProfileName = DEFAULT,
    ascii: Ascii = False,
    port: Port = DEFAULT_PORT,
    data_dir: DataDir = None,
    config_dir: ConfigDir = None,
) -> None:
    """Make a room and open its lobby."""
    options: dict[str, Any] = {
        "seats": seats,
        "bots": bots,
        "public": public,
        "play": play,
        "watching": watching.value,
        "time_limit_s": time_limit,
        "countdown_s": countdown,
        "finish_window_s": finish_window,
        "variant": variant.strip().lower(),
        "seed": seed and seed.strip(),
        "deck": deck,
    }
    requests.Create(**options)  # refuses a bad seed or deck before any server is started
    caller = Caller(server, port, name, profile, config_dir)
    _open(caller, ascii, data_folder(data_dir), lambda client: client.create(**options))


def _entrance(enter: Callable[[Client, str], Awaitable[object]]) -> Callable[..., None]:
    def enter_room(
        room: Room,
        server: Server = None,
        name: Name = None,
        profile: ProfileName = DEFAULT,
        ascii: Ascii = False,
        port: Port = DEFAULT_PORT,
        config_dir: ConfigDir = None,
    ) -> None:
        linked, code = parse_room(" ".join(room))
        caller = Caller(str(linked) if linked else server, port, name, profile, config_dir)

        async def enter_or_say_where(client: Client) -> None:
            try:
                await enter(client, code)
            except Refusal as refusal:
                raise Refusal(refusal.code, f"On {client.address}: {refusal.message}") from None

        _open(caller, ascii, None, enter_or_say_where)

    enter_room.__name__ = enter.__name__
    return enter_room


join = command(_entrance(Client.join))
join.__doc__ = "Take a seat in a room, or take yours back."
watch = command(_entrance(Client.watch))
watch.__doc__ = "Watch a room."


@command
def rooms(
    json: Json = False,
    server: Server = None,
    profile: ProfileName = DEFAULT,
    port: Port = DEFAULT_PORT,
    config_dir: ConfigDir = None,
) -> None:
    """List a server's public rooms."""
    from basepyramid_client.commands.rooms import list_rooms

    _run(list_rooms(Caller(server, port, None, profile, config_dir), json))


@command
def serve(
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = LOCAL_HOST,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    data_dir: DataDir = None,
    redis_url: Annotated[str | None, Option(help="Use this Redis, not the built-in one.")] = None,
    no_rate_limits: Annotated[
        bool, Option("--no-rate-limits", help="Turn off every rate limit, for load tests.")
    ] = False,
    deal_pool: Annotated[
        int, Option(min=0, max=100_000, help="Proved deals to keep ready. 0 proves none here.")
    ] = 64,
    room_expiry: Annotated[
        int, Option(min=1, max=30 * 86400, help="Seconds that a room outlasts its last visitor.")
    ] = 900,
) -> None:
    """Run a server."""
    from basepyramid_client.commands import serve
    from basepyramid_server.node.settings import Settings

    folder = data_folder(data_dir)
    settings = Settings(host, port, folder, redis_url, not no_rate_limits, deal_pool, room_expiry)
    running.run(serve.serve(settings), fast=True)  # a signal is how it is meant to end


@command
def demo(ascii: Ascii = False) -> None:
    """Race two bots on a throwaway server, and print what a spectator sees."""
    from basepyramid_client.commands import demo

    _run(demo.demo(ascii))


@command
def solve(
    variant: Variant = "base",
    seed: Seed = None,
    deck: Deck = None,
    file: Annotated[Path | None, Option(help="A deck a line; - reads standard input.")] = None,
    time_limit: Annotated[float, Option(min=0, help="Seconds for each deal.")] = 10,
    json: Json = False,
) -> None:
    """Say whether deals can be won, and how. Needs no server."""
    from basepyramid_client.commands.solve import solve_deals

    solve_deals(variant, seed, deck, file, time_limit, json)


def _open(
    caller: Caller,
    force_ascii: bool,
    local_data: Path | None,
    enter: Callable[[Client], Awaitable[object]] | None = None,
) -> None:
    from basepyramid_client.commands import play

    _run(play.play(caller, force_ascii=force_ascii, local_data=local_data, enter=enter))


def _run(work: Coroutine[Any, Any, None]) -> None:
    if signal := running.run(work):
        sys.exit(128 + signal)


def command_first(words: list[str]) -> list[str]:
    """Let flags come before the command, and make `play` the command when there is none."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        if words[at] in ("-h", "--help"):
            return words[at:]
        at += 1 if "=" in words[at] or words[at] in _SWITCHES else 2
    return [*(words[at : at + 1] or ["play"]), *words[:at], *words[at + 1 :]]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    if sys.argv[1:] == ["--version"]:
        print(f"basepyramid {version('basepyramid')}")
        return
    try:
        app(command_first(sys.argv[1:]), prog_name="basepyramid")
    except Refusal as refusal:
        sys.exit(printable(refusal.message))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
