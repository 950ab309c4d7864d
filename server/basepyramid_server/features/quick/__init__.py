"""Quick match: the queue, matches played apart, and the ladder.

Other features may use `search`, to end one.
"""
