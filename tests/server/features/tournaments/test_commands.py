import asyncio
import json
import re
import sys
from datetime import datetime, timedelta
from pathlib import Path
from subprocess import PIPE

from basepyramid_server.features.tournaments.entrant_store import EntrantStore
from tests.support.processes import one_sentence, run
from tests.support.wire import until

EXAMPLE = Path(__file__).parents[4] / "examples" / "tournament_bot.py"


async def test_tournament_is_made_played_by_the_example_and_exported(node, deals):
    def command(*words):
        return asyncio.to_thread(run, "--server", server, "tournament", *words)

    deals("1", "2")
    server = f"127.0.0.1:{node.port}"
    flags = ("--rounds", 2, "--break", 0, "--countdown", 0, "--rank-bots")
    code = re.search(r"/t/(\w+)", (await command("create", "Office", "cup", *flags)).stdout)[1]
    bot = await asyncio.create_subprocess_exec(sys.executable, EXAMPLE, code, server, stdout=PIPE)
    await until(lambda: node.services[EntrantStore].in_order(code))
    assert (await command("start", code)).stdout == "Started, with 1 entered.\n"
    assert (await bot.communicate())[0].decode().startswith("Round 1\nRound 2\nPlace 1, with 200")

    assert json.loads((await command("standings", code, "--json")).stdout)["total"] == 1
    assert "1,First Pair,200.0,100.0," in (await command("standings", code, "--csv")).stdout
    assert "--time-zone" in one_sentence(await command("create", "--repeat", "daily"))
    assert "No tournament has" in one_sentence(await command("standings", "CCCCCCC"))


async def test_operator_schedules_lists_and_ends_a_series(store, shared_redis):
    def admin(*words):
        return asyncio.to_thread(run, "--redis-url", shared_redis, "admin", *words)

    tomorrow = f"{datetime.now() + timedelta(days=2):%F} 19:30"
    made = await admin(
        "schedule", "Nightly", "--at", tomorrow, "--repeat", "daily", "--time-zone", "Asia/Tokyo"
    )
    code = re.search(r"code (\w+)", made.stdout)[1]
    assert "Nightly" in (await admin("tournaments")).stdout
    await admin("end-tournament", code, "--name", "Gone")
    assert re.fullmatch(
        rf"{code} +Gone +Called off +0 entrants\n", (await admin("tournaments")).stdout
    )
