"""What all of a node's sessions share."""

import secrets

from basepyramid_server.node.allowances import Allowances
from basepyramid_server.node.analyst import Analyst
from basepyramid_server.node.archive import Archive
from basepyramid_server.node.clerk import Clerk
from basepyramid_server.node.courier import Courier
from basepyramid_server.node.daily import Daily
from basepyramid_server.node.feeds import Feeds
from basepyramid_server.node.house import House
from basepyramid_server.node.metrics import Metrics
from basepyramid_server.node.referee import Referee
from basepyramid_server.node.reports import Reports
from basepyramid_server.node.settings import Settings
from basepyramid_server.store.database import Database
from basepyramid_server.store.store import Store


class Services:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.database = database
        self.store = store = Store(database)
        self.limits, self.metrics = settings.limits, Metrics()
        self.courier = Courier()
        node = secrets.token_hex(4)
        self.allowances = Allowances(settings.limits, settings.rate_limits, store.usage, node)
        self.referee = Referee(store, node, settings)
        self.feeds = Feeds(database, self.referee)
        self.clerk = Clerk(store, settings.replay_days)
        self.daily = Daily(store, self.referee, self.clerk)
        self.analyst = Analyst(store.analyses)
        self.house = House(self.referee, self.analyst)
        self.archive = Archive(store, self.daily, self.analyst)
        self.reports = Reports(store, self.daily)
