"""The error that stops a node from starting."""

from basepyramid_protocol import Code, Refusal


class CannotStart(Refusal):
    def __init__(self, message: str) -> None:
        """One sentence for the operator: what is wrong, and what to do."""
        super().__init__(Code.UNAVAILABLE, message)
