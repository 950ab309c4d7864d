"""Every Redis key, record and script, and the built-in Redis."""
