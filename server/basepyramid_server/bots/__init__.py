"""Policies: what a player can see goes in, and a move comes out. No I/O and no clock."""
