"""Groups of players, with an owner and an invitation.

Other features may use `handlers` and `store`.
"""
