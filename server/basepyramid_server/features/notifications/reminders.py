"""Reminds a player of the daily challenge at their own hour, unless they have played it."""

from datetime import datetime, time, timedelta

from basepyramid_protocol.zones import zone_named
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.player_parts import DELETING, EXPORTING
from basepyramid_server.runtime.services import Services, deadline
from basepyramid_server.store import keys
from basepyramid_server.store.deadlines import Deadline

TOPIC = "daily"
_PREFIX = "player-"


def reminder_key(player: str) -> str:
    """A string: the hour and its time zone. It is due at that hour."""
    return f"bp:{{{keys.shard_of(player)}}}:reminder:{_PREFIX}{player}"


async def hour_of(services: Services, player: str) -> int | None:
    held = await services.database.text("GET", reminder_key(player))
    return int(held.split()[0]) if held else None


async def set_reminder(services: Services, player: str, hour: int, zone: str) -> None:
    local = datetime.fromtimestamp(await services.database.time() / 1000, zone_named(zone))
    day = local.date() + timedelta(days=local.hour >= hour)
    due = round(datetime.combine(day, time(hour), local.tzinfo).timestamp() * 1000)
    setting = "SET", reminder_key(player), f"{hour} {local.tzinfo}"
    timing = "ZADD", keys.due(keys.shard_of(player)), due, _PREFIX + player
    await services.database.call_all([setting, timing])


@DELETING.add
async def end_reminder(services: Services, player: str) -> None:
    await services.database.call_all(
        [("ZREM", keys.due(keys.shard_of(player)), _PREFIX + player), ("DEL", reminder_key(player))]
    )


@deadline("reminder")
async def _remind(services: Services, due: Deadline) -> None:
    player = due.name.removeprefix(_PREFIX)
    held = await services.database.text("GET", reminder_key(player))
    if not (held and await services.database.call("EXISTS", keys.player(player))):
        await end_reminder(services, player)  # an idle guest has expired
        return
    (hour, zone), now = held.split(), await services[DailyStore].now()
    daily = services[DailyAttempts]
    # A server that was stopped at that hour must not wake anybody later on.
    is_in_time = datetime.fromtimestamp(now.ms / 1000, zone_named(zone)).hour - int(hour) in (0, 1)
    is_playing = await daily.running(now.today, player)
    if is_in_time and not (is_playing or await daily.has_finished(now.today, player)):
        item = Item(TOPIC, "daily", now.today, until=now.calendar.ends_at(now.today))
        await services[Inbox].add([player], item)
    await set_reminder(services, player, int(hour), zone)


@COUNTED.add
async def _take_out_reminder(services: Services, race: Uncounted) -> None:
    if day := race.record.attempt_day:
        [runner] = race.record.people
        await services[Inbox].remove_if(runner.player, lambda item: item.occasion == day)


@EXPORTING.add
async def _export(services: Services, player: str) -> dict[str, str | None]:
    return {"reminder": await services.database.text("GET", reminder_key(player))}
