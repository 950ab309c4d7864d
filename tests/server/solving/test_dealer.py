import asyncio
from collections import Counter

import psutil
import pytest

from basepyramid_protocol.variants import BASE
from basepyramid_server.game import grading
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.solving import jobs
from basepyramid_server.solving.deal_pools import Dealer, Demand
from basepyramid_server.store import keys
from basepyramid_server.store.deals import CLAIM_MS, CLAIMS, POOLS, Pool
from tests.support.clock import skip
from tests.support.processes import serving
from tests.support.wire import until

ANY, EASY, MEDIUM, HARD = (Pool("base", grade) for grade in (None, *grading.SHARES))
TRIANGLE = Pool("triangle")


class InThisProcess:
    """Runs a dealer's jobs as a solver process would, and keeps what they were."""

    def __init__(self):
        self.orders, self.made = [], []

    async def call(self, job, variant, order):
        self.orders.append((variant.name, order))
        await asyncio.sleep(0)
        self.made += (found := job(variant, order))
        return found


@pytest.fixture
def known_seeds(monkeypatch):
    """Makes the dealer try seeds 0, 1, 2 and so on, for as long as an order takes."""
    seeds = map(str, range(10_000))
    monkeypatch.setattr(jobs, "secrets", type("Seeds", (), {"token_hex": lambda _: next(seeds)}))
    monkeypatch.setattr(jobs, "BATCH_S", 100)


def stock(store, size, short):
    """Fills every pool, but for the numbers that some are short."""
    for pool in POOLS:
        if count := size - short.get(pool, 0):
            store.rpush(keys.deals(*pool), *["1"] * count)


def test_order_for_any_grade_takes_deals_as_they_come(known_seeds):
    proved = [str(n) for n in range(40) if jobs.is_proved(BASE, str(n))]
    assert [seed for seed, _ in jobs.deal(BASE, {None: len(proved)})] == proved


def test_order_for_grades_is_never_exceeded_and_ends_with_the_first(known_seeds):
    found = jobs.deal(BASE, {"medium": 6, "easy": 2})
    assert Counter(grade for _, grade in found) == {"medium": 6, "easy": 2}
    assert all(grading.grade(Board.deal(BASE, deck_of(seed))) == grade for seed, grade in found)
    assert len(jobs.deal(BASE, {"easy": 1, "hard": 1000})) < 20


def test_pool_that_is_being_used_comes_before_an_emptier_one_that_is_not():
    demand, counts = Demand(100), dict.fromkeys(POOLS, 100) | {TRIANGLE: 30}
    demand.see(counts, 0)
    demand.see(counts | {EASY: 60}, 1)
    assert [list(order) for order in demand.orders()] == [[EASY], [TRIANGLE]]
    demand.see(counts | {EASY: 60}, 600)
    assert [list(order) for order in demand.orders()] == [[TRIANGLE], [EASY]]


def test_empty_pools_take_turns_however_busy_one_is():
    demand, counts, served = Demand(100), dict.fromkeys(POOLS, 100) | {EASY: 0, TRIANGLE: 0}, []
    for second in range(4):
        demand.see(counts, second)
        served += demand.orders()[0]
        demand.note_filled(served[-1], 30 if served[-1] == EASY else 1)
    assert served == [EASY, TRIANGLE, EASY, TRIANGLE]


def test_new_server_first_makes_one_deal_and_keeps_any_grade_apart_from_the_graded():
    demand = Demand(400)
    demand.see(dict.fromkeys(POOLS, 0), 0)
    assert demand.orders()[:2] == [{ANY: 1}, {EASY: 1, MEDIUM: 1, HARD: 1}]


async def test_dealers_share_the_work_and_make_no_deal_too_many(node, store, known_seeds):
    deals, provers = node.services.deals, [InThisProcess() for _ in range(3)]

    async def work(dealer):
        while min((await deals.counts(POOLS)).values()) < 6:
            await dealer.deal_batch()

    await asyncio.gather(*(work(Dealer(deals, 6, prover)) for prover in provers))
    assert await deals.counts(POOLS) == dict.fromkeys(POOLS, 6)
    assert all(prover.made for prover in provers)
    pooled = [entry for pool in POOLS for entry in store.lrange(keys.deals(*pool), 0, -1)]
    assert len(set(pooled)) == len(pooled) == sum(len(prover.made) for prover in provers)


async def test_claim_of_a_dead_dealer_is_left_alone_until_it_lapses(node, store, known_seeds):
    deals, prover = node.services.deals, InThisProcess()
    stock(store, 10, {EASY: 5})
    await deals.claim("dead", {EASY: 3})
    dealer = Dealer(deals, 10, prover)
    await dealer.deal_batch()
    await dealer.deal_batch()
    assert prover.orders == [("base", {"easy": 2})]
    await skip(node, CLAIM_MS / 1000)
    await dealer.deal_batch()
    assert store.llen(keys.deals(*EASY)) == 10
    assert not store.exists(CLAIMS)


async def test_dealer_with_full_pools_does_no_work(node, store):
    stock(store, 10, {})
    assert not await Dealer(node.services.deals, 10, prover := InThisProcess()).deal_batch()
    assert (prover.orders, store.exists(CLAIMS)) == ([], 0)


async def test_every_worker_deals(store, shared_redis):
    flags = ("--port", 0, "--redis-url", shared_redis, "--workers", 2, "--deal-pool", 10_000)
    async with serving(*flags) as server:
        workers = psutil.Process(server.pid).children()
        assert len(workers) == 2
        await until(lambda: all(worker.children() for worker in workers))
        await until(lambda: store.hlen(CLAIMS) == 2 and store.llen(keys.deals(*EASY)))
