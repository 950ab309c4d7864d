"""What `basepyramid admin` does and prints."""

import gzip
import json
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock

from basepyramid_cli.commands.files import is_standard_stream
from basepyramid_cli.commands.listings import day_typed
from basepyramid_cli.terminal.draw.text import count
from basepyramid_cli.terminal.draw.tournament_words import tournament_row
from basepyramid_cli.terminal.pages.public_rooms import HEADING, room_row
from basepyramid_protocol import Refusal, days, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.names import check_name, printable
from basepyramid_server.node import migration
from basepyramid_server.node.league.moderation import Moderation
from basepyramid_server.node.league.race_export import RaceExport
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.services import Services
from basepyramid_server.race import messages
from basepyramid_server.race.history.career import Career
from basepyramid_server.store import backup
from basepyramid_server.store.builtin import process
from basepyramid_server.store.database import Database
from basepyramid_server.store.reports import Reported
from basepyramid_server.store.tournaments import TournamentSnapshot
from basepyramid_server.tournament import organising
from basepyramid_server.tournament.messages import Reader, describe

GZIP_START = b"\x1f\x8b"
DRAFT_PREFIX, DRAFT_LOCK = ".basepyramid-draft-", "draft.lock"


async def operate(
    redis_url: str | None,
    data_dir: Path,
    act: Callable[["AdminActions"], Awaitable[None]],
    *,
    is_restore: bool,
    takes_any_format: bool,
) -> None:
    if not (redis_url or is_restore):
        _check_has_data(data_dir)
    async with AsyncExitStack() as stack:
        database = Database(
            redis_url or await stack.enter_async_context(process.borrowed_redis(data_dir))
        )
        stack.push_async_callback(database.close)
        await database.check()
        if not is_restore:
            await backup.check_not_restoring(database)
        database.servers.require_replicas(None)
        services = Services(Settings("", 0, data_dir), database)
        if not takes_any_format and await migration.is_needed(services.store):
            raise bad_input(
                "This store is from an earlier release, or is being migrated. "
                "Make a backup, and then start `basepyramid serve` on it."
            )
        services.updater.live_nodes = await services.store.heartbeats.living()
        await act(AdminActions(services))


async def repair(data_dir: Path) -> None:
    _check_has_data(data_dir)
    if repaired := await process.repair(data_dir):
        dropped, copy = repaired
        print(f"Repaired, by dropping the last {dropped} bytes. The old files are in {copy}.")
        print("They hold players' names, so delete them once all is well.")
    else:
        print("Nothing needs repair.")


def _check_has_data(data_dir: Path) -> None:
    """Refuses a mistyped folder, which would yield an empty backup that looks like a good one."""
    if not (data_dir.expanduser() / "redis").is_dir():
        raise bad_input(f"No server has kept data in {data_dir}: give --data-dir or --redis-url.")


