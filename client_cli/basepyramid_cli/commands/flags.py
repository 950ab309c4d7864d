"""The flags that several commands share, and where on the command line they may go."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from basepyramid_cli.commands.connect import Caller
from basepyramid_cli.commands.request_flags import with_flags
from basepyramid_cli.saved_profiles import DEFAULT
from basepyramid_client.address import DEFAULT_PORT
from basepyramid_protocol.variants import VARIANTS

DataDir = Annotated[Path | None, Option(help="Where the built-in Redis keeps its files.")]
RedisUrl = Annotated[str | None, Option(help="Use this Redis, not the built-in one.")]
PublicUrl = Annotated[str | None, Option(help="The address to put in every link.")]
Ascii = Annotated[bool, Option("--ascii", help="Draw with no Unicode.")]
Json = Annotated[bool, Option("--json", help="Print JSON.", envvar="BASEPYRAMID_JSON")]
Csv = Annotated[bool, Option("--csv", help="Print all of it as CSV.", envvar="BASEPYRAMID_CSV")]
Room = Annotated[list[str], Argument(metavar="CODE", help="A room's code or link.")]
Seed = Annotated[str | None, Option(help="The deal with this seed.")]
Deck = Annotated[str | None, Option(help="These 52 cards, such as '10h, QS, ...'.")]
Variant = Annotated[str, Option(help=f"One of {', '.join(VARIANTS)}.")]


def _caller(
    server: Annotated[
        str | None,
        Option(help="host, host:port or a URL; or `local`. The client remembers it for next time."),
    ] = None,
    name: Annotated[str | None, Option(help="What other players see. It is remembered.")] = None,
    profile: Annotated[str, Option(help="Each profile is a separate player.")] = DEFAULT,
    port: Annotated[int, Option(min=1, max=65535, help="The local server's port.")] = DEFAULT_PORT,
    config_dir: Annotated[Path | None, Option(help="Where profiles are kept.")] = None,
    join_code: Annotated[str | None, Option(help="For a friends-only server, once.")] = None,
) -> Caller:
    return Caller(server, port, name, profile, config_dir, join_code)


def calling(command: Callable[..., object]) -> Callable[..., object]:
    """Gives a command the flags that make its first argument, a Caller."""
    return with_flags(command, _caller)


def each_of(given: list[str] | None) -> tuple[str, ...]:
    """A flag's values, whether it was repeated or given a list."""
    return tuple(" ".join(given or []).replace(",", " ").split())


def command_first(words: list[str], switches: Collection[str]) -> list[str]:
    """Let flags come before the command, and make `play` the command when there is none.

    `switches` are the flags that take no value.
    """
    at = 0
    while at < len(words) and words[at].startswith("-"):
        if words[at] in ("-h", "--help"):
            return words[at:]
        at += 1 if "=" in words[at] or words[at] in switches else 2
    end = at + (2 if words[at : at + 1] in (["admin"], ["tournament"]) else 1)
    return [*(words[at:end] or ["play"]), *words[:at], *words[end:]]
