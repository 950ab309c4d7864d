"""Turns boards, players and times into styled text. Nothing here takes input."""
