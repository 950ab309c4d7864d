"""The benchmarks are too slow to run here, but each must still load against today's code."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import benchmarks

ROOT = Path(__file__).parent.parent


def run(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_every_module_imports():
    names = [found.name for found in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]
    assert "benchmarks.load.compare" in names
    assert all(import_module(name).__doc__ for name in names)


def test_entry_point_passes_arguments_on_and_lists_the_names_for_a_wrong_one():
    assert "--baseline" in run("load", "--help").stdout
    wrong = run("shared")
    assert wrong.returncode == 1 and "\n  solver " in wrong.stderr
