"""Makes a copy of a finished race that can be published without saying who ran it."""

import secrets
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from basepyramid_protocol import codes
from basepyramid_server.race.names.generated_names import generated_name
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Step

# A race's times are all multiplied by one number between these. Above 1, they keep their order, and
# a lifeline's pause stays long enough.
LEAST_STRETCH, MOST_STRETCH = 1.1, 1.5


def is_on_show(record: Record) -> bool:
    """Says whether a race's deal and scores stand beside names, on a table or in a public replay.

    No change of ids or times would keep such a race from being matched with them.
    """
    return bool(record.public or record.day or record.round or record.challenge)


def anonymised(
    record: Record, steps: Mapping[str, Sequence[Step]]
) -> tuple[Record, dict[str, list[Step]], dict[str, str]]:
    """Gives a race, its runs and its names, with new ids and no date, and with its times changed.

    A profile lists the day and the time of each recent race. The ids are new for each race, so that
    recognising a player once tells nothing of their other races.
    """
    stretch = secrets.SystemRandom().uniform(LEAST_STRETCH, MOST_STRETCH)
    finishers, runs, names = [], {}, {}
    for one in record.finishers:
        alias = one.player if one.house_name else codes.new_id()
        player = codes.GHOST_PREFIX + alias if one.is_ghost and not one.house_name else alias
        runs[player] = [Step(move, int(ms * stretch)) for move, ms in steps[one.player]]
        names[player] = generated_name(alias)
        finishers.append(replace(one, player=player, ms=int(one.ms * stretch), ratings=None))
    changed = replace(
        record,
        race=codes.new_race_id(),
        started_at=0,
        time_limit_s=int(record.time_limit_s * MOST_STRETCH) + 1,
        finishers=finishers,
        series=None,
        name_key=None,
    )
    return changed, runs, names
