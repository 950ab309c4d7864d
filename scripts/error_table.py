"""Rewrites the table of error codes in docs/protocol.md, from the comments in `Code`."""

import inspect
import re
from pathlib import Path

from basepyramid_protocol import Code

PAGE = Path(__file__).resolve().parent.parent / "docs" / "protocol.md"
HEAD = "| Code | Means |\n| --- | --- |\n"


def page() -> str:
    commented = re.findall(r'((?: +#: .*\n)+) +\w+ = "(\w+)"', inspect.getsource(Code))
    meanings = {code: " ".join(comment.replace("#:", "").split()) for comment, code in commented}
    rows = "".join(f"| `{code}` | {meanings[code]} |\n" for code in Code)
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(HEAD)
    _, _, after = rest.partition("\n\n")
    return f"{before}{HEAD}{rows}\n{after}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
