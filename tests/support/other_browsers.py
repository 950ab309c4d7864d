"""Drives the system's own Firefox and WebKit, which Playwright cannot: it needs builds of its own.

Each can go to an address, reload, give the value of an expression, and click at a point.
"""

import asyncio
import json
import os
import re
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from websockets.asyncio.client import connect

from scripts import browsers
from tests.support.processes import missing


@asynccontextmanager
async def running(*command, **options):
    process = await asyncio.create_subprocess_exec(*command, **options)
    try:
        yield process
    finally:
        process.terminate()
        await process.communicate()


class Firefox:
    """Speaks WebDriver BiDi, for which Firefox needs no driver. Debian has none."""

    @classmethod
    @asynccontextmanager
    async def open(cls, folder):
        program = browsers.find_firefox() or missing(browsers.NO_FIREFOX)
        flags = ("--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0")
        home = os.environ | {"HOME": str(folder)}
        async with running(program, *flags, stdout=DEVNULL, stderr=PIPE, env=home) as process:
            address = None
            while not address:
                line = await process.stderr.readline()
                assert line, "Firefox did not start"
                address = re.search(r"ws://\S+", line.decode())
            self = cls()
            async with connect(f"{address[0]}/session", proxy=None) as self._socket:
                await self._ask("session.new", capabilities={})
                self._tab = (await self._ask("browsingContext.create", type="tab"))["context"]
                yield self

    async def _ask(self, method, **params):
        await self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(await self._socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    async def go(self, address):
        await self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    async def reload(self):
        await self._ask("browsingContext.reload", context=self._tab, wait="complete")

    async def value_of(self, expression):
        found = await self._ask(
            "script.evaluate",
            expression=f"JSON.stringify({expression} ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        return json.loads(found["result"]["value"])

    async def click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        steps = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self._ask("input.performActions", context=self._tab, actions=[mouse])


class WebKit:
    @classmethod
    @asynccontextmanager
    async def open(cls, folder):
        program = browsers.find_webkit() or missing(browsers.NO_WEBKIT)
        flags = ("-displayfd", "1", "-screen", "0", "800x700x24", "-nolisten", "tcp")
        async with running("Xvfb", *flags, stdout=PIPE, stderr=DEVNULL) as screen:
            settings = {
                "DISPLAY": f":{int(await screen.stdout.readline())}",
                "HOME": str(folder),
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            }
            service = webdriver.WebKitGTKService(program, env=os.environ | settings)
            self = cls()
            self._driver = await asyncio.to_thread(webdriver.WebKitGTK, service=service)
            try:
                yield self
            finally:
                await asyncio.to_thread(self._driver.quit)

    async def go(self, address):
        await asyncio.to_thread(self._driver.get, address)

    async def reload(self):
        await asyncio.to_thread(self._driver.refresh)

    async def value_of(self, expression):
        return await asyncio.to_thread(self._driver.execute_script, f"return {expression}")

    async def click(self, x, y):
        actions = ActionBuilder(self._driver, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        await asyncio.to_thread(actions.perform)
