"""Whole visits, on the default limits. It needs Linux, and `page` needs Chromium."""

import argparse
import sys

import uvloop

from benchmarks.visits import costs, crowds, memory

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("rush", "school", "page", "idle", "memory"))
    parser.add_argument("--people", type=int, help="who arrive, or load the page")
    parser.add_argument("--seconds", type=float, help="over which they arrive, or idle")
    parser.add_argument("--baseline", metavar="PYTHON", help="of a build to compare with")
    asked = parser.parse_args()
    people, seconds = asked.people, asked.seconds
    pythons = [sys.executable, *filter(None, [asked.baseline])]
    match asked.part:
        case "rush":
            uvloop.run(crowds.rush(people or 2000, seconds or 60))
        case "school":
            uvloop.run(crowds.school(people or 500, seconds or 30))
        case "page":
            uvloop.run(costs.compare("CPU ms a load", costs.page_ms, people or 10, pythons, 1))
        case "idle":
            uvloop.run(costs.compare("CPU ms a second", costs.idle_ms, seconds or 11, pythons, 1))
        case "memory":
            uvloop.run(memory.measure())
