"""Writes the terminal's guided deal from the browser's lessons. `scripts/generate` runs it."""

import json
import re
import subprocess
from pathlib import Path

from basepyramid_protocol.variants import BASE, ROWS

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "server/basepyramid_server/web/learn/lesson_list.js"
FILE = ROOT / "client_cli/basepyramid_cli/terminal/pages/guided_deal.json"
# A terminal has keys where the browser has buttons, and may have only ASCII.
TERMINAL_WORDS = {
    "Tap ": "Pick ",
    "Press Draw": "Press Space to draw",
    "↻": "{recycle}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}


def reworded(words: str) -> str:
    for browsers, terminals in TERMINAL_WORDS.items():
        words = words.replace(browsers, terminals)
    return words


def text() -> str:
    module = re.sub(r"(?m)^import .*$", "", SOURCE.read_text(encoding="utf-8"))
    script = f"const t = (words) => words;\n{module}\nconsole.log(JSON.stringify(lessons()[0]));"
    command = ["node", "--input-type=module"]
    lesson = json.loads(subprocess.check_output(command, input=script, encoding="utf-8"))
    position = lesson["position"]
    tableau: list[str | None] = [None] * len(BASE.layout)
    for start, cards in (0, " ".join(position["rows"])), (-ROWS, position["base"]):
        for slot, card in enumerate(cards.split(), start):
            tableau[slot] = None if card == "--" else card
    data = {
        "position": [
            tableau,
            position["stock"].split(),
            position["waste"].split(),
            position["pass"],
        ],
        "steps": [[step["move"], reworded(step["words"])] for step in lesson["steps"]],
        "moral": reworded(lesson["moral"]),
    }
    return json.dumps(data, indent=2) + "\n"


if __name__ == "__main__":
    FILE.write_text(text(), encoding="utf-8")
