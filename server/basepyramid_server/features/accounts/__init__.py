"""Who a player is: `hello`, devices, recovery, members, and exporting or deleting all of it.

Other features may use `credentials`, `members`, `operators` and `player_data`.
"""
