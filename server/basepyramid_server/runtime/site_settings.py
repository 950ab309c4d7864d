"""What makes a server part of its operator's own site. The defaults change nothing."""

from base64 import b64decode
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import urlsplit

from basepyramid_server.failure import CannotStart

WebhookFormat: TypeAlias = Literal["json", "discord", "slack"]
TOPICS = ("races", "dailies", "tournaments", "days")
MIN_KEY_LENGTH = 24  # too long to guess, so a right key need never be refused
MAX_JOIN_CODE = 60  # so that an invitation still fits a QR code
SECRET_BYTES = range(24, 65)  # as Standard Webhooks asks


class Logo(NamedTuple):
    extension: str
    body: bytes


@dataclass(frozen=True)
class WebhookSettings:
    url: str = field(repr=False)  # a chat's holds its secret
    secret: str | None = field(default=None, repr=False)
    format: WebhookFormat = "json"
    topics: tuple[str, ...] = TOPICS
    private: bool = False  # a chat is also told of what is not public

    def __post_init__(self) -> None:
        check_url(self.url, "--webhook")
        if not set(self.topics) <= set(TOPICS):
            raise CannotStart(f"--webhook-events takes any of: {', '.join(TOPICS)}.")
        needs_secret = self.format == "json" or self.secret is not None
        if needs_secret and not _is_secret(self.secret or ""):
            raise CannotStart(
                "A json --webhook needs a --webhook-secret, which is 24 to 64 bytes in base64, "
                "with or without whsec_ before it. `openssl rand -base64 32` makes one."
            )

    @property
    def posts_private(self) -> bool:
        """A json webhook goes to the operator's own back end, which is told of everything."""
        return self.private or self.format == "json"


@dataclass(frozen=True)
class SiteSettings:
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    members_only: bool = False
    embed_origins: tuple[str, ...] = ()
    name: str | None = None
    url: str | None = None  # the site's own home page, where its members sign in
    logo: Logo | None = field(default=None, repr=False)
    theme: str | None = field(default=None, repr=False)  # a stylesheet
    public_url: str | None = None  # this server's, with no slash at its end
    webhook: WebhookSettings | None = None
    join_code: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.join_code is not None and not 0 < len(self.join_code.strip()) <= MAX_JOIN_CODE:
            raise CannotStart(f"A --join-code is 1 to {MAX_JOIN_CODE} characters.")
        if self.members_only and not self.api_keys:
            raise CannotStart("--members-only needs --api-key, or nobody could become a member.")
        for key in self.api_keys:
            if not (len(key) >= MIN_KEY_LENGTH and key.isascii() and key.isprintable()):
                raise CannotStart(
                    f"An --api-key is at least {MIN_KEY_LENGTH} characters of printable ASCII. "
                    "`openssl rand -hex 32` makes one."
                )
        if self.url is not None:
            check_url(self.url, "--site-url")
        if self.public_url is not None:
            check_url(self.public_url, "--public-url")
            if any(mark in self.public_url for mark in "?#@"):
                raise CannotStart("--public-url is an address and perhaps a path, and no more.")
            object.__setattr__(self, "public_url", self.public_url.rstrip("/"))


def _is_secret(text: str) -> bool:
    try:
        # Without `validate`, it would drop any character that is not base64.
        return len(b64decode(text.removeprefix("whsec_"), validate=True)) in SECRET_BYTES
    except ValueError:
        return False


def check_url(url: str, flag: str) -> None:
    """Refuses without quoting it, as it may hold a secret."""
    try:
        parts = urlsplit(url)
        is_plain = url.isprintable() and " " not in url
        if not (parts.scheme in ("http", "https") and parts.hostname and is_plain):
            raise ValueError
        if parts.port == 0:
            raise ValueError
    except ValueError:
        raise CannotStart(f"{flag} takes a whole URL, like https://cards.example/path.") from None
