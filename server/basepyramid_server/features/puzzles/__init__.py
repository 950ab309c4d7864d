"""Puzzles from lost games and from simulated ones, their ratings, and the rush."""
