"""Runs that others race later."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.shared import Hidden, Member, Versus
from basepyramid_protocol.fields import Event, Status, doc


class ChallengeEntry(Struct):
    place: int
    player: str
    name: str
    left: int
    ms: Annotated[int, doc("The last discard.")]
    race: Annotated[str | None, doc("For `replay`. Nil to anyone who may still take it.")]
    status: Status
    bot: bool
    hidden: Hidden = False
    versus: Annotated[Versus | None, doc("Your record against them, if you have one.")] = None
    rating_change: Annotated[int | None, doc("In a match played apart.")] = None


class Challenge(Event, tag="challenge"):
    """A run that others race later, and how they did. It holds no card and no seed."""

    challenge: Annotated[str, doc("Its code, one for each sender. Its page is `/c/CODE`.")]
    sender: Annotated[str, doc("A player id.")]
    name: Annotated[str, doc("The sender's.")]
    closes_at_ms: Annotated[int, doc("No attempt begins after this.")]
    attempt: Annotated[str, doc("Yours: `none`, `running` or `finished`.")]
    entries: Annotated[list[ChallengeEntry], doc("Sorted by place.")]
    total: Annotated[int, doc("How many runs its table has.")]
    variant: str
    time_limit_s: int
    lifelines: int
    custom: Annotated[bool, doc("A player chose the deal, so it may not be winnable.")]
    sender_is_playing: bool = False
    full: Annotated[bool, doc("Its 200 attempts have all been claimed.")] = False
    to: Annotated[Member | None, doc("Whom it was sent to, or who invited its sender.")] = None
    declined: Annotated[bool, doc("That player has declined it.")] = False
    rival: Annotated[str | None, doc("Whom you played: your sender, or your latest taker.")] = None
    sent_back: Annotated[str | None, doc("The code of the one that you sent back, and ran.")] = None
    news: Annotated[bool, doc("It has changed for you since you last asked for it.")] = False
    rated: Annotated[bool, doc("It is a match played apart, which only its players see.")] = False
    waiting: Annotated[bool, doc("Its first run can still find a rival.")] = False
    generated_names: Annotated[bool, doc("It comes from a room that had them, and keeps them.")] = (
        False
    )


class Challenges(Event, tag="challenges"):
    """Your latest 50, the newest first. `entries` has only the leader's, the sender's, the latest,
    your rival's and yours."""

    challenges: Annotated[list[Challenge], doc("Those that you sent, took or were sent.")]
    matches: Annotated[list[Challenge], doc("Your matches played apart that you ran first.")]


class ChallengeNews(Event, tag="challenge_news"):
    """Sent to each connection of yours when somebody's run puts an item in your inbox."""

    challenge: str
    what: Annotated[str, doc("`raced` you in it, `sent_back` a challenge, or `matched` your run.")]
    player: Annotated[str, doc("Whose run it is.")]
    name: str
    result: Annotated[str | None, doc("You `won`, `lost` or `tied`. Nil for `sent_back`.")]
    rating_change: Annotated[int | None, doc("Yours.")] = None
