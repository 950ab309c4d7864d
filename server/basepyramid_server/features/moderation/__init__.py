"""Players' reports, and what an operator can do about them.

No other feature uses it.
"""
