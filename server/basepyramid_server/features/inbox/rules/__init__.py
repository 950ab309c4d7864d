"""What an item of news is, and how it is put into words. It does no I/O."""
