"""What one stranger can do to everyone else, and what abandoned rooms leave behind."""
