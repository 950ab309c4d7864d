"""Runs that others race later: challenges, and rated matches played apart. It does no I/O."""
