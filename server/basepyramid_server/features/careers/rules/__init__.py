"""What a player's races add up to. It does no I/O."""
