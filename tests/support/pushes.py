"""A stand-in for a browser's push service, which checks and decrypts what it is sent."""

import json
import os
from base64 import urlsafe_b64encode

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid

from tests.support.own_site import Receiver


def base64url(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class PushService(Receiver):
    def __init__(self):
        super().__init__()
        self.answer, self._devices = (lambda post: (201, {})), {}

    @property
    def origin(self):
        return self.url.rpartition("/")[0]

    def device(self, name):
        """Gives the fields of `subscribe_push` for a new browser."""
        key, auth = self._devices[f"/{name}"] = (
            ec.generate_private_key(ec.SECP256R1()),
            os.urandom(16),
        )
        public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64url(public), "auth": base64url(auth)}
        return {"endpoint": f"{self.origin}/{name}", **keys}

    def read(self, post):
        assert Vapid.verify(post.headers["Authorization"])
        key, auth = self._devices[post.path]
        return json.loads(http_ece.decrypt(post.body, private_key=key, auth_secret=auth))

    def texts_for(self, name):
        return [post.json["text"] for post in self.taken if post.path == f"/{name}"]
