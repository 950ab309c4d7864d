"""A summary of each week that a player played in, and one sentence on what those show.

Other features may use `rules` and `store`.
"""
