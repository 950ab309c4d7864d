"""A TCP relay on loopback that can delay bytes, hold them, lose them, and refuse connections."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, target_port, *, tls=None, mount=b""):
        """With `tls` and `mount`, it stands in for a proxy that serves the node under a path."""
        self._tls, self._mount = tls, mount
        self.requests_flow, self.answers_flow = asyncio.Event(), asyncio.Event()
        self.requests_flow.set()
        self.answers_flow.set()
        self.refusing = False
        self.round_trip_s = 0
        self.accepted = self.refused = 0
        self._target_port = target_port
        self._pumps = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        await self.cut()

    async def cut(self):
        """Drop every connection, and whatever was being held back."""
        pumps = list(self._pumps)
        for pump in pumps:
            pump.cancel()
        await asyncio.gather(*pumps, return_exceptions=True)
        self.requests_flow.set()
        self.answers_flow.set()

    def freeze(self):
        """The connections that are open go silent for good. New ones work."""
        self.requests_flow.clear()
        self.answers_flow.clear()
        self.requests_flow, self.answers_flow = asyncio.Event(), asyncio.Event()
        self.requests_flow.set()
        self.answers_flow.set()

    async def _accept(self, reader, writer):
        if self.refusing:
            self.refused += 1
            writer.transport.abort()
            return
        self.accepted += 1
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
        except OSError:  # the test has killed what is behind it
            writer.transport.abort()
            return
        for ends in (
            (reader, far_writer, self.requests_flow),
            (far_reader, writer, self.answers_flow),
        ):
            self._pumps.add(pump := asyncio.create_task(self._pump(*ends)))
            pump.add_done_callback(self._pumps.discard)

    async def _pump(self, reader, writer, flow):
        now, on_the_way = asyncio.get_running_loop().time, asyncio.Queue(64)

        async def read():
            with suppress(OSError):
                while data := await reader.read(65536):
                    await on_the_way.put((now() + self.round_trip_s / 2, data))
            await on_the_way.put(None)

        reading = asyncio.create_task(read())
        try:
            with suppress(OSError):
                while arrival := await on_the_way.get():
                    due, data = arrival
                    await asyncio.sleep(max(0, due - now()))
                    await flow.wait()
                    if self._mount and data.startswith((b"GET ", b"HEAD ", b"POST ")):
                        assert data.split()[1].startswith(self._mount + b"/"), data
                        data = data.replace(self._mount, b"", 1)
                    writer.write(data)
                writer.close()
                await writer.wait_closed()
        finally:
            reading.cancel()
            writer.transport.abort()
