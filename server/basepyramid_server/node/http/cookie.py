"""Keeps a copy of a browser's tokens in a cookie, as Safari deletes what scripts store.

The cookie lets nobody in: no other route reads it, and no handshake. The site's own page posts here
to save it or to read it back, and a page of any other origin is refused, even an allowed one.
"""

import re
from collections.abc import Collection
from hashlib import sha256
from http import HTTPStatus

from websockets.http11 import Request, Response

from basepyramid_server.node.http.origins import is_own_page
from basepyramid_server.node.http.responses import plain

PATH = "/identity/cookie"
HEADER = "X-Identity"  # what to keep. Another origin cannot send it unless the server agrees.
LONGEST_S = 400 * 86_400  # that browsers allow
_VALUE = r"[\w.!-]{0,3000}"


def serve(request: Request, public: Collection[str]) -> Response:
    """Answers with what the cookie held, and replaces that unless the header is empty."""
    given = request.headers.get_all(HEADER)
    if not (given and is_own_page(request, public)):
        return plain(HTTPStatus.FORBIDDEN, "Only this site's own pages can use its cookie.")
    if not re.fullmatch(_VALUE, given[0], re.ASCII):
        return plain(HTTPStatus.BAD_REQUEST, "That is not a list of tokens.")
    origin = request.headers.get_all("Origin")[0]
    # Servers on two ports of one host share their cookies, so each has a name of its own.
    name = f"basepyramid-{sha256(origin.encode()).hexdigest()[:8]}"
    traits = f"Max-Age={LONGEST_S}; HttpOnly; SameSite=Strict"
    if origin.startswith("https:"):  # the prefix keeps a sibling domain from setting it
        name, traits = f"__Host-{name}", f"{traits}; Secure; Path=/"
    cookies = "; ".join(request.headers.get_all("Cookie"))
    held = re.search(rf"(?:^|;\s*){name}=({_VALUE})(?:;|$)", cookies, re.ASCII)
    response = plain(HTTPStatus.OK, held[1] if held else "")
    if given[0]:
        response.headers["Set-Cookie"] = f"{name}={given[0]}; {traits}"
    return response
