"""Runs tournaments over ordinary rooms, and tells those who follow them."""
