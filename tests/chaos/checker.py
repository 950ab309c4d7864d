"""Compares what each client saw with what is stored."""

import json
from collections import Counter, defaultdict
from itertools import accumulate

from basepyramid_protocol import BoardView, Move, Refusal, events
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.features.quick.ladder import rating_of
from basepyramid_server.features.quick.store import LADDER
from basepyramid_server.features.replays.rules.replay import replay_of
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.store.races import Unfinished

DIFF_FIELDS = [name for name in events.Diff.__struct_fields__ if name != "id"]


async def violations(world, witnesses):
    found, records, replays = [], {}, {}
    dealt = {e.race for w in witnesses for e in w.seen if isinstance(e, events.Board)}
    for race in sorted(dealt):
        try:
            records[race], steps = await world.services.races.find(race)
            replays[race] = replay_of(records[race], steps, defaultdict(str), hides_seed=False)
        except (Unfinished, TypeError):
            found.append(f"unfinished: race {race} has no record")
        except Refusal:
            found.append(f"illegal: race {race} has a stored move that the rules refuse")
    for room in await world.services[RoomStore].everything():
        if room.state in ("countdown", "racing"):
            found.append(f"unfinished: a room is still in {room.state}")
    for race, record in records.items():
        found += [
            f"timed out: race {race}" for one in record.finishers if one.status == "timed_out"
        ]
    boards = {
        (race, run.player): list(
            accumulate(run.moves, BoardView.apply, initial=BoardView.of(replay.board))
        )
        for race, replay in replays.items()
        for run in replay.players
    }
    moves = {(race, run.player): run.moves for race, one in replays.items() for run in one.players}
    for witness in witnesses:
        found += _frames(witness, moves, boards, replays)
        found += await _career(world.services, witness.state.player, records.values())
    found += await _tournaments(world.services, records.values())
    found += await _challenges(world.services, records.values())
    found += await _dailies(world.services, records.values())
    found += await _inboxes(world.services, witnesses, records.values())
    for line in world.log.read_text().splitlines():
        if not line.startswith("{") or "traceback" in json.loads(line):
            found.append(f"logged: {line}")
    return found


async def restored_violations(services, witnesses, dealt):
    """Checks a restored services, once it has settled, against its own races.

    `dealt` has the races whose cards had been shown when its backup began.
    """
    records = [one.record async for one in services.races.every_finished()]
    found = [f"unfinished: race {race} has no record" for race in dealt - {r.race for r in records}]
    for witness in witnesses:
        found += await _career(services, witness.state.player, records)
    found += await _tournaments(services, records) + await _inboxes(services, witnesses, records)
    return found + await _challenges(services, records) + await _dailies(services, records)


async def _inboxes(services, witnesses, records):
    """Each player has a turn for just the challenges that wait for them, and their own results."""
    found, turns = [], defaultdict(set)
    for code in {record.challenge for record in records if record.attempt_at_challenge}:
        table = await services[ChallengeStore].load(code)
        room = table.challenge.room and (await services[RoomStore].load(table.challenge.room)).room
        for player in {table.challenge.to, room and room.maker} - table.entries.keys():
            turns[player].add(code)
    for witness in witnesses:
        me = witness.state.player
        items = await services[Inbox].items(me)
        if {item.challenge for item in items if item.kind == "your_turn"} != turns[me]:
            found.append(f"untold: {me}'s turns")
        own = {r.race for r in records if r.kind in ("casual", "daily") and me in r.named_players()}
        has_asked = any(isinstance(event, events.Inbox) for event in witness.seen)
        if has_asked and not own <= {item.race for item in items}:
            found.append(f"untold: {me}'s results")
    return found


async def _dailies(services, records):
    """Each run of a day is the one in its ledger, so its player can have no other."""
    found = []
    for record in records:
        for one in record.finishers if record.attempt_day else ():
            ledger = services[DailyStore].ledger(record.attempt_day)
            if await ledger.races([one.player]) != {one.player: record.race}:
                found.append(f"dealt twice: {one.player}'s daily")
    return found


async def _tournaments(services, records):
    """Each round has one deal, each entrant one run of it at most, and the standings have each."""
    found, runs, seeds = [], defaultdict(list), defaultdict(set)
    for record in records:
        for one in record.finishers if record.heat_of else ():
            runs[record.round, one.player].append((record.race, one.left, one.ms))
            seeds[record.round].add(record.seed)
    found += [f"dealt twice: {key}" for key, all in (runs | seeds).items() if len(all) > 1]
    for code in {of.tournament for of in seeds}:
        stored = await services[TournamentStore].load(code, "", range(100))
        scored = {
            ((code, number), line.player): [(score.race, score.left, score.ms)]
            for line in stored.rows
            for number, score in enumerate(line.rounds, start=1)
            if score
        }
        played = {key: run for key, run in runs.items() if key[0].tournament == code}
        if stored.tournament.stage != "finished" or scored != played:
            found.append(f"misscored: tournament {code}")
    return found


