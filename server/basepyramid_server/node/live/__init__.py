"""Follows the rooms that this node has connections in, and tells each connection what happens."""
