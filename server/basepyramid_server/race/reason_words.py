"""Puts into words why a board is stuck, and why a move lost it."""

from basepyramid_protocol import t
from basepyramid_protocol.cards import PAIR_SUM, Card, Move, value
from basepyramid_server.game.board import Board
from basepyramid_server.game.reasons import Reason


def why_stuck(board: Board) -> str:
    """Says why a stuck board has no pair left. It names only cards that have been shown."""
    if not board.uncovered:
        return t("Stuck: no two of the cards left can be brought into play together.")
    # A partner in the waste would come round again if there were another pass.
    for buried in (card for pile in board.waste for card in reversed(pile)):
        for card in sorted(board.uncovered, key=board.tableau.index):
            if value(card) + value(buried) == PAIR_SUM:
                return t(
                    "Stuck: {card} needs {partner}, which is buried in the waste on the last pass.",
                    card=card_name(card),
                    partner=card_name(buried),
                )
    return t("Stuck: every partner of the uncovered cards is itself covered.")


def why_lost(reason: Reason) -> str:
    rank, card = rank_name(reason.cards[0]), card_name(reason.cards[-1])
    match reason.kind:
        case "stranded":
            return t(
                "That used the last {rank} that {card} could reach: the rest lie over or under it.",
                rank=rank,
                card=card,
            )
        case "deadlock":
            cards = {"card": card_name(reason.cards[1]), "other": card}
            return t("That left {card} and {other} blocking each other's partners.", **cards)
        case "tangle":
            return t(
                "That left {rank}s and {other}s covering one another, with too few to free them.",
                rank=rank,
                other=rank_name(reason.cards[-1]),
            )
        case "wrong_card":
            names = {"rank": rank, "card": card}
            return t("That used the wrong {rank}: {card} would have kept the win.", **names)
        case "passed_over":
            return t("That was too soon: {card} on the waste had to be paired first.", card=card)


def cards_to_mark(reason: Reason, board: Board, mistake: Move) -> tuple[Card, ...]:
    """Gives the cards that a reason speaks of, on the board as it stood before the mistake."""

    def left_of_rank(*cards: Card) -> tuple[Card, ...]:
        ranks = set(map(value, cards))
        left = (card for card in board.tableau if card and card not in mistake.cards)
        return tuple(card for card in left if value(card) in ranks)

    match reason.kind:
        case "stranded":
            return (reason.cards[1], *left_of_rank(reason.cards[0]))
        case "deadlock":
            return reason.cards[1:]
        case "tangle":
            return left_of_rank(*reason.cards)
        case "wrong_card" | "passed_over":
            return reason.cards[-1:]


def card_name(card: Card) -> str:
    rank = rank_name(card)
    return {
        # Translators: goes into sentences as it is, so word those to need no other case.
        "C": t("the {rank} of clubs", rank=rank),
        "D": t("the {rank} of diamonds", rank=rank),
        "H": t("the {rank} of hearts", rank=rank),
        "S": t("the {rank} of spades", rank=rank),
    }[card[1]]


def rank_name(card: Card) -> str:
    return {"A": t("Ace"), "T": "10", "J": t("Jack"), "Q": t("Queen")}.get(card[0], card[0])
