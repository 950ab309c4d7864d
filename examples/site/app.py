"""A small club's site with its own log-in. It embeds the daily, and shows results as they come.

Run this, and then the server, in one shell. Open http://localhost:8000.

    export BASEPYRAMID_API_KEY=$(openssl rand -hex 32)
    export BASEPYRAMID_WEBHOOK_SECRET=$(openssl rand -base64 32)
    .venv/bin/python examples/site/app.py &
    .venv/bin/basepyramid serve --members-only --public-url http://127.0.0.1:8765 \\
        --site-name "The Card Club" --site-url http://localhost:8000 \\
        --embed-origin http://localhost:8000 --theme examples/site/theme.css \\
        --webhook http://127.0.0.1:8000/webhook

Only page.js, `_wanted`, and the methods of `Club` down to `take_webhook`, know of basepyramid. The
rest stands for the site that you already have.
"""

import argparse
import hashlib
import hmac
import json
import os
import secrets
import sqlite3
import threading
import urllib.request
from html import escape
from http import HTTPStatus
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from standardwebhooks import Webhook, WebhookVerificationError

HERE = Path(__file__).parent
FILES = {"/page.js": "text/javascript", "/page.css": "text/css"}
MAX_BODY_BYTES = 256 * 1024
TABLES = """
create table if not exists members (id text primary key, name text unique, salt blob, hash blob);
create table if not exists sessions (token text primary key, member text);
create table if not exists results (
    webhook text, member text, cards_left integer, ms integer, primary key (webhook, member));
"""


class Club:
    def __init__(self, file: str, api: str, public: str) -> None:
        self.api, self.public = api, public
        self._key = os.environ["BASEPYRAMID_API_KEY"]
        self._webhook = Webhook(os.environ["BASEPYRAMID_WEBHOOK_SECRET"])
        self._lock, self._tables = threading.Lock(), sqlite3.connect(file, check_same_thread=False)
        self._tables.executescript(TABLES)

    def frame_address(self, member: str, name: str, page: str) -> str:
        """Asks the server for a link that signs this member in, and opens one of its pages."""
        link = self._post("players", external_id=member, name=name)["link"]
        return f"{self.public}/link?page={quote(page, safe='')}&header=no#{link}"

    def sign_out(self, member: str) -> None:
        """Signs this member out of the server, in every frame and tab that they have left open."""
        try:
            self._post(f"players/{quote(member, safe='')}/sign-out")
        except HTTPError as refusal:
            if refusal.code != HTTPStatus.NOT_FOUND:  # which is for one who has never played
                raise

    def _post(self, route: str, **body: str) -> Any:
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{self.api}/api/{route}", json.dumps(body).encode(), headers
        )
        with urllib.request.urlopen(request, timeout=10) as answer:
            return json.load(answer)

    def take_webhook(self, body: bytes, headers: dict[str, str]) -> None:
        """Keeps a daily's result, once however often it is delivered. Raises if it is forged."""
        told = self._webhook.verify(body, headers)
        if told["type"] == "race.finished" and told["data"]["kind"] == "daily":
            for line in told["data"]["standings"]:
                row = headers["webhook-id"], line["external_id"], line["left"], line["ms"]
                self.sql("insert or ignore into results values (?, ?, ?, ?)", *row)

    def results(self) -> list[dict[str, Any]]:
        rows = self.sql(
            "select name, cards_left, ms from results join members on member = id "
            "order by results.rowid desc limit 20"
        )
        return [{"name": name, "left": left, "ms": ms} for name, left, ms in rows]

    def log_in(self, name: str, password: str) -> str | None:
        """Gives a session's token if the password is right. A new name joins the club."""

        def hashed(salt: bytes) -> bytes:
            return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)

        salt = secrets.token_bytes(16)
        row = secrets.token_hex(8), name, salt, hashed(salt)
        self.sql("insert or ignore into members values (?, ?, ?, ?)", *row)
        [(member, salt, right)] = self.sql(
            "select id, salt, hash from members where name = ?", name
        )
        if not hmac.compare_digest(hashed(salt), right):
            return None
        self.sql("insert into sessions values (?, ?)", token := secrets.token_hex(24), member)
        return token

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._tables:
            return self._tables.execute(statement, values).fetchall()


