"""Stores how far each request that bore an `Idempotency-Key` has got.

The codes of what a request will make are stored before it is made. So a retry, on any node, goes on
with that same thing, wherever the first try stopped.
"""

import hmac
from hashlib import sha256
from http import HTTPStatus

from basepyramid_protocol import Code, codes
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.net.responses import HttpRefusal
from basepyramid_server.store.database import Database, Unavailable

KEEP_MS = DAY_MS
MAX_DRAWS = 30


def receipt_key(digest: str) -> str:
    """A string: what became of the request whose `Idempotency-Key` has this SHA-256."""
    return f"bp:receipt:{digest}"


class Receipt:
    """One request's receipt. For a request with no key it stores nothing.

    It is stored as the request's fingerprint, its subject and its answer, with spaces between.
    """

    def __init__(self, database: Database, key: str = "", request: bytes = b"") -> None:
        self.subject: list[str] = []  # the codes or ids of what the request makes or changes
        self.answer = b""
        self._database, self._stored, self._draws = database, b"", 0
        self._name = key and receipt_key(sha256(key.encode()).hexdigest())
        # Only the caller has the key, so a copy of the store cannot be searched for a name.
        self._fingerprint = hmac.new(key.encode(), request, sha256).hexdigest().encode()

    async def read(self) -> None:
        if self._name:
            self._take(await self._database.call("GET", self._name) or b"")

    async def settle(self, *subject: str) -> list[str]:
        """Stores the subject and gives it, or gives the one that another try has just stored."""
        await self._replace(list(subject), b"")
        return self.subject

    async def draw_codes(self, *lengths: int) -> list[str]:
        """Gives codes to make something with. Call it again only if they are another's."""
        self._draws += 1
        if self._draws > MAX_DRAWS:
            raise Unavailable
        if self._draws == 1 and self.subject:
            return self.subject
        return await self.settle(*map(codes.new_code, lengths))

    async def finish(self, answer: bytes) -> bytes:
        """Stores the answer and gives it, or gives the one that another try has stored."""
        while not self.answer:
            await self._replace(self.subject, answer)
        return self.answer

    async def _replace(self, subject: list[str], answer: bytes) -> None:
        new = b" ".join([self._fingerprint, ",".join(subject).encode(), answer])
        if self._name:
            new = await self._database.run("swap", [self._name], self._stored, new, KEEP_MS)
            if not new:  # it has just expired
                raise Unavailable
        self._take(new)

    def _take(self, stored: bytes) -> None:
        if stored:
            if not stored.startswith(self._fingerprint):
                why = "That Idempotency-Key was used for a different request."
                raise HttpRefusal(HTTPStatus.UNPROCESSABLE_ENTITY, Code.BAD_MESSAGE, why)
            _, subject, self.answer = stored.split(b" ", 2)
            self._stored, self.subject = stored, subject.decode().split(",") if subject else []
