"""Players' names: which are refused, which are generated, and which look alike."""
