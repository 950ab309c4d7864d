"""Rounds that many play, with points and an organiser.

Other features may use `queries`, `rules`, `store` and `updates`.
"""
