"""What sets up, generates and checks the project."""
