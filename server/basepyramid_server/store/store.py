"""All that Redis holds, by subject."""

from basepyramid_server.store.analyses import AnalysisStore
from basepyramid_server.store.attempts import AttemptStore
from basepyramid_server.store.careers import CareerStore
from basepyramid_server.store.clubs import ClubStore
from basepyramid_server.store.database import Database
from basepyramid_server.store.deadlines import DeadlineStore
from basepyramid_server.store.deals import DealStore
from basepyramid_server.store.moves import MoveStore
from basepyramid_server.store.nodes import NodeStore
from basepyramid_server.store.players import PlayerStore
from basepyramid_server.store.queue import QueueStore
from basepyramid_server.store.races import RaceStore
from basepyramid_server.store.rooms import RoomStore
from basepyramid_server.store.tables import TableStore
from basepyramid_server.store.usage import UsageStore


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.analyses = AnalysisStore(database)
        self.attempts = AttemptStore(database)
        self.careers = CareerStore(database)
        self.clubs = ClubStore(database)
        self.deadlines = DeadlineStore(database)
        self.deals = DealStore(database)
        self.moves = MoveStore(database)
        self.nodes = NodeStore(database)
        self.usage = UsageStore(database)
        self.players = PlayerStore(database)
        self.queue = QueueStore(database)
        self.races = RaceStore(database)
        self.rooms = RoomStore(database)
        self.tables = TableStore(database)
