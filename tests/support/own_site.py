"""Standing in for an operator's own site: its back end, and its webhook's receiver."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import quote

from tests.support.web import get
from tests.support.wire import until

KEY = "the-key-of-24-characters"
SECRET = "whsec_c2VjcmV0IGZvciB0ZXN0cyBhbmQgbm8gbW9yZQ=="


async def call(node, route, body=None, *, key=KEY, **headers):
    """Calls a route such as `POST players`. A body of bytes is sent as it is."""
    method, path = route.split()
    headers = {name.replace("_", "-"): held for name, held in headers.items()}
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    return await get(node, f"/api/{path}", headers, method, data)


async def sign_in(node, name):
    answer = await call(node, "POST players", {"external_id": f"id of {name}", "name": name})
    assert answer.status == 200, answer.body
    return answer.json


async def sign_out(node, name):
    return await call(node, f"POST players/{quote(f'id of {name}')}/sign-out")


async def member(node, dial, name):
    return await dial(node, link=(await sign_in(node, name))["link"])


@contextmanager
def serving_http(handler, tls=None):
    """Serves on a free port of this machine's loopback address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Receiver:
    """Notes every post. `answer` gives each its status and headers, and may take its time."""

    def __init__(self):
        self.tries, self.taken = [], []
        self.answer = lambda post: (204, {})

    @contextmanager
    def listening(receiver, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                post = SimpleNamespace(body=body, headers=dict(self.headers), path=self.path)
                post.json = receiver.read(post)
                receiver.tries.append(post)
                status, headers = receiver.answer(post)
                self.send_response(status)
                for name, held in (headers | {"Content-Length": "0"}).items():
                    self.send_header(name, held)
                self.end_headers()
                if status < 300:
                    receiver.taken.append(post)

            def log_message(self, *arguments):
                pass

        with serving_http(Handler, tls) as server:
            receiver.url = (
                f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/secret-path"
            )
            yield receiver

    def read(self, post):
        return json.loads(post.body)

    async def gets(self, count):
        await until(lambda: len(self.taken) >= count)
        return [post.json for post in self.taken]
