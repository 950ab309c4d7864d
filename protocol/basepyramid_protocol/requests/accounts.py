"""A player's sign-in, name, devices and data."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import MAX_TOKENS_ASKED, Request, doc
from basepyramid_protocol.names import check_name
from basepyramid_protocol.requests.shared import Named, Pasted, Short
from basepyramid_protocol.sentences import t

InPlaceOfHello: TypeAlias = Annotated[
    Short | None, doc("Only before any `hello`, in place of one. It works for a banned player.")
]

Tokens: TypeAlias = Annotated[list[Short], Meta(max_length=MAX_TOKENS_ASKED)]


class Hello(Request, tag="hello"):
    """Comes first. Without a token it makes a new player. Answer: `welcome`."""

    version: Annotated[int, doc("Always 1.")]
    name: Annotated[str | None, doc("1 to 24 characters. With a token, it renames.")] = None
    token: Annotated[Short | None, doc("From an earlier `welcome`.")] = None
    bot: Annotated[bool, doc("Say that a program is playing; others see a label.")] = False
    link: Annotated[
        Pasted | None, doc("A code from `link`, in place of a token. A recovery code works too.")
    ] = None
    window: Annotated[Short | None, doc("Any id that is the same each time you reconnect.")] = None
    attempt: Annotated[int, Meta(ge=0, le=2**32 - 1), doc("Higher each time you reconnect.")] = 0
    wait: Annotated[
        bool,
        doc("Every `join` waits, and so do you if you lose a seat that you came by otherwise."),
    ] = False
    recovery: Annotated[Pasted | None, doc("A code from `recovery`, in place of a token.")] = None
    device: Annotated[str | None, doc("What `account` calls this device, as a name.")] = None
    guide: Annotated[
        bool, doc("Have each `room` say in `you` what you are waiting for, and can do.")
    ] = False
    language: Annotated[
        Short | None, doc("A BCP 47 tag, such as `de-AT`: what to write your sentences in.")
    ] = None
    join_code: Annotated[Short | None, doc("What a friends-only server asks of a newcomer.")] = None
    held: Annotated[
        Tokens | None,
        doc("With a code: the tokens that you have. One that is its player's is used again."),
    ] = None
    read_only: Annotated[
        bool, doc("Without a token or a code, make no player. You can then only read listings.")
    ] = False

    def __post_init__(self) -> None:
        if sum(secret is not None for secret in (self.token, self.link, self.recovery)) > 1:
            raise bad_input(t("Give only one of a token, a link code and a recovery code."))
        if self.device is not None:
            self.device = check_name(self.device, shorten=True)
        if self.name is not None:
            self.name = check_name(self.name)


class Rename(Named, tag="rename"):
    """Tables, replays and the room that you are in show the new name at once. Answer: `profile`."""


class Link(Request, tag="link"):
    """Asks for a code that lets another device be you. It ends any earlier one. Answer: `link`."""


class Recovery(Request, tag="recovery"):
    """Asks for a lasting code that gets this player back. It ends any earlier one. Answer:
    `recovery`."""


class Account(Request, tag="account"):
    """Asks for your devices, and what you have to lose. Answer: `account`."""

    stakes: Annotated[bool, doc("False leaves `stakes` empty, which is quicker.")] = True


class SignOut(Request, tag="sign_out"):
    """Ends the token of a device of yours, even this one, with its connections and any link code
    that it made. Answer: `account`."""

    device: Short


class Recognise(Request, tag="recognise"):
    """Asks whose these tokens are, for a client that keeps earlier ones. Answer: `recognised`."""

    tokens: Tokens


class Export(Request, tag="export"):
    """Asks for all that is stored about you. Answer: `export`."""

    token: InPlaceOfHello = None


class Report(Request, tag="report"):
    """Tells the server's operator of a player's or a club's name. Answer: `reported`."""

    player: Short | None = None
    club: Short | None = None

    def __post_init__(self) -> None:
        if (self.player is None) == (self.club is None):
            raise bad_input(t("Give either a player or a club."))


class About(Request, tag="about"):
    """Asks who runs the server, and how long it keeps things. Answer: `about`."""


class Forget(Request, tag="forget"):
    """Deletes your player for good. Answer: `forgotten`, and the connection closes."""

    token: InPlaceOfHello = None
