"""A node's settings, limits, log and metrics, and a lock."""
