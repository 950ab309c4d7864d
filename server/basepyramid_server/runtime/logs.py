"""Formats the log. Nothing logged may hold a token, a seed, a room's code or a password."""

import json
import logging
import sys
from datetime import UTC, datetime

from basepyramid_protocol.names import printable
from basepyramid_protocol.release import RELEASE

_OWN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def fields_of(record: logging.LogRecord) -> dict[str, object]:
    """Gives what was logged as `extra`."""
    return {name: held for name, held in vars(record).items() if name not in _OWN}


class LogFormatter(logging.Formatter):
    """A line for each record, with its `extra` fields. Either form escapes control characters."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json
        self._first_line_adds = {"version": RELEASE}

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
        fields, self._first_line_adds = fields_of(record) | self._first_line_adds, {}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            tail = {"pid": record.process} | ({"traceback": trace} if trace else {})
            return json.dumps(head | fields | tail, default=str)
        extra = (f"{name}={json.dumps(held, default=str)}" for name, held in fields.items())
        return printable(" ".join([*head.values(), *extra])) + (trace and f"\n{trace}")


def set_up() -> None:
    """Sends the log to standard error: as JSON, unless that is a terminal."""
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormatter(as_json=not sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("basepyramid_server").setLevel(logging.INFO)
    # Its messages can quote a command's arguments. The node logs an outage itself.
    logging.getLogger("redis").setLevel(logging.CRITICAL)
