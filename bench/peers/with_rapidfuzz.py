"""python with_rapidfuzz.py match OUTPUT SIGNUPS ROSTER"""

import csv
import sys

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist


# The scores of all pairs at once would take 10 GB.
BATCH_ROWS = 2_000
LEAST_SIMILARITY = 0.8


def read_names(path: str) -> list[str]:
    with open(path, newline="", encoding="utf-8") as file:
        return [name for (name,) in csv.reader(file)][1:]


def match(output: str, signups_file: str, roster_file: str) -> None:
    signups, roster = read_names(signups_file), read_names(roster_file)
    choices = [name.lower() for name in roster]
    with open(output, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["typed", "name"])
        for start in range(0, len(signups), BATCH_ROWS):
            batch = signups[start : start + BATCH_ROWS]
            # OSA counts two swapped letters as one slip. cdist compares with SIMD, on every core.
            queries = [name.lower() for name in batch]
            scores = cdist(
                queries, choices, scorer=OSA.normalized_similarity, score_cutoff=LEAST_SIMILARITY, workers=-1
            )
            for row, best in enumerate(np.argmax(scores, axis=1)):
                writer.writerow([batch[row], roster[best] if scores[row, best] else ""])


if __name__ == "__main__":
    match(*sys.argv[2:])
