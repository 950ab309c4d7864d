"""What the node's port answers besides WebSocket frames."""
