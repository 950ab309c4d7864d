"""The day's deal: attempts, leaderboards, streaks, recaps, and the lock on it.

Other features may use `attempts`, `leaderboards` and `store`.
"""
