"""What a puzzle is, how it is found and judged, and what a player's answers add up to. No I/O."""
