"""What every part of a node has: its settings, services, log and metrics."""
