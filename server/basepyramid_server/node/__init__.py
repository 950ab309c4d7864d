"""A node: sockets on one side, Redis on the other, and nothing of its own that is worth keeping."""