class Pages(BaseHTTPRequestHandler):
    club: Club

    def do_GET(self) -> None:
        if urlsplit(self.path).path == "/":
            self._home()
        elif self.path == "/results":
            self._send(json.dumps(self.club.results()), "application/json")
        elif self.path in FILES:
            self._send((HERE / self.path[1:]).read_text("utf-8"), FILES[self.path])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        body = self.rfile.read(int(length))
        if self.path == "/webhook":
            try:
                self.club.take_webhook(body, {k.lower(): v for k, v in self.headers.items()})
                self._send("Taken.", "text/plain")
            except WebhookVerificationError:
                self.send_error(HTTPStatus.UNAUTHORIZED)
        elif urlsplit(self.path).path == "/login":
            self._log_in(dict(parse_qsl(body.decode(errors="replace"))))
        elif self.path == "/logout":
            self._log_out()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _home(self) -> None:
        query = "select id, name from sessions join members on member = id where token = ?"
        if not (found := self.club.sql(query, self._session())):
            self._page("login.html", why="")
            return
        [(member, name)] = found
        try:
            frame = self.club.frame_address(member, name, self._wanted() or "daily")
            self._page("play.html", name=name, frame=frame)
        except HTTPError as refusal:
            self._page("login.html", why=f"The card table said: {refusal.reason}.")
        except OSError:
            self._page("login.html", why="The card table is closed just now. Try again shortly.")

    def _log_in(self, form: dict[str, str]) -> None:
        name, password = form.get("name", "").strip(), form.get("password", "")
        if not (0 < len(name) <= 24 and name.isprintable() and password):
            self._page("login.html", why="Give a name of up to 24 characters, and a password.")
        elif token := self.club.log_in(name, password):
            self._go_home(token)
        else:
            self._page("login.html", why="That is not the password for that name.")

    def _log_out(self) -> None:
        found = self.club.sql("select member from sessions where token = ?", self._session())
        self.club.sql("delete from sessions where token = ?", self._session())
        try:
            for (member,) in found:
                self.club.sign_out(member)
        except OSError:
            why = "You are logged out, but the card table did not answer. To be sure that it "
            self._page("login.html", why=why + "has signed you out too, log in and out again.")
        else:
            self._go_home("")

    def _wanted(self) -> str:
        """Gives the page, such as a friend's challenge, on which somebody chose Sign in."""
        return dict(parse_qsl(urlsplit(self.path).query)).get("basepyramid_page", "")

    def _query(self) -> str:
        """Gives what carries that page through the log-in."""
        return f"?{urlencode({'basepyramid_page': self._wanted()})}" if self._wanted() else ""

    def _session(self) -> str:
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("club")
        return cookie.value if cookie else ""

    def _page(self, part: str, **values: str) -> None:
        page, main = (Template((HERE / name).read_text("utf-8")) for name in ("page.html", part))
        escaped = {name: escape(text) for name, text in values.items()}
        self._send(page.substitute(main=main.substitute(escaped, query=self._query())), "text/html")

    def _go_home(self, token: str) -> None:
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", f"/{self._query()}")
        self.send_header("Set-Cookie", f"club={token}; HttpOnly; SameSite=Lax")
        self.end_headers()

    def _send(self, text: str, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")  # a page holds a link that works once
        self.end_headers()
        self.wfile.write(text.encode())


def main() -> None:
    flags = argparse.ArgumentParser(description="An example of a site that embeds basepyramid.")
    flags.add_argument("--port", type=int, default=8000)
    flags.add_argument("--server", default="http://127.0.0.1:8765", help="as this program sees it")
    flags.add_argument("--public-url", help="the server as browsers see it, if that differs")
    flags.add_argument("--file", default=":memory:", help="where to keep members and results")
    given = flags.parse_args()
    Pages.club = Club(given.file, given.server, given.public_url or given.server)
    with ThreadingHTTPServer(("127.0.0.1", given.port), Pages) as server:
        print(f"The club is at http://localhost:{server.server_port}/", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
