"""Runs that others race later."""

from typing import Annotated, TypeAlias

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Pasted, Short

ChallengeCode: TypeAlias = Annotated[
    Pasted, doc("Its code, or that of the room that it was made in, alone or in a link.")
]


class CreateChallenge(Request, tag="create_challenge"):
    """Makes a challenge of your run in a finished race. A race has one table, and each who sends
    it has one code, however often they ask. Answer: `challenge`."""

    race: Short


class Challenge(Request, tag="challenge"):
    """Asks how a challenge stands, and starts nothing. It is then no longer news to you. Answer:
    `challenge`."""

    challenge: ChallengeCode


class AcceptChallenge(Request, tag="accept_challenge"):
    """Starts your one attempt at a challenge, or resumes it. Answer: `room`, as for `daily`."""

    challenge: ChallengeCode
    unranked: Annotated[bool, doc("If it is full, play its deal as practice with no help.")] = False


class Challenges(Request, tag="challenges"):
    """Asks for your challenges, and your matches played apart. Answer: `challenges`."""


class SendBack(Request, tag="send_back"):
    """Once you have raced a challenge: makes your one reply, on a fresh deal, and starts your run
    of it. Its recipient is told when that ends. Answer: `room`."""

    challenge: ChallengeCode
    player: Annotated[Short | None, doc("Anyone who has raced it. Nil is your `rival`.")] = None


class SendChallenge(Request, tag="send_challenge"):
    """Challenges somebody whom you have raced, or who is in a club with you, on a fresh deal, and
    starts your run. They are told when that ends. Answer: `room`."""

    player: Short


class DeclineChallenge(Request, tag="decline_challenge"):
    """Takes a challenge out of your inbox. One that was for you alone tells its sender. Answer:
    `challenge`."""

    challenge: ChallengeCode
    mute: Annotated[bool, doc("Also mutes its sender, unless it has generated names.")] = False


class Mute(Request, tag="mute"):
    """Refuses a player's challenges, or takes them again. Answer: `pong`."""

    player: Short
    muted: bool = True


class RaceLater(Request, tag="race_later"):
    """For somebody who is alone in an open room, or a host alone in any: starts your run of the
    room's `last_challenge`, or else of a new one with its options. The room stays. Answer:
    `room`."""
