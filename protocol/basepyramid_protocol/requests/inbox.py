"""A player's news, and being notified of it."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Short

ItemIds: TypeAlias = Annotated[tuple[Short, ...], Meta(max_length=100)]


class Inbox(Request, tag="inbox"):
    """Asks for your news, now and whenever it changes. Answer: `inbox`."""

    seen: Annotated[ItemIds, doc("Items to mark as seen. They stay, and are not pushed.")] = ()
    done: Annotated[ItemIds, doc("Items to take out.")] = ()


class SubscribePush(Request, tag="subscribe_push"):
    """Has this device sent Web Push, in this connection's language. Its fields are those of a
    browser's subscription, made with the `push_key` in `about`. Answer: `subscribed`."""

    endpoint: Annotated[str, Meta(max_length=2000)]
    p256dh: Annotated[Short, doc("In base64url, as is `auth`.")]
    auth: Short


class UnsubscribePush(Request, tag="unsubscribe_push"):
    """Ends this device's pushes. Answer: `subscribed`."""


class Remind(Request, tag="remind"):
    """Has you reminded of each daily challenge that you have not played. Answer: `subscribed`."""

    hour: Annotated[Annotated[int, Meta(ge=0, le=23)] | None, doc("Nil ends the reminders.")]
    time_zone: Annotated[Short, doc("The hour's, as the tz database names it.")] = "UTC"
