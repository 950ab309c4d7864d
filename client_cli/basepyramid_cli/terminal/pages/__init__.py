"""The terminal client's screens, one subject a file."""
