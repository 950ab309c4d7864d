"""Responses, each with the same safety headers."""

from http import HTTPStatus

from aiohttp.web import Response

from basepyramid_protocol import Refusal

POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",
        "connect-src 'self'",
        "manifest-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",  # so no string can be parsed as HTML
    ]
)


class HttpRefusal(Refusal):
    """A refusal whose status is not the one that its code usually has."""

    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        super().__init__(code, message)
        self.status = status


def respond(
    status: HTTPStatus, kind: str, body: bytes, *, cache: str = "no-store", policy: str = POLICY
) -> Response:
    headers = {
        "Content-Type": kind,
        "Content-Length": str(len(body)),
        "Server": "basepyramid",
        "Cache-Control": cache,
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",  # a room's link is its key
    }
    return Response(status=status, headers=headers, body=body)


def read_only() -> Response:
    response = plain(HTTPStatus.METHOD_NOT_ALLOWED, "This address is read-only.")
    response.headers["Allow"] = "GET, HEAD"
    return response


def plain(status: HTTPStatus, words: str) -> Response:
    return respond(status, "text/plain; charset=utf-8", f"{words}\n".encode())
