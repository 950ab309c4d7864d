"""`basepyramid admin`. Importing it declares all of its commands."""

from basepyramid_cli.commands.admin import backups, people, races

__all__ = ["backups", "people", "races"]
