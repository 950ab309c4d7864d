"""Seeds and the decks that they deal. Shared seeds depend on this never changing."""

from hashlib import sha256

from basepyramid_protocol.cards import CARDS, Card


def deck_of(seed: str) -> tuple[Card, ...]:
    return tuple(
        sorted(CARDS, key=lambda card: sha256(f"basepyramid/1/{seed}/{card}".encode()).digest())
    )


def commit_of(seed: str) -> str:
    """Shown before a race, so that players can check afterwards that the deal was fixed."""
    return sha256(seed.encode()).hexdigest()
