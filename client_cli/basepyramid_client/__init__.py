"""An async client for basepyramid servers: the terminal screens use it, and so can your bot.

Public: the names in `__all__`, and their attributes that do not start with an underscore.
"""

from basepyramid_client.client import Client
from basepyramid_client.connection import Unreachable
from basepyramid_client.state import State
from basepyramid_protocol import BoardView, Code, Refusal

__all__ = ["BoardView", "Client", "Code", "Refusal", "State", "Unreachable"]