class AdminActions:
    def __init__(self, services: Services) -> None:
        self._moderation = Moderation(
            services.store, services.updater, services.recorder, services.accounts
        )
        self._tournaments, self._entries = services.tournaments, services.entries
        self._store, self._database = services.store, services.database
        self._export = RaceExport(services.store, services.locks)

    async def list_rooms(self, as_json: bool) -> None:
        rooms = sorted(await self._store.rooms.everything(), key=lambda room: room.created_at)
        listing = partial(messages.listing, now=self._database.now())
        if as_json:
            listed = [
                msgspec.to_builtins(listing(room))
                | {"public": room.options.public, "players": [seat.player for seat in room.seats]}
                for room in rooms
            ]
            print(json.dumps({"rooms": listed}))
        else:
            print(HEADING, *(room_row(listing(room)).rstrip() for room in rooms), sep="\n")

    async def close_room(self, code: str) -> None:
        await self._moderation.close_room(code)
        print("Closed.")

    async def list_players(self, words: str) -> None:
        found = await self._moderation.players(words)
        rows = [printable(f"{player}  {name}") for player, name in sorted(found.items())]
        print(*rows or ["No player matches."], sep="\n")

    async def rename(self, player: str, name: str) -> None:
        career = await self._moderation.rename(player, name)
        _tell(career, f"is now {check_name(name)}, until `admin free-name`")

    async def free_name(self, player: str) -> None:
        _tell(await self._moderation.free_name(player), "can change their name again")

    async def delete(self, player: str) -> None:
        _tell(await self._moderation.delete(player), "is deleted")

    async def dismiss_reports(self, player: str) -> None:
        _tell(await self._moderation.dismiss_reports(player), "is no longer reported")

    async def dismiss_club_reports(self, typed: str) -> None:
        club = await self._moderation.dismiss_club_reports(typed)
        print(printable(f"{club.name} ({club.id}) is no longer reported."))

    async def list_reports(self, as_json: bool) -> None:
        store = self._store
        players, clubs = await store.reports.all(), await store.club_reports.all()
        names = await store.players.names((one.id for one in players), even_banned=True)
        for one in clubs:
            names[one.id] = club.name if (club := await store.clubs.find(one.id)) else one.names[0]

        def listed(kind: str, reported: list[Reported]) -> list[dict[str, object]]:
            fields = (kind, *Reported._fields[1:], "name")
            return [dict(zip(fields, (*one, names[one.id]), strict=True)) for one in reported]

        if as_json:
            of_clubs = {"clubs": listed("club", clubs)} if clubs else {}
            print(json.dumps({"reports": listed("player", players)} | of_clubs))
            return
        for one in (*players, *clubs):
            facts = f"{one.id}  {days.day_of(one.last_at)}  {count(one.reports, 'report'):10}"
            earlier = ", ".join(name for name in one.names if name != names[one.id])
            note = f" (reported as {earlier})" if earlier else ""
            print(printable(f"{facts}  {'club: ' if one in clubs else ''}{names[one.id]}{note}"))
        if not (players or clubs):
            print("No name has been reported.")

    async def list_clubs(self, words: str, as_json: bool) -> None:
        listed = [
            {"club": one.id, "name": one.name, "owner": one.members[0], "members": len(one.members)}
            for one in await self._store.clubs.everything()
            if words.strip().casefold() in one.name.casefold()
        ]
        line = "{club}  owner {owner}  members {members:<3}  {name}"
        rows = [printable(line.format_map(one)) for one in listed] or ["No club matches."]
        print(json.dumps({"clubs": listed}) if as_json else "\n".join(rows))

    async def rename_club(self, typed: str, name: str) -> None:
        club = await self._moderation.rename_club(typed, name := check_name(name))
        print(printable(f"{club.name} ({club.id}) is now {name}."))

    async def close_club(self, typed: str) -> None:
        club = await self._moderation.close_club(typed)
        for member in club.members:
            await self._entries.on_club_changed(club.id, member)
        print(printable(f"{club.name} ({club.id}) is closed."))

    async def ban(self, player: str, banned: bool) -> None:
        career = await self._moderation.ban(player, banned)
        _tell(career, "is banned" if banned else "is let back in")

    async def schedule(self, asked: requests.CreateTournament) -> None:
        print(f"Scheduled, with the code {(await self._tournaments.create(asked, None)).code}.")

    async def list_tournaments(self) -> None:
        rows = [
            tournament_row(
                describe(one.tournament, one.entrants, Reader(one.tournament.code)), one.now
            )
            for one in await self._store.tournaments.everything()
        ]
        print(*rows or ["There is no tournament."], sep="\n")

    async def end_tournament(self, typed: str, name: str | None) -> None:
        def end(stored: TournamentSnapshot) -> None:
            tournament = stored.tournament
            organising.end(tournament, stored.now)
            tournament.terms.repeat = None
            tournament.terms.name = check_name(name or tournament.terms.name)

        await self._tournaments.change(
            (await self._store.tournaments.find(typed)).tournament.code, end
        )
        print("Ended.")

    async def strike(self, player: str, typed: str) -> None:
        day = day_typed(typed, (await self._store.daily.now()).today)
        career = await self._moderation.strike(player, day)
        print(printable(f"Struck the attempt of {career.name} ({career.player}) on {day}."))

    async def back_up(self, file: Path) -> None:
        self._database.servers.require_replicas(0)  # which would lengthen the pause
        with _written(file) as output:
            async for line in backup.dump(self._database):
                output.write(line)
        if not is_standard_stream(file):
            print(f"Backed up to {file}.")

    async def export_races(self, typed: str | None, anonymise: bool) -> None:
        today = (await self._store.daily.now()).today
        since = None if typed is None else days.check_day(day_typed(typed, today))
        async for race in self._export.races(since, anonymise=anonymise):
            print(json.dumps(race, separators=(",", ":")))

    async def restore(self, file: Path, replace: bool) -> None:
        # Replicas may fall behind so much writing. One that takes over has the mark of a restore.
        self._database.servers.require_replicas(0)
        name = "standard input" if is_standard_stream(file) else str(file)
        with _rereadable(file, name) as source:
            # All of it is checked before any is used.
            with _parsed(source, name) as saved:
                keys = len({part.key for part in saved})
            if await self._store.heartbeats.living():
                raise bad_input("A server is running on this store: stop it first.")
            if not replace and await backup.holds_data(self._database):
                raise bad_input("This store already has data: --replace deletes it.")
            keep_ms = round(Settings.replay_days * days.DAY_MS)
            with _parsed(source, name) as saved:
                await backup.restore(self._database, saved, keep_ms)
        await self._database.read_format()
        await migration.migrate(self._store)
        print(f"Restored {keys} keys from {name}.")


