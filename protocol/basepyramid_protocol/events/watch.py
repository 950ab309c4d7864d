"""Something to watch when no race is live."""

from typing import Annotated

from basepyramid_protocol.fields import Event, doc


class Show(Event, tag="show"):
    """A race to play back."""

    kind: Annotated[str, doc("A closed `day`'s best runs, a `recent` public race, or two `bots`.")]
    race: Annotated[str, doc("For `replay`, `outlooks` and `ghost`. It lasts an hour or more.")]
    day: str | None = None
