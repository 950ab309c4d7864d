"""What makes a server part of its operator's own site. The defaults change nothing."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import urlsplit

from basepyramid_server.failure import CannotStart

WebhookFormat: TypeAlias = Literal["json", "discord", "slack"]
TOPICS = ("races", "dailies", "tournaments", "days")
MIN_KEY_LENGTH = 24  # too long to guess, so a right key need never be refused


class Logo(NamedTuple):
    extension: str
    body: bytes


@dataclass(frozen=True)
class WebhookSettings:
    url: str = field(repr=False)  # a chat's holds its secret
    secret: str | None = field(default=None, repr=False)
    format: WebhookFormat = "json"
    topics: tuple[str, ...] = TOPICS

    def __post_init__(self) -> None:
        _check_url(self.url, "--webhook")
        if not set(self.topics) <= set(TOPICS):
            raise CannotStart(f"--webhook-events takes any of: {', '.join(TOPICS)}.")
        if self.secret is not None:
            from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

            try:
                Webhook(self.secret)
            except (ValueError, EmptyWebhookSecretError):
                raise CannotStart(
                    "--webhook-secret is base64, with or without whsec_ before it. "
                    "`openssl rand -base64 32` makes one."
                ) from None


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

    def __post_init__(self) -> None:
        if self.members_only and not self.api_keys:
            raise CannotStart("--members-only needs --api-key, or nobody could become a member.")
        for key in self.api_keys:
            if not (len(key) >= MIN_KEY_LENGTH and key.isascii() and key.isprintable()):
                raise CannotStart(
                    f"An --api-key is at least {MIN_KEY_LENGTH} characters of printable ASCII. "
                    "`openssl rand -hex 32` makes one."
                )
        if self.url is not None:
            _check_url(self.url, "--site-url")
        if self.public_url is not None:
            _check_url(self.public_url, "--public-url")
            if any(mark in self.public_url for mark in "?#@"):
                raise CannotStart("--public-url is an address and perhaps a path, and no more.")
            object.__setattr__(self, "public_url", self.public_url.rstrip("/"))


def _check_url(url: str, flag: str) -> None:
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
