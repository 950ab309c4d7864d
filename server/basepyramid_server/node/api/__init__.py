"""Serves the requests that arrive on a WebSocket."""
