"""Writes docs/messages.md from the message types. `scripts/generate` runs it."""

import inspect
import json
import re
from pathlib import Path

from msgspec import NODEFAULT
from msgspec import inspect as types

from basepyramid_protocol import Code, codec

PAGE = Path(__file__).resolve().parent.parent / "docs" / "messages.md"
OPENING = """\
# Messages

Every message and field, generated from the types in `protocol/` by `scripts/message_reference.py`.
[The protocol](protocol.md) says how they fit together. Each message also has its `type`, and may
have an `id`. A field with a default may be left out, by either side.
"""


class Reference:
    def __init__(self) -> None:
        self.parts: list[type] = []  # the structures that messages hold, as they are met

    def page(self) -> str:
        sections = [OPENING]
        for side, messages in (("client", codec.REQUESTS), ("server", codec.EVENTS)):
            sections.append(f"## The {side} sends\n")
            sections += [self._section(f"`{tag}`", kind) for tag, kind in messages.items()]
        sections.append("## Parts\n")
        sections += [self._section(part.__name__, part) for part in self.parts]
        return "\n".join([*sections, _error_codes()])

    def _section(self, title: str, kind: type) -> str:
        described = types.type_info(kind)
        assert isinstance(described, types.StructType)
        rows = [self._row(field) for field in described.fields if field.name != "id"]
        lines = [f"### {title}", ""]
        if kind.__doc__:
            lines += [inspect.cleandoc(kind.__doc__), ""]
        if rows:
            lines += [
                "| Field | Type | Default | Meaning |",
                "| --- | --- | --- | --- |",
                *rows,
                "",
            ]
        return "\n".join(lines)

    def _row(self, field: types.Field) -> str:
        schema = field.type.extra_json_schema if isinstance(field.type, types.Metadata) else None
        meaning = (schema or {}).get("description", "")
        if field.required:
            default = ""
        elif field.default is NODEFAULT:
            default = "left out"
        else:
            default = f"`{json.dumps(field.default)}`".replace("null", "nil")
        return f"| `{field.encode_name}` | {self._name(field.type)} | {default} | {meaning} |"

    def _name(self, kind: types.Type) -> str:
        match kind:
            case types.Metadata():
                return self._name(kind.type)
            case types.UnionType():
                return " or ".join(map(self._name, kind.types))
            case types.ListType() | types.VarTupleType():
                return f"list of {self._name(kind.item_type)}"
            case types.DictType():
                return "map"
            case types.LiteralType():
                return ", ".join(f"`{value}`" for value in kind.values)
            case types.StructType():
                if kind.cls not in self.parts:
                    self.parts.append(kind.cls)
                return f"[{kind.cls.__name__}](#{kind.cls.__name__.lower()})"
            case types.IntType(ge=int(low), le=int(high)):
                return f"integer, {low} to {'2^53' if high == 2**53 else high}"
        plain = {
            types.IntType: "integer",
            types.FloatType: "number",
            types.StrType: "string",
            types.BoolType: "boolean",
            types.NoneType: "nil",
        }
        return plain[type(kind)]


def _error_codes() -> str:
    """Gives the table of error codes, from the comment above each in `Code`."""
    commented = re.findall(r'((?: +#: .*\n)+) +\w+ = "(\w+)"', inspect.getsource(Code))
    meanings = {code: " ".join(comment.replace("#:", "").split()) for comment, code in commented}
    rows = "".join(f"| `{code}` | {meanings[code]} |\n" for code in Code)
    return f"## Error codes\n\n| Code | Means |\n| --- | --- |\n{rows}"


if __name__ == "__main__":
    PAGE.write_text(Reference().page(), encoding="utf-8")
