"""Turns finished races into replays, reviews and pacers, and checks them. It does no I/O."""
