"""What a player's races add up to: profile, progress, rivals, and the sorted tables.

Other features may use `profile`, `rules`, `store` and `tables`.
"""
