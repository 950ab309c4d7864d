"""The `basepyramid` command, to which each module beside this one adds its own commands."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import typer

from basepyramid_cli.commands import running

Function = TypeVar("Function", bound=Callable[..., object])

app = typer.Typer(
    callback=lambda: None,  # so that it stays a group when only one command has been imported
    help="Race Base Pyramid Solitaire. With no command, `play` opens the terminal client.\n\n"
    "Every flag is also a variable: --data-dir is BASEPYRAMID_DATA_DIR. --version prints the "
    "release.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(function: Function, group: typer.Typer = app) -> Function:
    """Makes a function a command. If it gives a coroutine, that is run to its end."""

    @wraps(function)
    def run(**given: Any) -> None:
        if inspect.iscoroutine(work := function(**given)):
            running.finish(work)

    group.command(context_settings={"auto_envvar_prefix": "BASEPYRAMID"})(run)
    return function


def group_of_commands(name: str, about: str) -> Callable[[Function], Function]:
    """Gives what `command` is, for the commands that follow this name."""
    group = typer.Typer(help=about, no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(group, name=name)
    return partial(command, group=group)
