"""What the server and its clients share: cards, messages, frames and a board's visible side.

Public: the names in `__all__`, and the message classes in `requests` and `events`.
"""

from basepyramid_protocol import events, requests
from basepyramid_protocol.board_view import BoardView
from basepyramid_protocol.cards import Card, Move, value
from basepyramid_protocol.errors import Code, Refusal

__all__ = ["BoardView", "Card", "Code", "Move", "Refusal", "events", "requests", "value"]
