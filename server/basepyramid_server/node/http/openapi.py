"""Describes the routes, the webhook and every message in OpenAPI 3.1, from the code's own types."""

import re
from functools import cache
from typing import Any, get_args

import msgspec

from basepyramid_protocol import codec, events
from basepyramid_protocol.release import RELEASE
from basepyramid_protocol.spreadsheets import MAX_ROWS, Table
from basepyramid_server.features.own_site.reports import Payload
from basepyramid_server.net.routes import ROUTES, Route
from basepyramid_server.node.http import workbook

_SCHEMAS = "#/components/schemas/"
_TEXT = {"type": "string"}
_ABOUT = (
    "The HTTP routes of a Base Pyramid Solitaire server. Races are played over the WebSocket at "
    "/ws, whose messages are the schemas `ClientMessage` and `ServerMessage`."
)
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A retry with the same one makes nothing twice, for a day.",
    "schema": _TEXT,
}

Schema = dict[str, Any]


@cache
def document(public_url: str | None) -> bytes:
    types = _Types(
        [
            *codec.REQUESTS.values(),
            *codec.EVENTS.values(),
            *get_args(Payload),
            *(kind for one in ROUTES for kind in (one.gives, one.takes) if kind),
        ]
    )
    paths: dict[str, Schema] = {}
    for route in sorted(ROUTES, key=lambda one: one.is_keyed):
        operation = _operation(route, types)
        paths.setdefault(f"/api/{route.path}", {})[route.method.lower()] = operation
        if route.gives in get_args(Table):
            for ending in ("csv", "xlsx"):
                whole = _as_file(operation, ending, f"The table's first {MAX_ROWS} rows.")
                paths[f"/api/{route.path}.{ending}"] = whole
    standings = paths["/api/tournament/{code}"]["get"]
    paths["/api/tournament/{code}.ics"] = _as_file(standings, "calendar", "A tournament's date.")
    unions: Schema = {"ClientMessage": codec.REQUESTS, "ServerMessage": codec.EVENTS}
    return msgspec.json.encode(
        {
            "openapi": "3.1.0",
            "info": {
                "title": "basepyramid",
                "version": RELEASE,
                "description": _ABOUT,
            },
            "servers": [{"url": public_url or ".."}],
            "paths": paths,
            "webhooks": {
                kind.__struct_config__.tag: _webhook(kind, types) for kind in get_args(Payload)
            },
            "components": {
                "schemas": types.schemas
                | {name: types.one_of(list(kinds.values())) for name, kinds in unions.items()},
                "securitySchemes": {
                    "key": {"type": "http", "scheme": "bearer", "description": "An --api-key."},
                    "token": {"type": "http", "scheme": "bearer", "description": "A player's."},
                },
            },
        }
    )


class _Types:
    def __init__(self, kinds: list[type]) -> None:
        kinds = list(dict.fromkeys(kinds))
        references, self.schemas = msgspec.json.schema_components(
            kinds, ref_template=_SCHEMAS + "{name}"
        )
        self._references = dict(zip(kinds, references, strict=True))
        for route in ROUTES:  # the path says what a body is
            if route.body and (schema := self.schema(route.body)).get("required"):
                schema["required"] = [name for name in schema["required"] if name != "type"]

    def schema(self, kind: type) -> Schema:
        found: Schema = self.schemas[self._references[kind]["$ref"].removeprefix(_SCHEMAS)]
        return found

    def content(self, kind: type) -> Schema:
        return {"content": {"application/json": {"schema": self._references[kind]}}}

    def one_of(self, kinds: list[Any]) -> Schema:
        return {"oneOf": [self._references[kind] for kind in kinds]}


def _operation(route: Route, types: _Types) -> Schema:
    parameters: list[Schema] = [
        {"name": name, "in": "path", "required": True, "schema": _TEXT}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.takes and not route.body:
        query = types.schema(route.takes)
        parameters += [
            {"name": name, "in": "query", "schema": schema}
            for name, schema in query["properties"].items()
            if name not in ("type", "id", *query.get("required", ()))
        ]
    operation: Schema = {
        "operationId": route.handler.__name__,
        "summary": route.handler.__doc__,
        "security": [{"key": []}] if route.is_keyed else [{}, {"token": []}],
        "parameters": parameters + [_IDEMPOTENCY_KEY] * (route.method == "POST"),
        "responses": {
            "200": {"description": "Done.", **types.content(route.gives)},
            "default": {"description": "Refused.", **types.content(events.Error)},
        },
    }
    if route.body:
        operation["requestBody"] = {"required": True, **types.content(route.body)}
    return operation


def _as_file(operation: Schema, kind: str, summary: str) -> Schema:
    media = workbook.KIND if kind == "xlsx" else f"text/{kind}"
    done = {"description": "Done.", "content": {media: {"schema": _TEXT}}}
    changes = {
        "operationId": f"{operation['operationId']}_{kind}",
        "summary": summary,
        "parameters": [p for p in operation["parameters"] if p["name"] not in ("offset", "limit")],
        "responses": operation["responses"] | {"200": done},
    }
    return {"get": operation | changes}


def _webhook(kind: type, types: _Types) -> Schema:
    operation = {
        "summary": kind.__doc__,
        "requestBody": {"required": True, **types.content(kind)},
        "responses": {"2XX": {"description": "Taken. After any other, it is sent again."}},
    }
    return {"post": operation}
