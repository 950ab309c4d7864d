"""What pages are built on: their base classes, the canvas that shows them, and dialogs."""
