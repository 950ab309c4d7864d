"""Changes stored rooms, for players and for the server's own bots."""
