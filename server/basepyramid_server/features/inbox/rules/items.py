"""An item of news. It is stored: a new field needs a default."""

from hashlib import sha256
from typing import Literal, TypeAlias

from msgspec import Struct

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.race.names.naming import Naming

KEPT_MS = 30 * DAY_MS  # unless an item says when it stops holding

Kind: TypeAlias = Literal[
    "your_turn",
    "answered",
    "declined",
    "matched",
    "lapsed",
    "result",
    "removed_from_club",
    "club_closed",
    "tournament_soon",
    "tournament",
    "round",
    "removed_from_tournament",
    "daily",
    "report",
]


class Item(Struct, omit_defaults=True):
    topic: str  # such as a challenge's code. A player has one item on each topic: the latest.
    kind: Kind
    occasion: str = ""  # tells it from other items of that topic and kind
    at: int = 0
    until: int = 0  # when it stops holding
    seen: bool = False
    player: str | None = None  # whose doing it is
    alias: str | None = None  # if their name is hidden: the id to show, which gives the name
    challenge: str | None = None
    race: str | None = None
    tournament: str | None = None
    club: str | None = None
    title: str = ""  # the club's or the tournament's
    result: Literal["won", "lost", "tied"] | None = None  # the reader's, against one rival
    number: int | None = None  # a change of rating, a round, or the cards left of a run alone
    place: tuple[int, int] | None = None  # and of how many

    @property
    def id(self) -> str:
        """The same for the same news, so that work which is repeated adds nothing twice."""
        return item_id(self.topic, self.kind, self.occasion)

    def by(self, player: str, naming: Naming) -> "Item":
        self.player, self.alias = player, naming.alias(player) if naming.hides(player) else None
        return self


def item_id(topic: str, kind: Kind, occasion: str = "") -> str:
    # Its race's id alone says which result has been seen, however that is told.
    about = topic if kind in ("result", "matched") else f"{topic} {kind} {occasion}"
    return sha256(about.encode()).hexdigest()[:12]
