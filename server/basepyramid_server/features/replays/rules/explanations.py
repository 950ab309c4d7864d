"""Turns the solver's findings into reviews and hints, with sentences for the player."""

from collections.abc import Sequence

from basepyramid_protocol import Move, events, joined, t
from basepyramid_server.features.replays.rules.replay import recorded_move
from basepyramid_server.game.line import Line
from basepyramid_server.game.review import ORDERS, Finding
from basepyramid_server.game.solver import Solution
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.reason_words import card_name, cards_to_mark, why_lost
from basepyramid_server.race.record import Record


def review_of(
    record: Record, player: str, played: Line, found: Finding, withheld: str | None = None
) -> events.Review:
    """`withheld` says when the winning line opens. If it is given, that line is left out."""
    made, moves = found.made if found.line else 0, played.moves
    board = record.dealt().after([*record.head_start, *moves[:made]])
    cursor = BoardCursor(record.race, player, board, played.seqs[made])
    mistake = moves[made] if found.verdict == "mistake" else None
    reason, lifelines = found.reason, len(played.mistakes)
    headline = _lost_by(mistake, made + 1) if mistake else _verdict(found)
    why = why_lost(reason) if reason else None
    sentences = (headline, why, withheld or _remedy(found), _luck(found), _lifelines(lifelines))
    return events.Review(
        race=record.race,
        player=player,
        verdict=found.verdict,
        summary=joined(" ", sentences),
        board=cursor.snapshot(board.status),
        mistake=events.PlainMove(*mistake) if mistake else None,
        line=[recorded_move(cursor, move, 0) for move in found.line if not withheld],
        unseen=found.unseen,
        luck=100 * found.lucky_orders // ORDERS,
        move=made + 1 if mistake else None,
        headline=headline,
        reason=why,
        reason_kind=reason.kind if reason else None,
        reason_cards=cards_to_mark(reason, board, mistake) if reason and mistake else (),
        lifelines=lifelines,
        withheld=withheld,
    )


def hint_of(race: str, seq: int, found: Solution) -> events.Hint:
    if found.moves:
        move = found.moves[0]
        return events.Hint(race, seq, found.verdict, events.PlainMove(*move), _advice(move))
    if found.verdict == "loss":
        return events.Hint(race, seq, "loss", None, t("This board can no longer be cleared."))
    return events.Hint(race, seq, found.verdict, None, t("The solver cannot tell from here."))


def _advice(move: Move) -> str:
    if move.cards:
        return t("Pair {card} with {other}.", **_names(move))
    return t("Draw.") if move.action == "draw" else t("Recycle.")


def _lost_by(mistake: Move, number: int) -> str:
    if mistake.cards:
        return t("Move {number} lost it: {card} with {other}.", number=number, **_names(mistake))
    if mistake.action == "draw":
        return t("Move {number} lost it: the draw.", number=number)
    return t("Move {number} lost it: the recycle.", number=number)


def _verdict(found: Finding) -> str:
    return {
        "cleared": t("This run cleared the board."),
        "still_winnable": t("The board could still be won when this run ended."),
        "unwinnable": t("No sequence of moves could have won from the start."),
        "unknown": t("The solver could not decide this game in the time that it has."),
    }[found.verdict]


def _remedy(found: Finding) -> str | None:
    """Describes the winning line up to its first pair, unless the reason has named that."""
    if not found.line or (found.reason and found.reason.kind in ("wrong_card", "passed_over")):
        return None
    return _start_of(found.line)


def _start_of(line: Sequence[Move]) -> str:
    turns = next((n for n, move in enumerate(line) if move.cards), None)
    if turns is None:
        return t("Turning the stock wins.")
    if turns == 0:
        return t("A win begins with {card} and {other}.", **_names(line[0]))
    return t(
        "A win begins by turning the stock once, then pairing {card} with {other}.",
        "A win begins by turning the stock {count} times, then pairing {card} with {other}.",
        count=turns,
        **_names(line[turns]),
    )


def _luck(found: Finding) -> str | None:
    if not found.lucky_orders:
        return None
    return t(
        "It hung on stock cards not yet seen: the move wins in {lucky} of {orders} other orders.",
        lucky=found.lucky_orders,
        orders=ORDERS,
    )


def _lifelines(count: int) -> str | None:
    if not count:
        return None
    return t(
        "A lifeline took back some moves, which are left out.",
        "{count} lifelines took back some moves, which are left out.",
        count=count,
    )


def _names(pair: Move) -> dict[str, str]:
    return {"card": card_name(pair.cards[0]), "other": card_name(pair.cards[1])}
