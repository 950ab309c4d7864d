"""Cards, moves and seeds, and decks as people type them."""

import re
import unicodedata
from collections import Counter
from typing import Literal, NamedTuple, TypeAlias

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import joined, t

Card: TypeAlias = str
Action: TypeAlias = Literal["pair", "draw", "recycle"]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
# Stored moves name a card by its position here, so the order is fixed.
CARDS: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
PAIR_SUM = 13
PASSES = 3

VALUES = {card: RANKS.index(card[0]) + 1 for card in CARDS}
_SEED = re.compile(r"[A-Za-z0-9_-]{1,64}")
# The two variation selectors are how phones make a suit an emoji, or not.
_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f\ufeff")
_SEPARATORS = re.compile(r"""[\s,;|\[\]"'\u2018\u2019\u201c\u201d]+""")


class Move(NamedTuple):
    action: Action
    cards: tuple[Card, ...] = ()


DRAW = Move("draw")
RECYCLE = Move("recycle")


def value(card: Card) -> int:
    """1 for an Ace up to 13 for a King."""
    return VALUES[card]


def check_seed(seed: str) -> str:
    if not _SEED.fullmatch(seed):
        raise bad_input(t("A seed is 1 to 64 letters (A-Z, a-z), digits, dashes or underscores."))
    return seed


def parse_cards(text: str) -> list[Card]:
    """Read cards such as `10h`, `Th` or `T♥`, split by spaces, commas or lines."""
    cards = []
    plain = unicodedata.normalize("NFKC", text).translate(_SUIT_SIGNS)
    for word in filter(None, _SEPARATORS.split(plain)):
        card = word.upper().replace("10", "T")
        if card not in VALUES:
            typed = repr(word[:12])
            why = t("{word} is not a card: write a rank and a suit, like 10h or QS.", word=typed)
            raise bad_input(why)
        cards.append(card)
    return cards


def check_deck(cards: list[Card]) -> tuple[Card, ...]:
    counts = Counter(cards)
    missing = " ".join(card for card in CARDS if not counts[card])
    repeated = " ".join(card for card in CARDS if counts[card] > 1)
    unknown = " ".join(repr(word[:12]) for word in counts if word not in VALUES)
    faults = (
        missing and t("missing {cards}", cards=missing),
        repeated and t("repeated {cards}", cards=repeated),
        unknown and t("unknown {cards}", cards=unknown),
    )
    if any(faults):
        raise bad_input(
            t(
                "A deck holds each of the 52 cards once; this has {number}: {faults}.",
                number=len(cards),
                faults=joined("; ", faults),
            )
        )
    return tuple(cards)


def parse_deck(text: str) -> tuple[Card, ...]:
    return check_deck(parse_cards(text))
