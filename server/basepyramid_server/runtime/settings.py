"""What an operator can set."""

from dataclasses import dataclass, field
from pathlib import Path

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.failure import CannotStart
from basepyramid_server.languages.offered import Languages
from basepyramid_server.runtime.limits import Limits
from basepyramid_server.runtime.site_settings import SiteSettings, check_url

# Enough for 300 races at once on one grade, with a share still kept back for other addresses.
DEAL_POOL = 400
LOOPBACK = ("127.0.0.0/8", "::1")


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    data_dir: Path
    redis_url: str | None = field(default=None, repr=False)  # it may hold a password
    rate_limits: bool = True
    deal_pool: int = DEAL_POOL
    room_expiry_s: int = 900
    replay_days: float = 90
    max_pace: float = 5
    allowed_origins: tuple[str, ...] = ()
    push_origins: tuple[str, ...] = ()  # besides the browser makers' own push services
    trusted_proxies: tuple[str, ...] = LOOPBACK
    limits: Limits = field(default_factory=Limits)
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    min_replicas: int | None = None
    guest_days: float = 90
    blocked_words: tuple[str, ...] = field(default=(), repr=False)
    time_zone: str | None = None  # None leaves the store's as it is
    language: str = "en"  # for a reader who asks for none that is offered
    contact: str | None = None
    privacy_notice: str | None = None
    site: SiteSettings = field(default_factory=SiteSettings)
    temporary: bool = False  # a terminal client started it, and it stops when that player quits

    @property
    def replay_ms(self) -> int:
        return max(1, round(self.replay_days * DAY_MS))

    def __post_init__(self) -> None:
        Languages(self.language)  # refuses one that is not offered
        for origin in self.push_origins:
            check_url(origin, "--push-origin")
        if self.min_replicas and not self.redis_url:
            raise CannotStart(
                "The built-in Redis has no replica: --min-replicas needs --redis-url."
            )
