"""The command line: every command and flag. The work is in the modules beside this one."""

import io
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from basepyramid_cli.commands import admin, running, tournament
from basepyramid_cli.commands.connect import Caller, data_folder, saying_where
from basepyramid_cli.commands.flags import (
    Ascii,
    DataDir,
    Deck,
    Json,
    RedisUrl,
    Room,
    Seed,
    Variant,
    WebhookFormat,
    calling,
    command_first,
    each_of,
)
from basepyramid_cli.commands.request_flags import options_of
from basepyramid_client.address import DEFAULT_PORT, LOCAL_HOST, Address
from basepyramid_client.client import Client
from basepyramid_protocol import Refusal, requests
from basepyramid_protocol.codes import TOURNAMENT_CODE_LENGTHS
from basepyramid_protocol.names import printable
from basepyramid_protocol.release import RELEASE
from basepyramid_protocol.zones import zone_named

app = typer.Typer(
    help="Race Base Pyramid Solitaire. With no command, `play` opens the terminal client.\n\n"
    "Every flag is also a variable: --data-dir is BASEPYRAMID_DATA_DIR. --version prints the "
    "release.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
command = app.command(context_settings={"auto_envvar_prefix": "BASEPYRAMID"})
app.add_typer(admin.app, name="admin")
app.add_typer(tournament.app, name="tournament")


@command
@calling
def play(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Open the terminal client, starting the local server if none runs."""
    _open(caller, ascii, data_folder(data_dir))


@command
@calling
@options_of(requests.Create)
def create(
    options: dict[str, Any], caller: Caller, ascii: Ascii = False, data_dir: DataDir = None
) -> None:
    """Make a room and open its lobby."""
    requests.Create(**options)  # refuses a bad seed or deck before any server is started
    _open(caller, ascii, data_folder(data_dir), lambda client: client.create(**options))


@command
@calling
def join(caller: Caller, room: Room, ascii: Ascii = False) -> None:
    """Take a seat in a room, or watch until one is free; or open a challenge or a tournament."""
    from basepyramid_cli.terminal.pages.challenges import join_or_find

    caller, code = caller.following(room)
    how = tournament.enter if len(code) in TOURNAMENT_CODE_LENGTHS else join_or_find
    _open(caller, ascii, None, lambda client: saying_where(client, how(client, code)))


@command
@calling
def watch(caller: Caller, room: Room, ascii: Ascii = False) -> None:
    """Watch a room."""
    caller, code = caller.following(room)
    how = Client.follow_tournament if len(code) in TOURNAMENT_CODE_LENGTHS else Client.watch
    _open(caller, ascii, None, lambda client: saying_where(client, how(client, code)))


@command
@calling
def quick(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Look for a rated race."""
    _open(caller, ascii, data_folder(data_dir), lambda client: client.quick(apart=True))


@command
@calling
def challenge(
    caller: Caller,
    race: Annotated[str | None, Argument(help="A race's id. Your last, if none is given.")] = None,
    json: Json = False,
) -> None:
    """Send a run of yours as a challenge, and print its link."""
    from basepyramid_cli.commands.challenges import send

    running.finish(send(caller, race, json))


@command
@calling
def challenges(caller: Caller, json: Json = False) -> None:
    """List your challenges, and your rated runs that wait or were matched."""
    from basepyramid_cli.commands.challenges import list_challenges

    running.finish(list_challenges(caller, json))


@command
@calling
def daily(caller: Caller, ascii: Ascii = False, data_dir: DataDir = None) -> None:
    """Open the daily challenge. The attempt begins only when you press Start."""
    _open(caller, ascii, data_folder(data_dir), Client.day)


@command
@calling
def replay(
    caller: Caller,
    race: Annotated[
        list[str], Argument(metavar="CODE", help="A race's id, or a room's code, or a link.")
    ],
    json: Json = False,
    ascii: Ascii = False,
) -> None:
    """Watch a finished race, or export it with --json."""
    from basepyramid_cli.commands import replays

    caller, code = caller.following(race)
    if json:
        running.finish(replays.print_replay(caller, code))
    else:
        _open(caller, ascii, None, lambda client: replays.fetch(client, code))


@command
def verify(
    file: Annotated[
        Path,
        Argument(help="From `replay --json` or `admin export-races`, or - for standard input."),
    ],
) -> None:
    """Check an exported replay's commit, deal and every move. Needs no server."""
    from basepyramid_cli.commands.replays import verify_file

    verify_file(file)


@command
@calling
def rooms(caller: Caller, json: Json = False) -> None:
    """List a server's public rooms."""
    from basepyramid_cli.commands.listings import list_rooms

    running.finish(list_rooms(caller, json))


@command
@calling
def leaderboard(
    caller: Caller,
    day: Annotated[str, Option(help="YYYY-MM-DD, `today` or `yesterday`.")] = "today",
    week: Annotated[bool, Option("--week", help="The table of that day's week.")] = False,
    club: Annotated[str | None, Option(help="The name of a club that you are in.")] = None,
    ladder: Annotated[bool, Option("--ladder", help="The ratings instead.")] = False,
    page: Annotated[int, Option(min=1, max=10**9)] = 1,
    limit: Annotated[int, Option(min=1, max=100, help="Entries on a page.")] = 20,
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print all of it, for a spreadsheet.")] = False,
) -> None:
    """Print the daily challenge's leaderboard."""
    from basepyramid_cli.commands.listings import Wanted, list_table

    running.finish(list_table(caller, Wanted(day, week, club, ladder, page, limit), json, csv))


@command
@calling
def link(
    caller: Caller,
    code: Annotated[
        list[str], Argument(help="From `add a device` in your profile, or your recovery code.")
    ],
    replace: Annotated[
        bool, Option("--replace", help="Even if this profile's player has something to lose.")
    ] = False,
) -> None:
    """Become, on this device, the player that you are on another."""
    from basepyramid_cli.commands.link import adopt

    running.finish(adopt(caller, " ".join(code), replace))


@command
@calling
def export(caller: Caller) -> None:
    """Print all that a server stores about you, as JSON."""
    from basepyramid_cli.commands.own_data import print_export

    running.finish(print_export(caller))


@command
@calling
def forget(
    caller: Caller,
    yes: Annotated[bool, Option("--yes", help="Do it. This cannot be undone.")] = False,
) -> None:
    """Delete all that a server stores about you, even if it has banned you."""
    from basepyramid_cli.commands.own_data import delete

    running.finish(delete(caller, yes))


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
    public_url: Annotated[str | None, Option(help="The address to put in every link.")] = None,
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
    webhook_format: Annotated[WebhookFormat, Option(case_sensitive=False)] = WebhookFormat.json,
    webhook_private: Annotated[
        bool, Option("--webhook-private", help="Also tell a chat of private races and tournaments.")
    ] = False,
    webhook_events: Annotated[
        list[str] | None, Option(help="Any of races, dailies, tournaments and days. All if unset.")
    ] = None,
) -> None:
    """Run a server."""
    from basepyramid_cli.commands import serve
    from basepyramid_server.node.runtime.limits import Limits
    from basepyramid_server.node.runtime.settings import LOOPBACK, Settings
    from basepyramid_server.node.runtime.site_settings import TOPICS, SiteSettings, WebhookSettings

    topics = each_of(webhook_events) or TOPICS
    posting = webhook and WebhookSettings(
        webhook, webhook_secret, webhook_format.value, topics, webhook_private
    )
    site = SiteSettings(
        api_keys=tuple(key.strip() for key in api_key or ()),
        members_only=members_only,
        embed_origins=each_of(embed_origin),
        name=site_name,
        url=site_url,
        logo=serve.logo_in(site_logo) if site_logo else None,
        theme=serve.theme_in(theme) if theme else None,
        public_url=public_url,
        webhook=posting or None,
    )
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
        trusted_proxies=serve.proxies_in(each_of(trusted_proxy) or LOOPBACK),
        limits=Limits().changed(each_of(limits)),
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        min_replicas=min_replicas,
        time_zone=zone_named(time_zone).key,
        language=language,
        guest_days=guest_days,
        blocked_words=serve.words_in(blocked_words) if blocked_words else (),
        contact=contact,
        privacy_notice=serve.notice_in(privacy_notice) if privacy_notice else None,
        site=site,
    )
    running.run(serve.serve(settings, workers), fast=True)  # a signal is how it is meant to end


