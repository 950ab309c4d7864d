"""The benchmarks are too slow to run here, but each must still load against today's code."""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import benchmarks
from tests.support.decks import GAMES
from tests.test_docs import NODE_JS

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


def test_peer_that_judges_plays_by_the_same_rules():
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ Board, deckOf }} from "{(ROOT / "benchmarks/peers/board.js").as_uri()}";
        console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(({{ seed, moves }}) => {{
          const board = new Board(deckOf(seed));
          return moves.map(({{ action, cards }}) => ({{
            wrong: board.play("pair", ["KC", "KD"]),
            removed: board.play(action, cards).sort(),
            ...board.view(),
          }}));
        }})));"""
    command = [NODE_JS, "--input-type=module", "-e", script]
    said = subprocess.run(command, input=json.dumps(GAMES), capture_output=True, text=True)
    shown = ("stock", "waste", "pass", "left", "status")
    assert json.loads(said.stdout) == [
        [
            {"wrong": None, "removed": sorted(move["removed"]), **{k: move[k] for k in shown}}
            for move in game["moves"]
        ]
        for game in GAMES
    ]
