"""Quick matches, the daily challenge, leaderboards, and playing a finished race's deal again."""

from basepyramid_protocol import events, requests
from basepyramid_protocol.variants import BASE
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.race import kinds
from basepyramid_server.race.new_rooms import KnownDeal
from basepyramid_server.race.room import Seat
from basepyramid_server.store.deals import Pool


async def quick(caller: Caller, asked: requests.Quick) -> events.Queue:
    # A match is seated by another task, which is no request and so pays for nothing.
    pools = [Pool(BASE.name, grade) for grade in kinds.QUICK.deal_grades]
    async with caller.services.updater.start_costs.turn_to_deal(caller.address, pools):
        await caller.search.start(apart=asked.apart)
    return caller.search.state()


async def cancel(caller: Caller, asked: requests.Cancel) -> events.Queue:
    await caller.search.stop()
    return caller.search.state()


async def daily(caller: Caller, asked: requests.Daily) -> None:
    await caller.membership.daily(asked.make_up)
    await caller.search.stop()


async def practice(caller: Caller, asked: requests.Practice) -> None:
    await _practise(caller, await caller.services.replays.deal_of_day(asked, caller.player))


async def ghost(caller: Caller, asked: requests.Ghost) -> None:
    await _practise(caller, *await caller.services.replays.ghost(asked, caller.player))


async def retry(caller: Caller, asked: requests.Retry) -> None:
    await _practise(caller, await caller.services.replays.retry(asked, caller.player))


async def day(caller: Caller, asked: requests.Day) -> events.Day:
    await caller.membership.count_last_race()
    return await caller.services.recaps.day(asked, caller.player)


async def recap(caller: Caller, asked: requests.Recap) -> events.Recap:
    await caller.membership.count_last_race()
    return await caller.services.recaps.recap(asked, caller.player, caller.address)


async def leaderboard(caller: Caller, asked: requests.Leaderboard) -> events.Leaderboard:
    await caller.membership.count_last_race()
    return await caller.services.tables.leaderboard(asked, caller.player, caller.address)


async def happening(caller: Caller, asked: requests.Happening) -> events.Happening:
    shared = caller.services.happening
    if not asked.follow:
        shared.drop(caller.connection)
    news = await shared.current()
    if asked.follow:
        shared.follow(caller.connection, news)
    return news


async def ladder(caller: Caller, asked: requests.Ladder) -> events.Ladder:
    await caller.membership.count_last_race()
    return await caller.services.tables.ladder(asked, caller.player)


async def replay(caller: Caller, asked: requests.Replay) -> events.Replay:
    await caller.membership.count_last_race()
    async with caller.address.guessing():
        answer, record = await caller.services.replays.replay(asked, caller.player)
    caller.connection.note_named(record.shown_players(), record.place)
    return answer


async def _practise(caller: Caller, deal: KnownDeal, rival: Seat | None = None) -> None:
    await caller.membership.practise(deal, rival)
    await caller.search.stop()
