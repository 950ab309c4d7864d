"""Runs the command line. A command's module is imported only if it is needed, as some are slow."""

import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from basepyramid_cli.commands.app import app
from basepyramid_cli.commands.flags import command_first
from basepyramid_protocol import Refusal
from basepyramid_protocol.names import printable
from basepyramid_protocol.release import RELEASE

# Each module's commands, in the order of the help.
MODULES = {
    "play": ("play", "create", "join", "watch", "quick", "daily"),
    "challenges": ("challenge", "challenges"),
    "replays": ("replay", "verify"),
    "listings": ("rooms", "leaderboard"),
    "account": ("link", "export", "forget"),
    "serve": ("serve",),
    "loadtest": ("loadtest",),
    "demo": ("demo",),
    "solve": ("solve",),
    "admin": ("admin",),
    "tournament": ("tournament",),
}


def _load(words: list[str], otherwise: Iterable[str]) -> None:
    """Imports the commands that these words may name."""
    named = [module for module, commands in MODULES.items() if set(commands) & set(words)]
    for module in named or otherwise:
        import_module(f"{__package__}.{module}")


def _switches() -> set[str]:
    commands = getattr(typer.main.get_command(app), "commands", {}).values()
    flags = (flag for one in commands for flag in one.params if getattr(flag, "is_flag", False))
    return {name for flag in flags for name in (*flag.opts, *flag.secondary_opts)}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    if (words := sys.argv[1:]) == ["--version"]:
        print(f"basepyramid {RELEASE}")
        return
    _load(words, MODULES if words[:1] in (["-h"], ["--help"]) else ["play"])
    words = command_first(words, _switches())
    _load(words[:1], MODULES)
    try:
        app(words, prog_name="basepyramid")
    except Refusal as refusal:
        sys.exit(printable(refusal.message))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
