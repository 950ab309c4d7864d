"""Live rooms: how they are stored and changed, who is in them, and what each connection is shown.

Rooms know no feature. A feature adds to them through the hooks in counting.py, locks.py,
membership.py, renames.py and updates.py.
"""
