import msgspec

from basepyramid_server.features.quick.store import LADDER
from basepyramid_server.store import keys
from tests.chaos.checker import violations
from tests.chaos.run import chaos


async def test_every_kind_of_fault_loses_nothing_and_the_checker_would_notice(tmp_path):
    async with chaos(tmp_path, seed=1, races=30, faults=12, tables=8, longest_s=2.5) as run:
        world, redis = run.world, run.world.redis.client
        assert len(set(run.faults.done)) == len(run.faults.kinds)
        assert await violations(world, run.witnesses) == []
        assert run.backups[-1].dealt and await run.violations_in_backups() == []

        async def is_noticed(kind, key, damage):
            whole = redis.dump(key)
            damage(key)
            found = await violations(world, run.witnesses)
            redis.restore(key, 0, whole, replace=True)
            return any(line.startswith(kind) for line in found)

        def with_moves(change):
            def damage(key):
                record, runs = msgspec.msgpack.decode(redis.get(key))
                runs = [change(moves, gaps) for moves, gaps in runs]
                redis.set(key, msgspec.msgpack.encode([record, runs]))

            return damage

        watched = next(w for w in run.witnesses if w.endings and not w.sent).endings[0][0]
        [race] = redis.keys(f"*:race:{watched}")
        rated = redis.zrange(LADDER, 0, 0)[0].decode()
        lose_last = with_moves(lambda moves, gaps: (moves[:-2], gaps[:-1]))
        repeat_first = with_moves(lambda moves, gaps: (moves[:2] + moves, gaps[:1] + gaps))
        assert await is_noticed("missing", race, lose_last)
        assert await is_noticed("wrong board", race, lose_last)
        assert await is_noticed(("doubled", "illegal"), race, repeat_first)
        assert await is_noticed("unfinished", race, lambda key: redis.set(key, ""))
        assert await is_noticed(
            "miscounted", keys.player(rated), lambda key: redis.hincrby(key, "races")
        )
        assert await is_noticed(
            "misrated", keys.player(rated), lambda key: redis.hincrbyfloat(key, "mu", 2)
        )
        [table, *_] = redis.keys("*:tournament:*:table")
        assert await is_noticed("misscored", table, redis.delete)
        [table, *_] = redis.keys("bp:challenge:*:table")
        assert await is_noticed("misscored", table, redis.delete)
        assert await is_noticed(
            "miscounted", keys.player(rated), lambda key: redis.hdel(key, "rivals")
        )
        racer = next(
            w for w in run.witnesses if w.sent and any(race == watched for race, _ in w.endings)
        )
        inbox = f"{keys.player(racer.state.player)}:inbox"
        assert await is_noticed("untold", inbox, redis.delete)
        assert await is_noticed("misrated", LADDER, lambda key: redis.zrem(key, rated))


async def test_fail_overs_lose_nothing_that_was_answered(tmp_path):
    only = ("kill_primary", "switch_primary")
    async with chaos(
        tmp_path, seed=2, races=8, faults=2, tables=4, longest_s=1, replicated=True, only=only
    ) as run:
        assert sorted(run.faults.done) == list(only)
        assert run.world.log.read_text().count("Redis has failed over.") == 2 * len(run.world.nodes)
        assert await violations(run.world, run.witnesses) == []
        assert run.backups and await run.violations_in_backups() == []
