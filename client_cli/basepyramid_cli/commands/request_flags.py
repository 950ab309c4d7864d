"""Gives a command a flag for each field of a request, so that an option is declared only once."""

import inspect
from collections.abc import Callable, Collection
from enum import StrEnum
from functools import wraps
from typing import Annotated, Any, TypeAlias

from msgspec import NODEFAULT, UNSET
from msgspec import inspect as types
from typer import Option

from basepyramid_protocol.fields import Message

Command: TypeAlias = Callable[..., object]
_FLAG_NAMES = {"open_s": "open_for"}  # any other is its field's name, without the unit


def with_flags(
    command: Command, gather: Callable[..., object], flags: Collection[inspect.Parameter] = ()
) -> Command:
    """Has `gather` make a command's first argument, from `flags` or else from its own."""
    flags = flags or inspect.signature(gather).parameters.values()
    first, *own = inspect.signature(command).parameters.values()

    @wraps(command, assigned=("__name__", "__doc__"))
    def with_more(**given: Any) -> object:
        given[first.name] = gather(**{flag.name: given.pop(flag.name) for flag in flags})
        return command(**given)

    everything = [*own, *flags]
    with_more.__signature__ = inspect.Signature(everything)  # type: ignore[attr-defined]
    with_more.__annotations__ = {parameter.name: parameter.annotation for parameter in everything}
    return with_more


def options_of(request: type[Message], *left_out: str) -> Callable[[Command], Command]:
    """Makes a command's first argument a dict of a request's fields, as their flags gave them."""
    described = types.type_info(request)
    assert isinstance(described, types.StructType)
    flags = [_flag(field) for field in described.fields if field.name not in ("id", *left_out)]
    return lambda command: with_flags(command, _tidied, flags)


def _flag(field: types.Field) -> inspect.Parameter:
    name = _FLAG_NAMES.get(field.name, field.name.removesuffix("_s"))
    flag = name.replace("_", "-")
    default = None if field.default in (NODEFAULT, UNSET) else field.default
    kind, about = field.type, "In seconds. " if field.name.endswith("_s") else ""
    while isinstance(kind, types.Metadata | types.UnionType):
        if isinstance(kind, types.Metadata):
            about += (kind.extra_json_schema or {}).get("description", "")
        kind = kind.type if isinstance(kind, types.Metadata) else kind.types[0]
    terms: dict[str, Any] = {"help": about.strip(), "envvar": f"BASEPYRAMID_{name.upper()}"}
    taken: Any = str
    match kind:
        case types.BoolType():
            taken, flag = bool, f"{flag}/--no-{flag}" if default else flag
        case types.IntType():
            taken, terms["min"], terms["max"] = int, kind.ge, kind.le
        case types.LiteralType():
            taken, terms["case_sensitive"] = StrEnum(name, list(map(str, kind.values))), False
    annotation = Annotated[taken | None, Option(f"--{flag}", **terms)]
    keyword = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return inspect.Parameter(field.name, keyword, default=default, annotation=annotation)


def _tidied(**given: Any) -> dict[str, Any]:
    options = {name: held for name, held in given.items() if held is not None}
    options |= {name: str(held).strip() for name, held in options.items() if isinstance(held, str)}
    return options | {"variant": options["variant"].lower()}
