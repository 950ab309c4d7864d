"""`basepyramid serve`."""

import asyncio
import logging
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from basepyramid_cli.commands import running
from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.connect import data_folder
from basepyramid_cli.commands.files import read_bytes, read_text
from basepyramid_cli.commands.flags import DataDir, PublicUrl, RedisUrl, each_of
from basepyramid_client.address import DEFAULT_PORT, LOCAL_HOST
from basepyramid_protocol import bad_input
from basepyramid_protocol.zones import zone_named
from basepyramid_server.failure import CannotStart
from basepyramid_server.net import addresses
from basepyramid_server.node.garbage import collect_in_steps
from basepyramid_server.node.server import running_node
from basepyramid_server.node.workers import running_workers
from basepyramid_server.runtime import logs
from basepyramid_server.runtime.limits import Limits
from basepyramid_server.runtime.settings import LOOPBACK, Settings
from basepyramid_server.runtime.site_settings import (
    TOPICS,
    Logo,
    SiteSettings,
    WebhookFormat,
    WebhookSettings,
)

MAX_NOTICE_LENGTH = 20_000
MAX_LOOK_BYTES = 2**20  # of a logo, or a theme
MOST_FILES = 2**20
SPARE_FILES = 256  # for Redis, the solver and HTTP

log = logging.getLogger(__name__)


@command
def serve(
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = LOCAL_HOST,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    min_replicas: Annotated[
        int | None,
        Option(
            min=0,
            max=100,
            help="Answer only once this many of Redis's replicas have it.",
            show_default="all that it has",
        ),
    ] = None,
    no_rate_limits: Annotated[
        bool, Option("--no-rate-limits", help="Turn off every rate limit, for load tests.")
    ] = False,
    deal_pool: Annotated[
        int, Option(min=0, max=100_000, help="Proved deals to keep ready. 0 proves none here.")
    ] = 400,
    room_expiry: Annotated[
        int, Option(min=1, max=30 * 86400, help="Seconds that a room outlasts its last visitor.")
    ] = 900,
    replay_days: Annotated[
        float, Option(min=0, max=36_500, help="How long a finished race's replay is kept.")
    ] = 90,
    time_zone: Annotated[
        str, Option(help="The daily changes at its midnight. Such as America/Los_Angeles.")
    ] = "UTC",
    language: Annotated[
        str, Option(help="For chat messages, and browsers whose own is not offered. Such as de.")
    ] = "en",
    guest_days: Annotated[
        float,
        Option(
            min=0, max=36_500, help="How long a guest with nothing to lose is kept. 0 is for ever."
        ),
    ] = 90,
    blocked_words: Annotated[
        Path | None, Option(help="A file of words, one a line, that names cannot use.")
    ] = None,
    contact: Annotated[str | None, Option(help="How players can reach you.")] = None,
    privacy_notice: Annotated[
        Path | None, Option(help="A text file for the site's About page.")
    ] = None,
    max_pace: Annotated[
        float, Option(min=0, help="Moves a second above which a run is unranked. 0 allows any.")
    ] = 5,
    allow_origin: Annotated[
        list[str] | None, Option(help="Another site whose pages may connect. Can be repeated.")
    ] = None,
    push_origin: Annotated[
        list[str] | None,
        Option(help="A push service to allow, besides the browser makers' own. Can be repeated."),
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        Option(help="Whose X-Forwarded-For counts: a network, or `none`. Loopback if unset."),
    ] = None,
    limits: Annotated[
        list[str] | None, Option(help="Such as spectators=100,messages=200/40 (burst/second).")
    ] = None,
    workers: Annotated[int, Option(min=1, max=256, help="Processes that share the port.")] = 1,
    metrics_port: Annotated[
        int | None, Option(min=1, max=65535, help="Serve Prometheus metrics here.")
    ] = None,
    metrics_host: str = LOCAL_HOST,
    public_url: PublicUrl = None,
    join_code: Annotated[
        str | None, Option(help="Words that a newcomer must give, to keep strangers out.")
    ] = None,
    api_key: Annotated[
        list[str] | None,
        Option(help="24 characters or more, for your site's back end. Can be repeated."),
    ] = None,
    members_only: Annotated[
        bool, Option("--members-only", help="Keep all that is ranked for your site's members.")
    ] = False,
    embed_origin: Annotated[
        list[str] | None, Option(help="A site that may put pages in an iframe. Can be repeated.")
    ] = None,
    site_name: Annotated[str | None, Option(help="Shown in the header and in titles.")] = None,
    site_url: Annotated[str | None, Option(help="Your site's home, where members sign in.")] = None,
    site_logo: Annotated[Path | None, Option(help="An SVG, PNG, JPEG or WebP file.")] = None,
    theme: Annotated[Path | None, Option(help="A stylesheet that sets the colours.")] = None,
    webhook: Annotated[str | None, Option(help="A URL to post results to.")] = None,
    webhook_secret: Annotated[
        str | None, Option(help="24 to 64 bytes in base64, which sign each post. json needs it.")
    ] = None,
    webhook_format: Annotated[WebhookFormat, Option(case_sensitive=False)] = "json",
    webhook_private: Annotated[
        bool, Option("--webhook-private", help="Also tell a chat of private races and tournaments.")
    ] = False,
    webhook_events: Annotated[
        list[str] | None, Option(help="Any of races, dailies, tournaments and days. All if unset.")
    ] = None,
) -> None:
    """Run a server."""
    topics = each_of(webhook_events) or TOPICS
    posting = webhook_secret, webhook_format, topics, webhook_private
    site = SiteSettings(
        api_keys=tuple(key.strip() for keys in api_key or () for key in keys.split(",") if key),
        members_only=members_only,
        embed_origins=each_of(embed_origin),
        name=site_name,
        url=site_url,
        logo=logo_in(site_logo) if site_logo else None,
        theme=theme_in(theme) if theme else None,
        public_url=public_url,
        join_code=join_code,
        webhook=WebhookSettings(webhook, *posting) if webhook else None,
    )
    proxies = each_of(trusted_proxy) or LOOPBACK
    settings = Settings(
        host,
        port,
        data_folder(data_dir),
        redis_url,
        rate_limits=not no_rate_limits,
        deal_pool=deal_pool,
        room_expiry_s=room_expiry,
        replay_days=replay_days,
        max_pace=max_pace,
        allowed_origins=each_of(allow_origin),
        push_origins=each_of(push_origin),
        trusted_proxies=() if [word.lower() for word in proxies] == ["none"] else proxies,
        limits=Limits().changed(each_of(limits)),
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        min_replicas=min_replicas,
        time_zone=zone_named(time_zone).key,
        language=language,
        guest_days=guest_days,
        blocked_words=words_in(blocked_words) if blocked_words else (),
        contact=contact,
        privacy_notice=notice_in(privacy_notice) if privacy_notice else None,
        site=site,
    )
    running.run(_serve(settings, workers), fast=True)  # a signal is how it is meant to end


async def _serve(settings: Settings, workers: int) -> None:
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
        async with running_node(settings) as node:
            collect_in_steps(node.count_sockets)
            _announce(node.host, node.port, settings.site.public_url)
            await node.until_broken()
            raise CannotStart("The server has stopped on a fault of its own: see the log above.")
    if os.name != "posix":
        raise CannotStart("--workers needs Linux or macOS.")
    async with running_workers(settings, workers) as (host, port):
        _announce(host, port, settings.site.public_url)
        await asyncio.Future()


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
    return Logo(extension, read_bytes(file, MAX_LOOK_BYTES))


def theme_in(file: Path) -> str:
    text = read_text(file, MAX_LOOK_BYTES)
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
