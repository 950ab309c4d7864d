"""Keeps a day's deal from those whom it would help, until the day has closed."""

from collections.abc import Collection

from basepyramid_protocol import t
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.race import access
from basepyramid_server.rooms.locks import FINDING_LOCKS, Access, Contest, FoundLock, Question
from basepyramid_server.runtime.services import Services


@FINDING_LOCKS.add
async def find_day_lock(services: Services, question: Question) -> list[FoundLock]:
    daily, day, player = services[DailyAttempts], question.contest.day, question.player
    if day is None or not await daily.is_open(day):
        return []
    asker = question.asker._replace(has_finished=await daily.has_finished(day, player))
    others = set(question.runners) - {player}
    are_mates = others and others <= await services[ClubStore].clubmates(player)
    if are_mates and all([await daily.has_finished(day, other) for other in others]):
        asker = asker._replace(runner="clubmate")
    if day != await daily.today():
        why = t("That is the daily deal of {day}: it opens when its last attempt ends.", day=day)
        return [FoundLock("day", asker, why)]
    until_over = t("That opens tomorrow, when nobody can play today's deal any more.")
    until_played = t("That is the daily deal of {day}: finish your own attempt first.", day=day)
    return [FoundLock("day", asker, until_over, until_played)]


async def access_to_day(services: Services, day: str, player: str) -> Access:
    """Gives what a player may have of a day's deal itself, and of their own run of it."""
    question = Question(player, _asker(services, "self"), Contest(day, None, None))
    return Access(await find_day_lock(services, question))


def open_day_gives_help(services: Services, *, has_finished: bool) -> bool:
    asker = _asker(services, "self")._replace(has_finished=has_finished)
    return "help" in access.rights("day", asker)


async def locked_runs(
    services: Services, day: str, player: str, runners: Collection[str]
) -> set[str]:
    """Gives those, among players who have finished a day, whose runs this one cannot open."""
    if not (runners and await services[DailyAttempts].is_open(day)):
        return set()
    has_finished = await services[DailyAttempts].has_finished(day, player)
    mates = await services[ClubStore].clubmates(player) if has_finished else set()

    def is_locked(runner: str) -> bool:
        asker = _asker(services, "clubmate" if runner in mates else "stranger")
        return "replay" not in access.rights("day", asker._replace(has_finished=has_finished))

    return set(filter(is_locked, runners)) - {player}


def _asker(services: Services, runner: access.Runner) -> access.Asker:
    return access.Asker(runner=runner, is_only_account=services.site.members_only)
