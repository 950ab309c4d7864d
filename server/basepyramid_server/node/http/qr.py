"""A room's link as a QR code. The page gives the link, as only it knows the server's name."""

import io
import re
from functools import lru_cache
from http import HTTPStatus

import segno
from websockets.http11 import Response

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.http.responses import respond

_ROOM_LINK = re.compile(r"https?://[!-~]{1,150}/(r|watch|t|c)/[A-Z0-9]{6,11}")


def serve(link: str) -> Response:
    if not _ROOM_LINK.fullmatch(link):
        raise bad_input(t("`link` must be the link of a room, a tournament or a challenge."))
    return respond(HTTPStatus.OK, "image/svg+xml", _drawn(link), cache="private, max-age=900")


@lru_cache(maxsize=256)  # as all of a tournament's entrants ask for the same one
def _drawn(link: str) -> bytes:
    drawing = io.BytesIO()
    # Choosing the best mask is most of the work, and any mask can be read.
    code = segno.make_qr(link, error="m", mask=2)
    code.save(drawing, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return drawing.getvalue()
