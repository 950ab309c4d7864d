"""A node under load.

Each figure is the median, and range, of several runs. The peers need Node.js 22 and npm.
"""

import argparse
from pathlib import Path

import uvloop

from basepyramid_cli.commands.serve import allow_many_sockets
from benchmarks.load.compare import SERVERS, Load, compare
from benchmarks.load.deals import deals
from benchmarks.load.pools import burst, workers
from benchmarks.load.scale import reconnecting, sockets, stored
from benchmarks.load.spectators import spectators

PARTS = {
    part.__name__: part
    for part in (compare, deals, burst, workers, sockets, spectators, reconnecting, stored)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)"
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=8, help="for compare and sockets")
    parser.add_argument(
        "--baseline",
        type=lambda typed: Path(typed).absolute(),
        metavar="PYTHON",
        help="for compare, deals, burst and reconnecting: also run the build in this Python, such "
        "as another clone's .venv/bin/python",
    )
    parser.add_argument("--deal-pool", type=int, help="for burst (default: the server's)")
    only = parser.add_argument_group("compare")
    only.add_argument("--servers", nargs="+", choices=SERVERS, default=list(SERVERS))
    only.add_argument("--sockets", type=int, default=1000)
    only.add_argument("--rate", type=float, default=3000, help="moves a second")
    only.add_argument("--chart", type=Path, metavar="FILE.svg")
    options = vars(parser.parse_args())
    parts, load = options.pop("parts") or PARTS, Load(**options)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    if min(load.runs, load.seconds, load.sockets // 2, load.rate) <= 0:
        parser.error("it needs a run, two sockets, and some time and moves")
    allow_many_sockets()
    for part in parts:
        print(f"\n== {part}", flush=True)
        uvloop.run(PARTS[part](load))


if __name__ == "__main__":
    main()
