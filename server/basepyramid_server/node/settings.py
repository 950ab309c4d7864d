"""What an operator can set."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    data_dir: Path
    redis_url: str | None = None
    rate_limits: bool = True
    deal_pool: int = 64
    room_expiry_s: int = 900
    replay_days: float = 90
    max_pace: float = 5
    allowed_origins: tuple[str, ...] = ()
