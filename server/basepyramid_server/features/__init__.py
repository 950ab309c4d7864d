"""One folder for each feature. docs/architecture.md has the order in which they may import."""
