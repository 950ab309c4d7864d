import asyncio
import re
import sys
from pathlib import Path

import playwright

from basepyramid_protocol import Code
from basepyramid_server.runtime.limits import Limits
from scripts import browser_variants, bundle, message_reference, message_types
from tests.support.processes import missing

ROOT = Path(__file__).parent.parent
NODE_JS = Path(playwright.__file__).parent / "driver/node"  # the system's may have no WebSocket
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_files_generated_from_the_messages_are_current():
    assert message_types.FILE.read_text() == message_types.Declarations().text()
    assert message_reference.PAGE.read_text() == message_reference.Reference().page()


def test_browsers_table_of_games_is_current():
    assert browser_variants.FILE.read_text() == browser_variants.text()


def test_browsers_bundle_is_current():
    assert not bundle.is_stale(), bundle.STALE
    if not bundle.ESBUILD.exists():
        missing(bundle.NO_ESBUILD)
    is_as_built = bundle.saved() == bundle.build()  # apart, or pytest would print the difference
    assert is_as_built, bundle.STALE


def test_every_error_code_is_explained():
    table = message_reference.PAGE.read_text().partition("## Error codes")[2]
    assert set(re.findall(r"^\| `(\w+)` \|", table, re.M)) == set(Code)


def test_server_refuses_only_with_codes_from_the_table():
    sources = "".join(file.read_text() for file in (ROOT / "server").rglob("*.py"))
    assert re.findall(r"(?:Refusal|events\.Error)\(\s*f?[\"'].*", sources) == []


def test_every_limit_is_listed_with_its_default():
    listed = dict(
        re.findall(r"^\| `(\w+)` \| ([\d,./]+) \|", (ROOT / "docs/scaling.md").read_text(), re.M)
    )
    assert listed.keys() == vars(Limits()).keys()
    assert (
        Limits().changed(f"{name}={listed[name].replace(',', '')}" for name in listed) == Limits()
    )


def test_every_failure_names_tests_that_exist():
    tables = re.findall(r"\| Test \|\n.*\n((?:\|.*\n)+)", (ROOT / "docs/failures.md").read_text())
    sources = "".join(file.read_text() for file in (ROOT / "tests").rglob("*.py"))
    assert len(tables) == 5
    for row in "".join(tables).splitlines():
        names = re.findall(r"`(\w+)`", row.split(" | ")[-1])
        assert names and all(f"def {name}(" in sources for name in names), row


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(), re.M)
                assert anchor.removesuffix("-1") in [
                    re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
                ]


async def test_bot_in_the_docs_races_to_a_result(node, deals):
    deals(*["1"] * 3)
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/bots.md").read_text(), re.S)[1]
    assert source == (ROOT / "examples/bot.py").read_text()
    await races_to_a_result(sys.executable, "-c", source, f"127.0.0.1:{node.port}")


async def test_bot_for_many_deals_plays_them_all(node):
    command = sys.executable, ROOT / "examples/many_deals.py", f"127.0.0.1:{node.port}", "3"
    bot = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    said = (await bot.communicate())[0].decode()
    assert sum(map(int, re.findall(r"'(?:cleared|stuck)': (\d+)", said))) == 3


async def test_javascript_bot_races_to_a_result(node, deals):
    deals(*["1"] * 3)
    await races_to_a_result(NODE_JS, ROOT / "examples/bot.js", f"ws://127.0.0.1:{node.port}/ws")


async def races_to_a_result(*command):
    bot = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    said = (await bot.communicate())[0].decode()
    assert bot.returncode == 0
    assert re.search(r"^[12]\. First Pair: (cleared|stuck), \d+ left$", said, re.M)
