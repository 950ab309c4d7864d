"""The released commits, installed from this repository's history."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.support.processes import missing, serving

ROOT = Path(__file__).parent.parent.parent
FORMAT_1, FORMAT_2 = "d01469b", "51d09bd"


@pytest.fixture(scope="session")
def old_release(tmp_path_factory):
    """Gives a function from a released commit to the environment that runs it."""
    return cache(lambda commit: install(commit, tmp_path_factory.mktemp("release")))


@pytest.fixture
def old_node(old_release, shared_redis, store):
    """Gives a function that serves a released commit on the test's Redis."""
    flags = ("--port", 0, "--redis-url", shared_redis, "--deal-pool", 0, "--max-pace", 0)
    return lambda commit: serving(*flags, env=old_release(commit))


def install(commit, folder):
    """Gives the environment in which this Python runs that commit, and not the checkout."""
    archive, target = folder / "source.zip", folder / "installed"
    if subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT).returncode:
        missing(f"NO HISTORY: this clone lacks the release {commit}. Run `git fetch --unshallow`.")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--target", target, archive], check=True)
    environment = os.environ | {"PYTHONPATH": str(target)}
    where = "import basepyramid_server as s, basepyramid_client as c; print(s.__file__, c.__file__)"
    found = subprocess.check_output([sys.executable, "-c", where], env=environment, text=True)
    assert found.count(str(target)) == 2
    return environment
