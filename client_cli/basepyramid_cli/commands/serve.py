"""`basepyramid serve`."""

import asyncio
import logging
import os
import sys
from dataclasses import replace
from pathlib import Path

from basepyramid_cli.commands.files import read_bytes, read_text
from basepyramid_protocol.errors import bad_input
from basepyramid_server.failure import CannotStart
from basepyramid_server.node.net import addresses
from basepyramid_server.node.runtime import logs
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.runtime.site_settings import Logo
from basepyramid_server.node.server import running_node, tune_collector
from basepyramid_server.node.workers import running_workers

MAX_NOTICE_LENGTH = 20_000
MAX_LOOK_BYTES = 2**20  # of a logo, or a theme
MOST_FILES = 2**20
SPARE_FILES = 256  # for Redis, the solver and HTTP

log = logging.getLogger(__name__)


async def serve(settings: Settings, workers: int) -> None:
    logs.set_up()
    files = allow_many_sockets()
    if files is not None and files < settings.limits.sockets + SPARE_FILES:
        # Better to answer 503 than to stall, unable to accept anything or to reach Redis.
        most = max(files // 2, files - SPARE_FILES)
        if most < 0.9 * settings.limits.sockets:
            facts = {"open_files": files, "sockets": most}
            log.warning("Few open files are allowed, so fewer sockets will be.", extra=facts)
        settings = replace(settings, limits=replace(settings.limits, sockets=most))
    if workers == 1:
        tune_collector()
        async with running_node(settings) as node:
            _announce(node.host, node.port, settings.site.public_url)
            await node.until_broken()
            raise CannotStart("The server has stopped on a fault of its own: see the log above.")
    if os.name != "posix":
        raise CannotStart("--workers needs Linux or macOS.")
    async with running_workers(settings, workers) as (host, port):
        _announce(host, port, settings.site.public_url)
        await asyncio.Future()


def proxies_in(given: tuple[str, ...]) -> tuple[str, ...]:
    return () if [word.lower() for word in given] == ["none"] else given


def words_in(file: Path) -> tuple[str, ...]:
    """Reads a word or a phrase from each line. A `#` begins a comment."""
    words = []
    for number, line in enumerate(read_text(file).splitlines(), start=1):
        word = line.partition("#")[0].strip().strip(",;").strip()
        if any(mark in word for mark in ",;\t"):
            raise bad_input(f"{file}, line {number}: put each word on a line of its own.")
        words.append(word)
    return tuple(filter(None, words))


def notice_in(file: Path) -> str:
    text = "\n".join(read_text(file).strip().splitlines())
    if len(text) > MAX_NOTICE_LENGTH:
        raise bad_input(f"{file} is over the limit of {MAX_NOTICE_LENGTH} characters.")
    return text


def logo_in(file: Path) -> Logo:
    extension = file.suffix.lower().removeprefix(".").replace("jpeg", "jpg")
    if extension not in ("svg", "png", "jpg", "webp"):
        raise bad_input(f"{file} must be an .svg, .png, .jpg or .webp file.")
    if len(body := read_bytes(file)) > MAX_LOOK_BYTES:
        raise bad_input(f"{file} is over the limit of 1 MiB.")
    return Logo(extension, body)


def theme_in(file: Path) -> str:
    text = read_text(file)
    if len(text.encode()) > MAX_LOOK_BYTES:
        raise bad_input(f"{file} is over the limit of 1 MiB.")
    if text.lstrip().find("{") < 1:
        raise bad_input(f"{file} must be a stylesheet, like :root {{ --felt: navy; }}")
    return text


def allow_many_sockets() -> int | None:
    """Raises the limit on open files as far as it will go, and gives it, if there is one.

    A shell usually gives 1,024 or 256. macOS says that any number is allowed, and then refuses
    those above a limit of its own, so that limit is searched for.
    """
    if sys.platform == "win32":
        return None
    import resource

    allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed == resource.RLIM_INFINITY:
        return None
    wanted = MOST_FILES if hard == resource.RLIM_INFINITY else hard
    refused = wanted + 1
    while allowed < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            allowed = wanted
        except (ValueError, OSError):
            refused = wanted
        wanted = (allowed + refused) // 2
    return allowed


def _announce(host: str, port: int, public_url: str | None) -> None:
    address, lan = addresses.host_and_port(host, port), addresses.lan_address(host, port)
    print(f"Serving on {address}. Ctrl-C stops it.")
    if public_url:
        print(f"Play in a browser: {public_url}/")
        print(f"Or in a terminal: basepyramid --server {public_url}", flush=True)
        return
    print(f"Play in a browser: http://{lan or address}/")
    if lan:
        print(f"Or in a terminal: basepyramid --server {lan}", flush=True)
    else:
        print("Only this machine can connect; --host 0.0.0.0 lets others in.", flush=True)
