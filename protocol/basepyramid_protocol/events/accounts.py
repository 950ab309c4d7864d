"""A player's sign-in, devices and data."""

from typing import Annotated, Any

from msgspec import Struct

from basepyramid_protocol.fields import Event, doc


class Device(Struct):
    device: Annotated[str, doc("Its id, for `sign_out`.")]
    name: Annotated[str | None, doc("As its last `hello` gave it.")]
    seen_at_ms: Annotated[int | None, doc("When it last connected, to within an hour.")]
    this: Annotated[bool, doc("It is the one that asked.")]


class Holder(Struct, omit_defaults=True):
    token: str
    player: str
    name: str
    blank: Annotated[bool, doc("A guest with no chosen name, and nothing to lose.")] = False


class Welcome(Event, tag="welcome"):
    """The answer to `hello`."""

    player: Annotated[str, doc("Your id, which others see.")]
    name: str
    token: Annotated[str, doc("Your secret. Keep it to be this player again.")]
    now_ms: Annotated[int, doc("The server's clock, in Unix milliseconds.")]
    lan_address: Annotated[
        str | None, doc("To a client on the server's own machine: where others can reach it.")
    ] = None
    public_url: Annotated[str | None, doc("What links begin with, if the operator says.")] = None
    language: Annotated[
        str | None, doc("The one asked for if it is offered, or else the server's.")
    ] = None
    version: Annotated[str | None, doc("The server's release, as in `about`.")] = None
    join_code: Annotated[str | None, doc("On a friends-only server, for your invitations.")] = None
    message_burst: Annotated[int | None, doc("How many messages you may send at once.")] = None
    message_rate: Annotated[float | None, doc("How many a second after that.")] = None
    temporary: Annotated[bool, doc("It stops when the player who started it quits.")] = False


class Link(Event, tag="link"):
    """A code for one `hello` on another device."""

    code: str
    expires_at_ms: int


class Recovery(Event, tag="recovery"):
    """A code for any number of `hello`s. The server keeps only its hash."""

    code: str


class Account(Event, tag="account"):
    """What only you can see of your player."""

    devices: Annotated[list[Device], doc("The most recently used first.")]
    has_recovery: bool
    stakes: Annotated[
        list[str], doc("What losing this player would lose, such as `3 races`, for a person.")
    ]
    much_to_lose: Annotated[
        bool, doc("Two dailies, five races or a club: offer a recovery code.")
    ] = False
    operator: Annotated[bool, doc("You can use the page `/admin`.")] = False


class Recognised(Event, tag="recognised"):
    """Those of the tokens that `hello` would accept."""

    holders: list[Holder]


class Export(Event, tag="export"):
    """All that is stored about you, less the hashes of your secrets."""

    player: str
    name: str
    data: Annotated[dict[str, Any], doc("By [what is stored](privacy.md#what-is-stored).")]


class Reported(Event, tag="reported"):
    """The operator can now see the report."""


class About(Event, tag="about"):
    """Who runs the server, and how long it keeps things."""

    contact: str | None
    privacy_notice: Annotated[str | None, doc("Plain text.")]
    guest_days: Annotated[
        float, doc("Until an absent guest with nothing to lose goes; 0 is never.")
    ]
    replay_days: float
    version: Annotated[str | None, doc("The server's release, such as `0.4.0`.")] = None
    push_key: Annotated[str | None, doc("Its public VAPID key, in base64url.")] = None


class Forgotten(Event, tag="forgotten"):
    """Your player has been deleted."""
