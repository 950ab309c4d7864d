"""Each way of breaking things. A fault returns once what it broke has been put back."""

import asyncio
import signal
import time
from contextlib import suppress

from basepyramid_protocol import events
from basepyramid_server.node.scheduler import GRACE_MS
from basepyramid_server.store import keys
from tests.support.web import get
from tests.support.wire import until

CATCHING_S = 120


class Faults:
    def __init__(self, world, witnesses, chance, longest_s, only=()):
        self.done = []
        self.recoveries = []  # seconds from a kill until each of its racers' next stored move
        self._world, self._witnesses, self._chance = world, witnesses, chance
        self._longest_s = longest_s
        self.kinds = [
            self.kill_in_countdown,
            self.kill_in_mid_race,
            self.kill_before_rating,
            self.drain_node,
            self.freeze_node,
            *([self.kill_primary, self.switch_primary] if world.replicated else [self.kill_redis]),
            self.fill_redis,
            self.drop_subscriptions,
            self.flush_scripts,
            self.cut_sockets,
            self.stall_sockets,
            self.half_close_sockets,
        ]
        self.kinds = [kind for kind in self.kinds if not only or kind.__name__ in only]

    async def inflict(self, count):
        """One at a time, and every kind before any comes round again."""
        while len(self.done) < count:
            for fault in self._chance.sample(self.kinds, len(self.kinds))[: count - len(self.done)]:
                await asyncio.sleep(self._chance.uniform(0.2, 0.8))
                await fault()
                self.done.append(fault.__name__)
                yield fault.__name__

    async def kill_in_countdown(self):
        await self._kill(await self._node_with(lambda state: state.room.state == "countdown"))

    async def kill_in_mid_race(self):
        await self._kill(await self._node_with(lambda state: state.racing))

    async def kill_before_rating(self):
        """Freeze a finisher's node at a rated result; if that was in time, kill it."""
        world, caught = self._world, asyncio.Future()

        def listener_for(witness):
            def hear(event):
                node = world.node_of(witness)
                if (
                    isinstance(event, events.Result)
                    and event.standings[0].rating
                    and node
                    and not caught.done()
                ):
                    node.send_signal(signal.SIGSTOP)
                    # Long enough for another node to count it, if that one finished the race;
                    # too short for one to take over from this.
                    time.sleep(GRACE_MS / 2000)
                    if world.redis.client.zscore(keys.due(keys.shard_of(event.room)), event.race):
                        caught.set_result(node)
                    else:
                        node.send_signal(signal.SIGCONT)

            return hear

        listening, give_up = {}, time.monotonic() + CATCHING_S
        while not caught.done():
            assert time.monotonic() < give_up, "no node was caught before it had counted a race"
            for witness in set(self._witnesses) - listening.keys():
                listening[witness] = listener_for(witness)
                witness.listeners.append(listening[witness])
            await asyncio.wait([caught], timeout=0.1)
        await self._kill(caught.result())

    async def drain_node(self):
        await self._kill(await self._node_with(lambda state: state.racing), signal.SIGTERM)

    async def freeze_node(self):
        node = await self._node_with(lambda state: state.racing)
        node.send_signal(signal.SIGSTOP)
        await self._a_while()
        node.send_signal(signal.SIGCONT)

    async def kill_redis(self):
        self._world.redis.kill()
        await self._health_is(503)
        await self._a_while()
        await self._world.redis.start()
        await self._health_is(200)

    async def kill_primary(self):
        await self._fail_over(planned=False)

    async def switch_primary(self):
        await self._fail_over(planned=True)

    async def _fail_over(self, planned):
        world = self._world
        await self._node_with(lambda state: state.racing)
        old = await world.group.fail_over(planned=planned)
        world.redis = world.group.primary
        await self._a_while()
        await world.group.rejoin(old)
        await self._health_is(200)

    async def fill_redis(self):
        self._world.redis.client.config_set("maxmemory", 1)
        await self._health_is(503)
        await self._a_while()
        self._world.redis.client.config_set("maxmemory", 0)
        await self._health_is(200)

    async def drop_subscriptions(self):
        await until(lambda: self._world.redis.client.client_kill_filter(_type="pubsub"))

    async def flush_scripts(self):
        self._world.redis.client.script_flush()

    async def cut_sockets(self):
        for pipe in self._some_pipes():
            pipe.cut()

    async def stall_sockets(self):
        pipes = self._some_pipes()
        for pipe in pipes:
            pipe.flowing.clear()
        await self._a_while()
        for pipe in pipes:
            pipe.flowing.set()

    async def half_close_sockets(self):
        for pipe in self._some_pipes():
            pipe.half_close(toward_node=self._chance.random() < 0.5)

    async def _kill(self, node, how=signal.SIGKILL):
        world = self._world
        racers = [w for w in self._witnesses if w.state.racing and world.node_of(w) is node]
        node.send_signal(how)
        began = time.monotonic()
        world.nodes.remove(node)

        async def recover(racer):
            await racer.wait_for(lambda: world.node_of(racer) not in (node, None))
            back = time.monotonic()
            await racer.wait_for(lambda: racer.moved_at > back or not racer.state.racing)
            if how == signal.SIGKILL and racer.moved_at > back:
                self.recoveries.append(racer.moved_at - began)

        await asyncio.gather(*map(recover, racers), return_exceptions=True)
        assert await node.wait() == (0 if how == signal.SIGTERM else -how)
        await world.start_node()

    async def _node_with(self, wanted):
        def find():
            there = (w for w in self._witnesses if w.state.room and w.state.me and wanted(w.state))
            return next(
                (n for w in there if (n := self._world.node_of(w)) in self._world.nodes), None
            )

        return await until(find)

    async def _health_is(self, status):
        async def everywhere():
            with suppress(OSError):
                return {(await get(node, "/healthz")).status for node in self._world.nodes} == {
                    status
                }

        await until(everywhere)

    async def _a_while(self):
        await asyncio.sleep(self._chance.uniform(0.2, self._longest_s))

    def _some_pipes(self):
        pipes = list(self._world.pipes.values())
        return self._chance.sample(pipes, (len(pipes) + 1) // 2)
