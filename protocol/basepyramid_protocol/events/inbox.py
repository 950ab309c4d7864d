"""A player's news, and being notified of it."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.fields import Event, doc


class InboxItem(Struct, omit_defaults=True):
    item: Annotated[str, doc("Its id.")]
    kind: Annotated[str, doc("[What it tells of](inbox.md).")]
    at_ms: int
    seen: bool
    text: Annotated[str, doc("A sentence for a person.")]
    step: Annotated[str, doc("The words for its one next step.")]
    path: Annotated[str, doc("The page of that step, from the site's root.")]
    player: Annotated[str | None, doc("Whose doing it is.")] = None
    name: Annotated[str | None, doc("Theirs. Only the 8 most pressing people are named.")] = None
    challenge: str | None = None
    race: str | None = None
    tournament: str | None = None
    club: str | None = None


class Inbox(Event, tag="inbox"):
    """All your news. After you have asked once, it also comes unasked when it changes."""

    items: Annotated[list[InboxItem], doc("At most 50, the newest first.")]


class Subscribed(Event, tag="subscribed"):
    """What you are notified of."""

    push: Annotated[bool, doc("This device is sent pushes.")]
    reminder_hour: Annotated[int | None, doc("When you are reminded of the daily, if at all.")]