async def _challenges(services, records):
    """Each player has one run of a challenge at most, and its table has it. A waiting run has one
    rival at most. Each duel is in both its players' records once."""
    found, runs, duels = [], defaultdict(list), Counter()
    for record in records:
        if len(record.finishers) == 2:
            duels.update(one.player for one in record.finishers)
        for one in record.finishers if record.attempt_at_challenge else ():
            if not one.recorded:
                runs[record.challenge].append((one.player, record.race, one.left, one.ms))
    for code, played in runs.items():
        table = await services[ChallengeStore].load(code)
        sender, players = table.challenge.sender, [player for player, *_ in played]
        if len(set(players)) < len(players):
            found.append(f"dealt twice: challenge {code}")
        if table.challenge.rated and len(players) > 2:
            found.append(f"matched twice: run {code}")
        entered = [(e.player, e.race, e.left, e.ms) for e in table.entries.values() if e.turn]
        if sorted(entered) != sorted(played):
            found.append(f"misscored: challenge {code}")
        for taker in () if table.challenge.rated else set(players) - {sender}:
            duels.update([sender, taker])
    for player, count in duels.items():
        kept = (await services[CareerStore].rivals(player)).values()
        if sum(one.wins + one.losses + one.ties for one in kept) != count:
            found.append(f"miscounted: {player}'s record against rivals")
    return found


def _is_waiting_run(record):
    """Such a run is counted only as part of the race in which it is matched."""
    return record.kind == "quick" and len(record.finishers) == 1 and not record.interrupted


def _frames(witness, moves, boards, replays):
    me, last_seq = witness.state.player, {}
    for event in witness.seen:
        key = getattr(event, "race", None), getattr(event, "player", None)
        if isinstance(event, events.Board) and key in boards:
            if event.seq < last_seq.get(key, 0):
                yield f"missing: {key} went back to move {event.seq}"
            last_seq[key] = event.seq
            if boards[key][event.seq : event.seq + 1] != [BoardView.of(event)]:
                yield f"wrong board: {key} at move {event.seq}"
        elif isinstance(event, events.Diff) and key in moves:
            if event.seq != last_seq.get(key, -2) + 1:
                yield f"out of order: {key} move {event.seq}"
            last_seq[key] = event.seq
            stored = moves[key][event.seq - 1 : event.seq]
            if not stored or any(getattr(event, f) != getattr(stored[0], f) for f in DIFF_FIELDS):
                yield f"missing: {key} move {event.seq} was answered, but is not what is stored"
        elif isinstance(event, events.Result) and event.race in replays:
            stored = replays[event.race].standings
            if _scores(event.standings) != _scores(stored):
                yield f"wrong result: race {event.race}"
    for race in {race for race, _ in witness.sent}:
        for move in moves.get((race, me), []):
            if Move(move.action, move.cards) not in witness.sent[race, move.seq]:
                yield f"doubled: {race, me} move {move.seq} is stored, but was not sent as that"
    watched = {race for race, player in last_seq if (race, me) not in boards}
    for race, held in witness.endings:
        for player in (
            (run.player for run in replays[race].players)
            if race in watched and race in replays
            else ()
        ):
            if held.get(player) != boards[race, player][-1]:
                yield f"wrong board: a spectator's last of {race, player}"


async def _career(services, player, records):
    career = await services[CareerStore].load(player)
    records = [record for record in records if not _is_waiting_run(record)]
    mine = [(record, one) for record in records for one in record.finishers if one.player == player]
    if not career:
        return [f"miscounted: {player} is gone"] if mine else []
    found = []
    if career.tallies["races"] != len(mine) or Counter(o.race for o in career.recent) != Counter(
        r.race for r, _ in mine
    ):
        found.append(f"miscounted: {player} has {career.tallies['races']} races, not {len(mine)}")
    changes = [one.ratings[1].mu - one.ratings[0].mu for _, one in mine if one.ratings]
    if career.rating.races != len(changes) or abs(career.rating.mu - 25 - sum(changes)) > 1e-9:
        found.append(f"misrated: {player}")
    rung = await _sort_key(services, LADDER, player)
    if (rung and rating_of(rung)[0]) != (career.rating.points if changes else None):
        found.append(f"misrated: {player} on the ladder")
    for record, one in mine:
        if record.kind == "daily" and await _sort_key(
            services, table_of(record.day, "day"), player
        ) != (
            one.left,
            one.ms,
        ):
            found.append(f"miscounted: {player} on the leaderboard")
    return found


async def _sort_key(services, table, player):
    page = await services[TableStore].page(table, 0, 1, player)
    return next((row.sort_key for row in page.around_me if row.player == player), None)


def _scores(standings):
    return [(s.player, s.place, s.status, s.left, s.ms, s.rating) for s in standings]
