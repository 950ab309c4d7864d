"""What Home shows to everyone. It is worked out once for a node, and pushed.

No other feature uses it.
"""
