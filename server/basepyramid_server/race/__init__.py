"""A room's life: who sits where, when it starts, and who won. Time comes in as a value.

`room` is the state, `seating` is what people do to it, and `timing` is what time does to it.
A finished race becomes a `record`, from which come its `replay` and each player's `career`.
"""
