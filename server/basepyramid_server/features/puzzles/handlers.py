"""Serves puzzles, judges answers, and runs the rush."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from basepyramid_protocol import Code, Refusal, bad_input, days, events, requests, t
from basepyramid_server.features.clubs.handlers import charge_for_reading
from basepyramid_server.features.clubs.store import Club, ClubStore
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.puzzles.rules.puzzle import SHARES, Puzzle, Theme, themes_for
from basepyramid_server.features.puzzles.rules.training import RUSH_MS, OwnPuzzle, Rush, Training
from basepyramid_server.features.puzzles.store import PuzzleStore
from basepyramid_server.features.replays.analysis import Analysis
from basepyramid_server.game.review import Finding
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race.rating import Rating
from basepyramid_server.rooms.locks import KEPT_MS, access_to_record
from basepyramid_server.runtime.services import Services
from basepyramid_server.solving import jobs
from basepyramid_server.solving.queue import SolverQueue
from basepyramid_server.store.deals import PATIENCE_S, RETRY_S

TABLE_ROWS = 10
EXPLAIN_S = 1  # of the solver's time, for a wrong answer to an endgame


@handler("puzzles")
async def puzzle(caller: Caller, asked: requests.Puzzle) -> events.Puzzle:
    store, themes = caller.services[PuzzleStore], themes_for(asked.kind, asked.reason)
    own = await _own_puzzle(caller.services, await store.training(caller.player), themes)
    sample = [own] if own else await _sample(caller.services, themes)

    def serve(training: Training) -> events.Puzzle:
        training.note_served(chosen := training.choose(sample), is_own=own is not None)
        return chosen.shown(training.rating, None, own=own is not None)

    return await store.change(caller.player, serve)


@handler("puzzles")
async def rush(caller: Caller, asked: requests.Rush) -> events.Puzzle:
    store = caller.services[PuzzleStore]
    sample = await _sample(caller.services, list(SHARES))
    last = (await store.training(caller.player)).rush
    waiting = await store.find(last.puzzle) if last and last.puzzle and not asked.start else None
    now = await caller.services.database.time()

    def serve(training: Training) -> events.Puzzle:
        if asked.start:
            training.rush = Rush(now + RUSH_MS, training.best_rush)
        if training.rush is None or training.rush.is_over(now):
            raise Refusal(Code.WRONG_STATE, t("No rush is running. Start one."))
        is_waiting = waiting and training.rush.puzzle == waiting.id
        chosen = waiting if waiting and is_waiting else training.choose(sample, for_rush=True)
        training.note_served(chosen, for_rush=True)
        return chosen.shown(training.rating, training.rush.shown(now), own=False)

    return await store.change(caller.player, serve)


@handler("puzzles")
async def solve_puzzle(caller: Caller, asked: requests.SolvePuzzle) -> events.PuzzleResult | None:
    store, now = caller.services[PuzzleStore], await caller.services[DailyStore].now()
    before = await store.training(caller.player)
    own = before.find_own(asked.puzzle)
    found = own.puzzle if own else await store.find(asked.puzzle)
    if found is None or found.id not in before.seen:
        raise bad_input(t("That is not one of your puzzles. Ask for another."))
    judged = found.judge(moves := [move.as_move() for move in asked.moves])

    def score(training: Training) -> tuple[events.PuzzleResult, Rating | None]:
        result = replace(judged)
        is_awaited = training.rush and training.rush.puzzle == found.id
        if is_awaited and found.id not in training.unanswered:
            training.score_rush(result, now.ms, days.week_of(now.today)[0])
            return result, None
        return result, training.score(found, result, now.calendar.ends_at(now.today))

    # A declared bot has a rating of its own, but moves no puzzle's and is on no table.
    is_person = not caller.guest.bot
    result, rating = await store.change(caller.player, score, is_ranked=is_person)
    if rating and is_person:
        await store.update(replace(found, rating=rating))
    if result.solved or found.theme != "clear":
        return result

    async def explained() -> events.PuzzleResult:
        with suppress(Refusal):  # it has been scored, so a busy solver costs only the reason
            finding = await caller.services[SolverQueue].ask(
                caller.address, Finding, jobs.last_chance, found.board(), moves, EXPLAIN_S
            )
            found.explain(result, moves, finding)
        return result

    caller[Analysis].answer_later(explained)
    return None


@handler("lookups")
async def puzzles(caller: Caller, asked: requests.Puzzles) -> events.Puzzles:
    services = caller.services
    training = await services[PuzzleStore].training(caller.player)
    now = await services[DailyStore].now()
    charge_for_reading(clubs := await services[ClubStore].of(caller.player), caller.address)
    return events.Puzzles(
        training.rating.points,
        training.solved,
        training.rush.shown(now.ms) if training.rush else None,
        training.best_rush,
        [await _table(caller, club, days.week_of(now.today)[0]) for club in clubs],
    )


async def _table(caller: Caller, club: Club, monday: str) -> events.RushTable:
    best = await caller.services[PuzzleStore].weeks_rushes(club.members, monday)
    order, scores = sorted(best, key=lambda one: -best[one]), sorted(best.values(), reverse=True)
    shown = [one for at, one in enumerate(order) if at < TABLE_ROWS or one == caller.player]
    names = await caller.services.players.names(shown)
    rows = [events.RushEntry(scores.index(best[p]) + 1, p, names[p], best[p]) for p in shown]
    return events.RushTable(club.id, club.name, rows)


async def _own_puzzle(
    services: Services, training: Training, themes: Sequence[Theme]
) -> Puzzle | None:
    for own in training.due(services.database.now()):
        if own.puzzle.theme in themes and not await _still_counts(services, own):
            return own.puzzle
    return None


async def _still_counts(services: Services, own: OwnPuzzle) -> bool:
    """It is asked each time, as a race can become a challenge long after it was lost."""
    if record := await services.races.record(own.shard, own.race):
        return "seed" not in (await access_to_record(services, record, "")).rights
    return services.database.now() < own.played_at + KEPT_MS


async def _sample(services: Services, themes: Sequence[Theme]) -> list[Puzzle]:
    """Waits a little if the pool is empty, as it is in a new server's first seconds."""
    for _ in range(round(PATIENCE_S / RETRY_S) if services.settings.deal_pool else 1):
        if sample := await services[PuzzleStore].sample(themes):
            return sample
        await asyncio.sleep(RETRY_S)
    raise Refusal(Code.UNAVAILABLE, t("No puzzle is ready yet. Try again shortly."))
