"""What the server and its clients share: cards, messages, frames and a board's visible side.

Public: the names in `__all__`, and the message classes in `requests` and `events`. The few
other names here are those that nearly every module of this project needs.
"""

from basepyramid_protocol import events, requests
from basepyramid_protocol.board_view import BoardView
from basepyramid_protocol.cards import Card, Move, value
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.errors import bad_input as bad_input
from basepyramid_protocol.sentences import joined as joined
from basepyramid_protocol.sentences import t as t

__all__ = ["BoardView", "Card", "Code", "Move", "Refusal", "events", "requests", "value"]
