"""What the messages of several features hold, and the messages of the connection itself."""

from typing import Annotated, TypeAlias

from msgspec import Struct

from basepyramid_protocol.fields import Event, Status, doc

Kind: TypeAlias = Annotated[
    str, doc("`casual`, `quick`, `daily`, `practice`, `tournament` or `challenge`.")
]
Unranked: TypeAlias = Annotated[
    str | None,
    doc("Why a run that would be ranked is not: `bot`, `too_fast`, `struck` or `made_up`."),
]
Twin: TypeAlias = Annotated[bool, doc("Another's name looks the same: show the start of the id.")]
Hidden: TypeAlias = Annotated[
    bool, doc("The name is a generated one. Under `generated_names`, the id is an alias too.")
]
Ghost: TypeAlias = Annotated[bool, doc("A recorded run, which the server is playing back.")]
House: TypeAlias = Annotated[bool, doc("The server plays it: it is one of its bots, or a ghost.")]
BotLevel: TypeAlias = Annotated[str | None, doc("Of one of the server's bots.")]


class Standing(Struct):
    player: str
    name: str
    place: Annotated[int, doc("Shared when `left` and `ms` are equal: 1, 1, 3.")]
    status: Status
    left: int
    ms: Annotated[int, doc("The last discard, from the start; 0 with none.")]
    bot: bool
    wins: Annotated[int, doc("The running score, this race included.")]
    ghost: Ghost = False
    unranked: Unranked = None
    rating: Annotated[int | None, doc("After the race, if it changed ratings.")] = None
    rating_change: int | None = None
    twin: Twin = False
    hidden: Hidden = False
    lifelines_spent: int = 0
    house: House = False
    level: BotLevel = None
    forfeit: Annotated[
        str | None,
        doc("Why it is placed last: `removed` by the host, or left a rated race with `no_move`."),
    ] = None


class Versus(Struct, frozen=True):
    wins: int
    losses: int
    ties: int


class Member(Struct):
    player: str
    name: str


class Opponent(Struct, frozen=True):
    player: str
    name: str
    place: int
    hidden: Hidden = False


class Outcome(Struct):
    race: Annotated[str | None, doc("Nil for somebody else's private race.")]
    kind: Kind
    started_at_ms: int
    day: Annotated[str | None, doc("Set if the deal was a daily challenge's.")]
    players: int
    place: int
    status: Status
    left: int
    ms: int
    rating_change: int | None
    unranked: Unranked
    rival: Annotated[
        Opponent | None, doc("In `profile`: the best of the others, while the replay lasts.")
    ] = None


class Pong(Event, tag="pong"):
    """The answer to `ping`."""

    now_ms: Annotated[int, doc("The server's clock.")]


class Error(Event, tag="error"):
    """A refusal."""

    code: str
    message: Annotated[str, doc("A sentence for a person.")]
    seq: Annotated[int | None, doc("Of a refused move.")] = None
    reason: Annotated[
        str | None,
        doc("Why `bad_token` ends a connection: `signed_out`, `deleted` or `sign_in_ended`."),
    ] = None
    retry_ms: Annotated[
        int | None, doc("With `rate_limited`: how long to wait before sending it again.")
    ] = None
