"""Runs one benchmark by its name, or lists them. Each is a module or a folder beside this file."""

import pkgutil
import runpy
import sys
from importlib import import_module

import benchmarks

USAGE = "Usage: .venv/bin/python -m benchmarks NAME [ARGUMENT...]"
NAMES = sorted(
    {found.name for found in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__", "shared"}
)


def listing() -> str:
    summaries = (str(import_module(f"benchmarks.{name}").__doc__).splitlines()[0] for name in NAMES)
    rows = (f"  {name:13}{summary}" for name, summary in zip(NAMES, summaries, strict=True))
    return "\n".join([USAGE, "", *rows])


if __name__ == "__main__":
    asked = sys.argv.pop(1) if len(sys.argv) > 1 else "--help"
    if asked in NAMES:
        runpy.run_module(f"benchmarks.{asked}", run_name="__main__", alter_sys=True)
    elif asked in ("-h", "--help"):
        print(listing())
    else:
        sys.exit(f"There is no benchmark {asked!r}.\n{listing()}")