def _tell(career: Career, news: str) -> None:
    print(printable(f"{career.name} ({career.player}) {news}."))


@contextmanager
def _written(file: Path) -> Iterator[BinaryIO]:
    """Opens where a backup goes. A file is private, and an old one lasts until the new is whole."""
    name = "to standard output" if is_standard_stream(file) else file
    try:
        if is_standard_stream(file):
            if sys.stdout.isatty():
                raise bad_input("A backup holds secrets: send it to a pipe or a file.")
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                yield output
        elif file.exists() and not file.is_file():  # a pipe or a device must not be replaced
            with file.open("wb") as output:
                yield output
        else:
            _remove_dead_drafts(file.parent)
            with (
                tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=file.parent) as folder,
                FileLock(Path(folder) / DRAFT_LOCK),
            ):
                draft = Path(folder) / "draft"
                draft.touch(0o600)
                with draft.open("wb") as output:
                    yield output
                    output.flush()
                    os.fsync(output.fileno())
                draft.replace(file)
    except OSError as error:
        raise bad_input(f"Cannot write {name}: {error.strerror}.") from None


def _remove_dead_drafts(parent: Path) -> None:
    """Removes what killed backups have left. One that is still running holds its lock."""
    for folder in parent.glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError), FileLock(folder / DRAFT_LOCK, timeout=0):
            shutil.rmtree(folder)


@contextmanager
def _rereadable(file: Path, name: str) -> Iterator[BinaryIO]:
    """Opens a backup. One from a pipe is first copied to a private file that has no name."""
    try:
        with sys.stdin.buffer if is_standard_stream(file) else file.open("rb") as source:
            if source.seekable():
                yield source
            else:
                with tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(source, copy)
                    yield copy
    except OSError as error:
        raise bad_input(f"Cannot read {name}: {error.strerror}.") from None


@contextmanager
def _parsed(source: BinaryIO, name: str) -> Iterator[backup.Backup]:
    """Reads a backup from its start, gzipped or not, and names it in any complaint."""
    source.seek(0)
    is_gzipped = source.read(len(GZIP_START)) == GZIP_START
    source.seek(0)
    text = gzip.GzipFile(fileobj=source, mode="rb") if is_gzipped else source
    try:
        yield backup.parse(iter(lambda: text.readline(backup.MAX_LINE_BYTES), b""))
    except EOFError:
        raise bad_input(f"{name}: The gzipped backup is cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise bad_input(f"{name}: The gzipped backup is damaged.") from None
    except Refusal as refusal:
        raise bad_input(f"{name}: {refusal.message}") from None
