"""Makes a copy of a finished race that can be published without saying who ran it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from basepyramid_protocol import codes
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.race.record import Record
from basepyramid_server.race.rewinds import PAUSE_MS
from basepyramid_server.race.room import Step


def is_on_show(record: Record) -> bool:
    """Says whether a race's deal and scores stand beside names, on a table or in a public replay.

    No change of ids or times would keep such a race from being matched with them.
    """
    return bool(record.public or record.day or record.round or record.challenge)


def anonymised(
    record: Record, steps: Mapping[str, Sequence[Step]]
) -> tuple[Record, dict[str, list[Step]], dict[str, str]]:
    """Gives a race, its runs and its names, with new ids, no date, and only the order of its times.

    A profile lists the day and the time of each recent race. The ids are new for each race, so that
    recognising a player once tells nothing of their other races.
    """
    moments = sorted({0, *(step.ms for run in steps.values() for step in run)})
    # The gap is a lifeline's pause, so that the race still keeps the rules.
    spaced = {ms: at * PAUSE_MS for at, ms in enumerate(moments)}
    finishers, runs, names = [], {}, {}
    for one in record.finishers:
        alias = one.player if one.house_name else codes.new_id()
        player = codes.GHOST_PREFIX + alias if one.is_ghost and not one.house_name else alias
        runs[player] = [Step(move, spaced[ms]) for move, ms in steps[one.player]]
        names[player] = generated_name(alias)
        finishers.append(replace(one, player=player, ms=spaced[one.ms], ratings=None))
    changed = replace(
        record,
        race=codes.new_race_id(),
        started_at=0,
        time_limit_s=len(moments) * PAUSE_MS // 1000,
        finishers=finishers,
        series=None,
        name_key=None,
    )
    return changed, runs, names
