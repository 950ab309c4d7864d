"""Marks the slow kinds of test, and adds `--quick`, which leaves them out.

A test is marked by the fixtures that it uses or by where it is, so a new one needs no decorator.
"""

from typing import NamedTuple

import pytest


class Kind(NamedTuple):
    meaning: str
    fixtures: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()


SLOW_KINDS = {
    "browser": Kind("drives a real browser", ("open_tab",), ("tests/server/web/",)),
    "terminal": Kind(
        "drives the terminal client, or runs commands in processes of their own",
        ("open_terminal",),
        (
            "tests/cli/commands/",
            "tests/server/features/moderation/test_export_races.py",
            "tests/server/features/tournaments/test_commands.py",
            "tests/test_benchmarks.py",
        ),
    ),
    "chaos": Kind("races while servers fail", paths=("tests/chaos/",)),
    "deployment": Kind(
        "runs proxies or worker processes",
        paths=("tests/test_deployment.py", "tests/test_package.py"),
    ),
    "redis_topology": Kind(
        "runs replicas, Sentinel or a cluster",
        paths=("tests/server/store/test_redis_shapes.py", "tests/server/store/test_fail_over.py"),
    ),
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=f"leave out: {', '.join(SLOW_KINDS)}")


def pytest_configure(config):
    config.addinivalue_line("markers", "fixed_day: `node` starts on a set day, with seed 1")
    for name, kind in SLOW_KINDS.items():
        config.addinivalue_line("markers", f"{name}: {kind.meaning}")


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        for name, kind in SLOW_KINDS.items():
            if item.nodeid.startswith(kind.paths) or set(kind.fixtures) & set(item.fixturenames):
                item.add_marker(name)
    if config.getoption("quick"):
        slow = [item for item in items if any(map(item.get_closest_marker, SLOW_KINDS))]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]
