"""Which of a player's devices are sent pushes, and the key that the server signs them with."""

from base64 import urlsafe_b64encode
from functools import lru_cache

import msgspec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from pywebpush import WebPusher, WebPushException
from yarl import URL

from basepyramid_server.features.outbox.store import outbox_key
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store

QUEUE = "push"
PUSH_KEY = outbox_key(QUEUE, "key")  # a string: the private VAPID key, in PEM
AUTH_BYTES = 16

# The push services of Chrome, Firefox, Safari and Edge. A dot first allows any subdomain.
BROWSER_MAKERS = (
    "fcm.googleapis.com",
    "jmt17.google.com",
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
)


def push_field(device: str) -> str:
    """Of a player's hash: a Subscription as JSON. It goes with the device's other fields."""
    return f"device:{device}:push"


class Subscription(msgspec.Struct):
    endpoint: str
    p256dh: str
    auth: str
    language: str

    def is_allowed(self, more_origins: tuple[str, ...]) -> bool:
        """A client names the endpoint, and must not have just any address posted to."""
        try:
            url = URL(self.endpoint)
            if url.user or url.password:
                return False
            if any(url.origin() == URL(origin).origin() for origin in more_origins):
                return True
        except ValueError:
            return False
        host = url.raw_host or ""
        is_known = any(
            host.endswith(known) if known.startswith(".") else host == known
            for known in BROWSER_MAKERS
        )
        return is_known and (url.scheme, url.port) == ("https", 443)

    def encrypt(self, payload: bytes) -> bytes:
        """Raises ValueError if its keys are not such as a browser makes."""
        try:
            pusher = WebPusher({"endpoint": "", "keys": {"p256dh": self.p256dh, "auth": self.auth}})
            if len(pusher.auth_key or b"") != AUTH_BYTES:
                raise ValueError
            return bytes(pusher.encode(payload)["body"])
        except (WebPushException, IndexError) as fault:
            raise ValueError from fault


class SubscriptionStore(Store):
    async def of(self, player: str) -> dict[str, Subscription]:
        """Gives a player's subscriptions, by device."""
        fields = await self._database.fields("HGETALL", keys.player(player))
        return {
            name.split(":")[1]: msgspec.json.decode(held, type=Subscription)
            for name, held in fields.items()
            if name.endswith(":push")
        }

    async def save(self, player: str, device: str, subscription: Subscription) -> None:
        # A browser that has signed in again has the same endpoint, and must not be pushed twice.
        for other, held in (await self.of(player)).items():
            if held.endpoint == subscription.endpoint and other != device:
                await self.end(player, other)
        saved = msgspec.json.encode(subscription)
        await self._database.run("update_hash", [keys.player(player)], push_field(device), saved)

    async def end(self, player: str, device: str) -> None:
        await self._database.call("HDEL", keys.player(player), push_field(device))

    async def signer(self) -> Vapid:
        """Gives the key, which it makes if need be. It is read afresh: a restore changes it."""
        if (pem := await self._database.text("GET", PUSH_KEY)) is None:
            (made := Vapid()).generate_keys()
            pem = await self._database.swap(PUSH_KEY, "", made.private_pem().decode())
        return _signer(pem)

    async def public_key(self) -> str:
        key = (await self.signer()).public_key
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return urlsafe_b64encode(point).decode().rstrip("=")


@lru_cache(maxsize=1)
def _signer(pem: str) -> Vapid:
    # Its check of the contact's address refuses any with a port or a path.
    return Vapid(Vapid.from_pem(pem.encode()).private_key, {"no-strict": True})
