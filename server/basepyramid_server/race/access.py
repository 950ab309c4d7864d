"""Decides what one person may have of a deal that others have yet to play, or to see.

Anybody can be a second guest, so what one guest can have, all can. That is why finishing a deal
which strangers play for a table opens so little of it. Every route to a deal asks `rights`.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

Right: TypeAlias = Literal[
    "watch",  # follow a room on this deal, and see what that room shows
    "replay",  # see a finished run, or race its ghost
    "review",  # be told which move lost a run, and why
    "retry",  # play the deal again
    "help",  # the solver's hints, warnings and winning lines, and its verdicts on a finished run
    "live_verdicts",  # its verdicts on a board that is being watched
    "seed",
]
Rights: TypeAlias = frozenset[Right]
EVERYTHING: Rights = frozenset(get_args(Right))
NOTHING: Rights = frozenset()

# Why a deal is kept from somebody.
Lock: TypeAlias = Literal[
    "day",  # it is the daily's, and the day has not closed
    "match",  # its first run waits for a rival
    "round_together",
    "round_at_own_pace",
    "club_round_at_own_pace",
    "challenge",  # or the race that an open challenge was made from
    "delay",  # its race has ended, but not yet for those who watch it late
]
# Whose a run is. A `clubmate` shares a club with whoever asks, and has finished the deal too.
Runner: TypeAlias = Literal["self", "clubmate", "stranger"]


class Asker(NamedTuple):
    """How one person stands to a deal, and to the runs of it that they ask about."""

    has_finished: bool = False  # their one attempt at it
    may_yet_play: bool = True  # only a round played together asks this
    runner: Runner = "stranger"
    is_attempt: bool = True  # and not practice, whose reviews would solve the deal move by move
    is_only_account: bool = False  # the server is for members, so nobody can be a second guest


def rights(lock: Lock, asker: Asker) -> Rights:
    if lock == "delay":
        return EVERYTHING if asker.has_finished else frozenset(["watch"])
    if lock == "challenge":
        return EVERYTHING if asker.has_finished else NOTHING
    if lock == "round_together":
        if asker.has_finished and asker.is_only_account:
            return EVERYTHING - {"seed", "live_verdicts"}
        return frozenset(["watch"]) if asker.has_finished or not asker.may_yet_play else NOTHING
    if not asker.has_finished:
        return NOTHING
    if lock == "club_round_at_own_pace" or asker.is_only_account:
        return EVERYTHING - {"seed"}
    if asker.runner == "self" and asker.is_attempt:
        return frozenset(["watch", "replay", "retry", "review"])
    if asker.runner == "self" or (asker.runner == "clubmate" and lock == "day"):
        return frozenset(["watch", "replay", "retry"])
    return NOTHING
