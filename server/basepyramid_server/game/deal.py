"""Seeds and the decks that they deal. Shared seeds depend on this never changing."""

from hashlib import sha256

from basepyramid_protocol.cards import CARDS, Card

_ENCODED = [(card.encode(), card) for card in CARDS]


def deck_of(seed: str) -> tuple[Card, ...]:
    prefix = f"basepyramid/1/{seed}/".encode()
    by_digest = {sha256(prefix + text).digest(): card for text, card in _ENCODED}
    return tuple(map(by_digest.__getitem__, sorted(by_digest)))


def commit_of(seed: str) -> str:
    """Shown before a race, so that players can check afterwards that the deal was fixed."""
    return sha256(seed.encode()).hexdigest()
