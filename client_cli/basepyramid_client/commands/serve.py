"""`basepyramid serve`."""

import logging

from basepyramid_server.failure import CannotStart
from basepyramid_server.node.network import host_and_port
from basepyramid_server.node.server import running_node
from basepyramid_server.node.settings import Settings


async def serve(settings: Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # It logs a traceback for every port scan and every probe that is not HTTP.
    logging.getLogger("websockets.server").addFilter(
        lambda record: record.msg != "opening handshake failed"
    )
    async with running_node(settings) as node:
        address = host_and_port(node.host, node.port)
        print(f"Serving on {address}. Ctrl-C stops it.")
        print(f"Play in a browser: http://{node.lan_address or address}/")
        if node.lan_address:
            print(f"Or in a terminal: basepyramid --server {node.lan_address}", flush=True)
        else:
            print("Only this machine can connect; --host 0.0.0.0 lets others in.", flush=True)
        await node.until_broken()
        raise CannotStart("The server has stopped on a fault of its own: see the log above.")
