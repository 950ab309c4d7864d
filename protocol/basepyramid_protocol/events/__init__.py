"""Every message that the server sends. The docstrings become the protocol reference.

Each feature has a module, and all of their names can be imported from here.
"""

from basepyramid_protocol.events.accounts import *
from basepyramid_protocol.events.boards import *
from basepyramid_protocol.events.careers import *
from basepyramid_protocol.events.challenges import *
from basepyramid_protocol.events.clubs import *
from basepyramid_protocol.events.daily import *
from basepyramid_protocol.events.home import *
from basepyramid_protocol.events.inbox import *
from basepyramid_protocol.events.moderation import *
from basepyramid_protocol.events.puzzles import *
from basepyramid_protocol.events.quick import *
from basepyramid_protocol.events.replays import *
from basepyramid_protocol.events.rooms import *
from basepyramid_protocol.events.shared import *
from basepyramid_protocol.events.tournaments import *
from basepyramid_protocol.events.watch import *
from basepyramid_protocol.fields import Event as Event
