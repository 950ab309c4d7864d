"""All that Redis holds, by subject."""

from basepyramid_server.store.careers import CareerStore
from basepyramid_server.store.challenges import ChallengeStore
from basepyramid_server.store.clubs import ClubStore
from basepyramid_server.store.counting_deals import CountingDeals
from basepyramid_server.store.credentials import CredentialStore
from basepyramid_server.store.daily import DailyStore
from basepyramid_server.store.database import Database
from basepyramid_server.store.deadlines import DeadlineStore
from basepyramid_server.store.deals import DealStore
from basepyramid_server.store.entrants import EntrantStore
from basepyramid_server.store.heartbeats import HeartbeatStore
from basepyramid_server.store.leaderboards import LeaderboardStore
from basepyramid_server.store.matchmaking import MatchmakingStore
from basepyramid_server.store.members import MemberStore
from basepyramid_server.store.moves import MoveStore
from basepyramid_server.store.outbox import OutboxStore
from basepyramid_server.store.player_data import PlayerData
from basepyramid_server.store.players import PlayerStore
from basepyramid_server.store.races import RaceStore
from basepyramid_server.store.rate_limits import RateLimitStore
from basepyramid_server.store.reports import ReportStore
from basepyramid_server.store.result_log import ResultLog
from basepyramid_server.store.rooms import RoomStore
from basepyramid_server.store.rounds import RoundStore
from basepyramid_server.store.seen_results import SeenResults
from basepyramid_server.store.solver_cache import SolverCache
from basepyramid_server.store.tournaments import TournamentStore


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.solver_cache = SolverCache(database)
        self.daily = DailyStore(database)
        self.careers = CareerStore(database)
        self.challenges = ChallengeStore(database)
        self.clubs = ClubStore(database)
        self.deadlines = DeadlineStore(database)
        self.deals = DealStore(database)
        self.counting_deals = CountingDeals(database)
        self.moves = MoveStore(database)
        self.heartbeats = HeartbeatStore(database)
        self.rate_limits = RateLimitStore(database)
        self.players = PlayerStore(database)
        self.credentials = CredentialStore(database, self.players)
        self.player_data = PlayerData(database, self.players)
        self.reports = ReportStore.of_players(database)
        self.club_reports = ReportStore.of_clubs(database)
        self.members = MemberStore(database)
        self.outbox = OutboxStore(database)
        self.entrants = EntrantStore(database)
        self.tournaments = TournamentStore(database)
        self.rounds = RoundStore(database)
        self.result_log = ResultLog(database)
        self.matchmaking = MatchmakingStore(database)
        self.seen_results = SeenResults(database)
        self.races = RaceStore(database)
        self.rooms = RoomStore(database)
        self.leaderboards = LeaderboardStore(database)
