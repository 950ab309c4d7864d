"""Each player's one list of news, which is the same on all their devices.

Other features may use `store` to add and take out items, `rules`, and `following`.
"""
