"""What all of a node's sessions share."""

from basepyramid_protocol import Code, Refusal, events
from basepyramid_protocol.release import RELEASE
from basepyramid_protocol.sentences import t
from basepyramid_server.languages.offered import Languages
from basepyramid_server.node.league.accounts import Accounts
from basepyramid_server.node.league.attempts import Attempts
from basepyramid_server.node.league.challenge_queries import ChallengeQueries
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.happening import Happening
from basepyramid_server.node.league.locks import DealLocks
from basepyramid_server.node.league.matches_apart import MatchesApart
from basepyramid_server.node.league.queries import Queries
from basepyramid_server.node.league.recaps import Recaps
from basepyramid_server.node.league.replays import Replays
from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.node.league.tables import Tables
from basepyramid_server.node.league.traps import Traps
from basepyramid_server.node.live.moves import MoveHandler
from basepyramid_server.node.live.player_channels import PlayerChannels
from basepyramid_server.node.live.registry import FeedRegistry
from basepyramid_server.node.net.connection import DelayedFlush
from basepyramid_server.node.net.rate_limits import RateLimiter
from basepyramid_server.node.own_site.outbox import Outbox
from basepyramid_server.node.own_site.reports import Reports
from basepyramid_server.node.own_site.sign_ins import SignInChecks
from basepyramid_server.node.rooms.bots import BotRunner
from basepyramid_server.node.rooms.lifelines import Lifelines
from basepyramid_server.node.rooms.updates import RoomUpdater
from basepyramid_server.node.runtime.metrics import Metrics
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.solving.queue import SolverQueue
from basepyramid_server.node.tournaments.entries import Entries
from basepyramid_server.node.tournaments.feed import TournamentFeeds
from basepyramid_server.node.tournaments.heats import Heats
from basepyramid_server.node.tournaments.queries import TournamentQueries
from basepyramid_server.node.tournaments.updates import TournamentUpdater
from basepyramid_server.race.names.blocked_words import BlockedWords
from basepyramid_server.store.credentials import SignInEnded
from basepyramid_server.store.database import Database
from basepyramid_server.store.heartbeats import new_node_id
from basepyramid_server.store.store import Store
from basepyramid_server.store.subscriber import Subscriber


class Services:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.database = database
        self.store = store = Store(database)
        self.limits, self.metrics = settings.limits, Metrics()
        self.delayed_flush = DelayedFlush()
        self.node = node = new_node_id()
        self.rate_limiter = RateLimiter(
            settings.limits, settings.rate_limits, store.rate_limits, node
        )
        self.site, self.languages = settings.site, Languages(settings.language)
        self.outbox = Outbox(store, settings.site.webhook, self.metrics)
        self.recorder = ResultRecorder(
            store, settings.replay_days, self.metrics.races.inc, self.outbox.race_finished
        )
        self.solver = SolverQueue(store.solver_cache)
        self.lifelines = Lifelines(self.solver)
        self.updater = RoomUpdater(
            store, node, settings, self.recorder.refresh_ratings, self.lifelines.is_lost
        )
        self.subscriber = Subscriber(database)
        self.feeds = FeedRegistry(store, self.subscriber, self.updater, self.solver)
        self.player_channels = PlayerChannels(self.subscriber)
        self.sign_in_checks = SignInChecks()
        self.moves = MoveHandler(store.moves, self.updater, self.metrics)
        self.attempts = Attempts(store, self.updater, self.recorder)
        self.daily = DailyChallenge(store, self.attempts)
        self.challenges = Challenges(store, self.attempts)
        self.challenge_queries = ChallengeQueries(store, self.challenges)
        self.matches_apart = MatchesApart(store, self.attempts, self.challenges)
        self.locks = DealLocks(store, self.daily, self.challenges, settings.site.members_only)
        self.updater.is_copy_of_counting_deal = self.locks.hides_seed
        self.heats = Heats(store, self.updater, self.attempts)
        self.tournaments = TournamentUpdater(
            store,
            self.heats,
            self.updater.alarms,
            settings.replay_days,
            self.outbox.tournament_finished,
        )
        self.entries = Entries(store, self.tournaments, self.heats)
        self.tournament_queries = TournamentQueries(store, self.tournaments)
        self.reports = Reports(store, self.tournament_queries, settings.site.public_url)
        self.tournament_feeds = TournamentFeeds(store, self.subscriber, self.heats)
        self.bots = BotRunner(store, self.updater, self.solver, self.lifelines)
        self.replays = Replays(store, self.daily, self.locks, self.solver)
        self.queries = Queries(store, self.daily, self.updater)
        self.happening = Happening(store, self.queries)
        self.tables = Tables(store, self.daily, self.locks)
        self.recaps = Recaps(store, self.daily, self.locks)
        self.traps = Traps(store, self.daily, self.locks, self.replays)
        self.accounts = Accounts(store, self.daily, self.recorder)
        self.blocked_words = BlockedWords(settings.blocked_words)
        self.about = events.About(
            settings.contact,
            settings.privacy_notice,
            settings.guest_days,
            settings.replay_days,
            RELEASE,
        )

    def with_contact(self, refusal: Refusal) -> Refusal:
        """Adds where to turn after a ban or an ended sign-in, when `about` cannot be asked for."""
        if isinstance(refusal, SignInEnded):
            return SignInEnded(self.site.url or self.site.name)
        if refusal.code == Code.BANNED and self.about.contact:
            return Refusal(
                refusal.code,
                t("{ban} Contact: {contact}", ban=refusal.message, contact=self.about.contact),
            )
        return refusal