@command
def loadtest(
    server: Annotated[str, Option(help="Your own, started with --no-rate-limits.")] = "localhost",
    sockets: Annotated[int, Option(min=2, max=100_000)] = 1000,
    rate: Annotated[float, Option(min=1, max=10**6, help="Moves a second, in all.")] = 1000,
    seconds: Annotated[float, Option(min=0.1, max=3600)] = 10,
    json: Json = False,
) -> None:
    """Race real games on a server at a fixed rate, and report how it kept up."""
    from basepyramid_cli.commands import loadtest

    work = loadtest.loadtest(Address.parse(server), sockets, rate, seconds, json)
    running.finish(work, fast=True)


@command
def demo(ascii: Ascii = False) -> None:
    """Race two bots on a throwaway server, and print what a spectator sees."""
    from basepyramid_cli.commands import demo

    running.finish(demo.demo(ascii))


@command
def solve(
    variant: Variant = "base",
    seed: Seed = None,
    deck: Deck = None,
    file: Annotated[
        Path | None, Option(help="A deck a line, or laid out in rows; - reads standard input.")
    ] = None,
    time_limit: Annotated[float, Option(min=0, help="Seconds for each deal.")] = 10,
    json: Json = False,
) -> None:
    """Say whether deals can be won, and how. Needs no server."""
    from basepyramid_cli.commands.solve import solve_deals

    solve_deals(variant, seed, deck, file, time_limit, json)


def _open(
    caller: Caller,
    force_ascii: bool,
    local_data: Path | None,
    enter: Callable[[Client], Awaitable[object]] | None = None,
) -> None:
    from basepyramid_cli.commands import play

    running.finish(play.play(caller, force_ascii=force_ascii, local_data=local_data, enter=enter))


def _switches() -> set[str]:
    commands = getattr(typer.main.get_command(app), "commands", {}).values()
    flags = (flag for one in commands for flag in one.params if getattr(flag, "is_flag", False))
    return {name for flag in flags for name in (*flag.opts, *flag.secondary_opts)}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    if sys.argv[1:] == ["--version"]:
        print(f"basepyramid {RELEASE}")
        return
    try:
        app(command_first(sys.argv[1:], _switches()), prog_name="basepyramid")
    except Refusal as refusal:
        sys.exit(printable(refusal.message))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
