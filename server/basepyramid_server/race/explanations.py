"""Turns the solver's findings into messages, with a sentence for the player."""

from collections.abc import Sequence

from basepyramid_protocol import events
from basepyramid_protocol.cards import Card, Move
from basepyramid_server.game.board import Board
from basepyramid_server.game.line import Line
from basepyramid_server.game.reasons import Reason
from basepyramid_server.game.review import ORDERS, Finding
from basepyramid_server.game.solver import Solution
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.history.replay import recorded_move
from basepyramid_server.race.record import Record

_RANKS = {"A": "Ace", "T": "10", "J": "Jack", "Q": "Queen"}
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_VERDICTS = {
    "cleared": "This run cleared the board.",
    "unwinnable": "No sequence of moves could have won from the start.",
    "unknown": "The solver could not decide this game in the time that it has.",
}


def review_of(record: Record, player: str, played: Line, found: Finding) -> events.Review:
    made, moves = found.made if found.line else 0, played.moves
    board = record.dealt().after([*record.head_start, *moves[:made]])
    cursor = BoardCursor(record.race, player, board, played.seqs[made])
    mistake = moves[made] if found.verdict == "mistake" else None
    return events.Review(
        race=record.race,
        player=player,
        verdict=found.verdict,
        summary=_summary(found, board, mistake, cursor.seq) + _taken_back(played),
        board=cursor.snapshot(board.status),
        mistake=events.PlainMove(*mistake) if mistake else None,
        line=[recorded_move(cursor, move, 0) for move in found.line],
        unseen=found.unseen,
        luck=100 * found.lucky_orders // ORDERS,
    )


def hint_of(race: str, seq: int, found: Solution) -> events.Hint:
    if not found.moves:
        lost = found.verdict == "loss"
        words = (
            "This board can no longer be cleared." if lost else "The solver cannot tell from here."
        )
        return events.Hint(race, seq, found.verdict, None, words)
    move = found.moves[0]
    words = f"Pair {_pair(move.cards)}." if move.cards else f"{move.action.capitalize()}."
    return events.Hint(race, seq, found.verdict, events.PlainMove(*move), words)


def _taken_back(played: Line) -> str:
    if not played.mistakes:
        return ""
    who = "A lifeline" if len(played.mistakes) == 1 else "Lifelines"
    return f" {who} took back {'; then '.join(_doing(move) for _, move in played.mistakes)}."


def _summary(found: Finding, board: Board, mistake: Move | None, seq: int) -> str:
    if not found.line:
        return _VERDICTS[found.verdict]
    if mistake is None:
        return f"The board could still be won when this run ended, by {_start_of(found.line)}."
    sentences = [f"Move {seq + 1} lost it: {_doing(mistake)}."]
    if found.reason:
        sentences.append(_why(found.reason, board))
    sentences.append(f"The win would have been kept by {_start_of(found.line)}.")
    if found.lucky_orders:
        sentences.append(
            "It hung on stock cards not yet seen: the move would have won in "
            f"{found.lucky_orders} of {ORDERS} other orders of them."
        )
    return " ".join(sentences)


def _why(reason: Reason, board: Board) -> str:
    """Puts a reason into a sentence. `board` is as it stood before the mistake."""
    rank = _rank(reason.cards[0])
    places = [_placed(card, board) for card in reason.cards]
    match reason.kind:
        case "stranded":
            return (
                f"That used the last {rank} that could pair with {places[1]}: "
                f"every {rank} that is left blocks it or is blocked by it."
            )
        case "deadlock":
            return (
                f"That left {places[1]} and {places[2]} blocking each other: "
                "each can pair only with cards that the other blocks."
            )
        case "tangle":
            return (
                f"That left {rank}s and {_rank(reason.cards[1])}s that cover one another, "
                "with too few others to free them all."
            )
        case "wrong_card":
            return f"That used the wrong {rank}: {places[1]} would have done in its place."
        case "passed_over":
            return f"The stock was turned too soon: {places[0]} had to be paired first."


def _placed(card: Card, board: Board) -> str:
    """Names a card and where it lies. Rows are counted from the top."""
    if card not in board.tableau:
        return f"{_name(card)} on the {'stock' if card in board.stock else 'waste'}"
    slot = board.tableau.index(card)
    if board.view(0).is_base(slot):
        return f"{_name(card)} in the base"
    return f"{_name(card)} in row {board.variant.layout[slot].row + 1}"


def _start_of(line: Sequence[Move]) -> str:
    """Describes a line of moves, up to its first pair."""
    turns = next((n for n, move in enumerate(line) if move.cards), None)
    if turns is None:
        return "drawing"
    pairing = _doing(line[turns])
    if turns == 0:
        return pairing
    if turns == 1:
        return f"{_doing(line[0])}, then {pairing}"
    return f"turning the stock {turns} times, then {pairing}"


def _doing(move: Move) -> str:
    if move.cards:
        return f"pairing {_pair(move.cards)}"
    return "drawing" if move.action == "draw" else "recycling"


def _pair(cards: Sequence[Card]) -> str:
    return " with ".join(map(_name, cards))


def _name(card: Card) -> str:
    return f"the {_rank(card)} of {_SUITS[card[1]]}"


def _rank(card: Card) -> str:
    return _RANKS.get(card[0], card[0])
