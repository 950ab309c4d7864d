"""Logs what goes wrong with Redis, at a bounded rate and without the secrets in its messages."""

import logging
import re
import time

from redis.exceptions import ClusterCrossSlotError, NoPermissionError

WINDOW_S = 60
MOST_IN_A_WINDOW = 10  # and each different error only once
FORBIDDEN_S = 5  # for which a node is unhealthy after Redis has forbidden a call

# Redis quotes keys and arguments, which can hold a room's code or a seed.
_SECRET = re.compile(r"bp:[^\s'\"]*|with args beginning.*")
_IN_A_SCRIPT = re.compile("ACL failure|user executing the script")  # the second is Redis 7.0's
# What OpenSSL says of a certificate, with what to do about it.
_TLS_REMEDIES = {
    "key usage|Missing (Authority|Subject) Key Identifier|not marked critical": (
        "Python 3.13 and later check certificates strictly. Issue the authority's again with key "
        "usage and key identifiers, or add ssl_exclude_verify_flags=VERIFY_X509_STRICT to the URL"
    ),
    "IP address mismatch": (
        "The certificate does not name the IP address that the URL, the cluster or a sentinel "
        "gave. Add that to it, or use host names: docs/scaling.md says how, under TLS"
    ),
    "unable to get local issuer|self.signed certificate": (
        "For a private authority, add ssl_ca_certs=FILE to the URL"
    ),
}

log = logging.getLogger(__name__)


def described(error: BaseException | None) -> str:
    """Gives an error as one short line that is fit to log, with its remedy if one is known."""
    whole = _SECRET.sub("...", " ".join(str(error or "").split()))
    words = whole[:200].rstrip(".")
    for sign, remedy in _TLS_REMEDIES.items():
        if re.search(sign, whole):
            return f"{words}. {remedy}"
    return words or ("no answer" if isinstance(error, TimeoutError) else "the connection was lost")


class ErrorLog:
    def __init__(self) -> None:
        self._logged: set[str] = set()
        self._left_out = 0
        self._window_ends = self._forbidden_until = 0.0

    @property
    def is_forbidding(self) -> bool:
        """Says whether Redis has lately refused a call that it will never allow as it is set up."""
        return time.monotonic() < self._forbidden_until

    def note(self, error: BaseException) -> None:
        now, words = time.monotonic(), described(error)
        if isinstance(error, NoPermissionError | ClusterCrossSlotError) or _IN_A_SCRIPT.search(
            words
        ):
            self._forbidden_until = now + FORBIDDEN_S
        if now >= self._window_ends:
            self._logged, self._window_ends = set(), now + WINDOW_S
        if words in self._logged or len(self._logged) >= MOST_IN_A_WINDOW:
            self._left_out += 1
            return
        self._logged.add(words)
        facts = {"kind": type(error).__name__, "error": words, "left_out": self._left_out}
        log.error("A call to Redis failed.", extra=facts)
        self._left_out = 0
