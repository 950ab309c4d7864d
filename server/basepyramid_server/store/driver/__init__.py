"""Carries commands to Redis and brings back its replies. Nothing here knows what is stored."""
