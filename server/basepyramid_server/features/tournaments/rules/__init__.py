"""A tournament's state, rounds and scoring. Like `race`, it has no I/O and no clock."""
