"""A deal that is sent by a link, with its options, its attempts and its table.

Other features may use `attempts`, `rules` and `store`.
"""
