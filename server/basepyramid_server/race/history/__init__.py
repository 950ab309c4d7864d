"""What finished races become: replays, and each player's career and progress."""
