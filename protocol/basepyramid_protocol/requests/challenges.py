"""Runs that others race later."""

from typing import Annotated, TypeAlias

from basepyramid_protocol.fields import (
    Request,
    doc,
)
from basepyramid_protocol.requests.shared import Pasted, Short

ChallengeCode: TypeAlias = Annotated[
    Pasted, doc("Its code, or that of the room that it was made in, alone or in a link.")
]


class CreateChallenge(Request, tag="create_challenge"):
    """Makes a challenge of your run in a finished race. A race has one, however often you ask.
    Answer: `challenge`."""

    race: Short


class Challenge(Request, tag="challenge"):
    """Asks how a challenge stands, and starts nothing. It is then no longer news to you. Answer:
    `challenge`."""

    challenge: ChallengeCode


class AcceptChallenge(Request, tag="accept_challenge"):
    """Starts your one attempt at a challenge, or resumes it. Answer: `room`, as for `daily`."""

    challenge: ChallengeCode


class Challenges(Request, tag="challenges"):
    """Asks for your challenges, and your matches played apart. Answer: `challenges`."""


class SendBack(Request, tag="send_back"):
    """Once you have raced a challenge: makes your one reply, on a fresh deal, and starts your run
    of it. Its recipient is told when that ends. Answer: `room`."""

    challenge: ChallengeCode
    player: Annotated[
        Short | None, doc("Anyone who has raced it. Nil is its sender, or else the latest to.")
    ] = None


class RaceLater(Request, tag="race_later"):
    """For a host who is alone: turns the room into a challenge with its options, and starts your
    run of it. The room closes, and its code then leads to the challenge. Answer: `room`."""
