"""Sockets, WebSocket frames and rate limits. Nothing here knows the game."""
