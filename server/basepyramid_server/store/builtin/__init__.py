"""The Redis that a server runs for itself when it is given no other."""
