"""Something to watch when no race is live. Nothing here runs until somebody asks."""
