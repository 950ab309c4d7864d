"""The released commits, installed from this repository's history."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.processes import missing

ROOT = Path(__file__).parent.parent.parent
FORMAT_1 = "d01469b"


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
