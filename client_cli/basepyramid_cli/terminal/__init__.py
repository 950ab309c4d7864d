"""The terminal screens. Nothing here is public."""
