"""Finished races: replays, reviews, hints and pacers.

Other features may use `analysis`, `handlers` and `rules`.
"""
