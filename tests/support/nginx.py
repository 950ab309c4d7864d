"""deploy/nginx.conf, run on loopback."""

import os
import re
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

from scripts import deployment_tools
from tests.support.processes import free_port, missing
from tests.support.wire import until

CONFIG = Path(__file__).parent.parent.parent / "deploy/nginx.conf"
TEMPORARY_KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@asynccontextmanager
async def in_front_of(nodes, folder):
    """Gives the proxy of two nodes, with its `port`. Its log is the file `said` in the folder."""
    program = deployment_tools.find("nginx") or missing(deployment_tools.MISSING)
    port, text = free_port(), CONFIG.read_text()
    for name, node in zip(("node1", "node2"), nodes, strict=True):
        text = text.replace(f"{name}:8765 resolve", f"127.0.0.1:{node.port}")
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in TEMPORARY_KINDS)
    text = re.sub("resolver .*", temporary, text).replace("/tmp/nginx", f"{folder}/nginx")
    (folder / "nginx.conf").write_text(text.replace("listen 8765", f"listen 127.0.0.1:{port}"))
    settings = "daemon off; user root;" if os.geteuid() == 0 else "daemon off;"
    command = [program, "-e", "stderr", "-c", folder / "nginx.conf", "-g", settings]
    with (folder / "said").open("ab") as said, subprocess.Popen(command, stderr=said) as process:
        try:
            await until(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
            yield SimpleNamespace(port=port)
        finally:
            process.terminate()
