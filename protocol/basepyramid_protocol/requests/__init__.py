"""Every message that a client sends. The docstrings become the protocol reference.

Each feature has a module, and all of their names can be imported from here.
"""

from basepyramid_protocol.fields import Request as Request
from basepyramid_protocol.requests.accounts import *
from basepyramid_protocol.requests.careers import *
from basepyramid_protocol.requests.challenges import *
from basepyramid_protocol.requests.clubs import *
from basepyramid_protocol.requests.daily import *
from basepyramid_protocol.requests.home import *
from basepyramid_protocol.requests.inbox import *
from basepyramid_protocol.requests.moderation import *
from basepyramid_protocol.requests.puzzles import *
from basepyramid_protocol.requests.quick import *
from basepyramid_protocol.requests.replays import *
from basepyramid_protocol.requests.rooms import *
from basepyramid_protocol.requests.shared import *
from basepyramid_protocol.requests.tournaments import *
from basepyramid_protocol.requests.watch import *
