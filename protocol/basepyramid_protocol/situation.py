"""What one person in a room is waiting for, and can do. docs/protocol.md explains each code."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.fields import doc


class Situation(Struct, frozen=True, omit_defaults=True):
    part: Annotated[str, doc("`player`, `next`, `in_line`, `locked_out`, `host` or `watching`.")]
    can: Annotated[tuple[str, ...], doc("[What you can do](protocol.md#your-situation).")] = ()
    line: Annotated[int | None, doc("While `in_line`: your number, from 1.")] = None
    waiting_for: Annotated[
        str | None,
        doc(
            "`options`, `deal`, `players`, `ready`, `return`, `you`, `start`, `racers`, `bots` or "
            "`rematch`."
        ),
    ] = None
    people: Annotated[tuple[str, ...], doc("Whom `ready`, `return` or `racers` is about.")] = ()
    missing: Annotated[int | None, doc("For `players`: how many more must come.")] = None
    until_ms: Annotated[int | None, doc("For `return`: when the race starts anyway.")] = None
    left_out: Annotated[tuple[str, ...], doc("Whom a `start` of yours would leave out.")] = ()
    stake: Annotated[
        str | None, doc("Once you have finished, while others race: `at_risk`, `safe` or `last`.")
    ] = None
    place: Annotated[int | None, doc("With `stake`: yours, as things stand.")] = None
    threats: Annotated[tuple[str, ...], doc("Who can still overtake you.")] = ()
    news: Annotated[
        str | None,
        doc("Until you are ready: `next_race`, `new_options`, `left_out` or `seat_taken`."),
    ] = None
    leaving: Annotated[
        str | None, doc("What leaving would cost, if anything: `resigns`, `hosting` or `place`.")
    ] = None
