"""Grades the seeds given as arguments as a dealer would, and prints the results as JSON.

deals.py runs this in the Python of each build that it compares.
"""

import json
import sys
import time
from typing import get_args

from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import BASE
from basepyramid_server.solving.jobs import proved_grade


def main() -> None:
    results = {}
    for name, wanted in (("any", get_args(Grade)), ("easy", ("easy",))):
        began = time.process_time()
        found = {
            seed: grade for seed in sys.argv[1:] if (grade := proved_grade(BASE, seed, wanted))
        }
        results[name] = (time.process_time() - began) / len(found) * 1000, found
    print(json.dumps(results))


if __name__ == "__main__":
    main()
