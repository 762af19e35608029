"""Times Reins beside its peers, file to file, and confirms that the outputs agree.

    bench/run.py KIT [--rows N]... [--runs N] [--only WORKLOAD] [--bin PATH] [--data DIR]

KIT is the folder with make_data.py and peers.py. This Python needs numpy, polars, duckdb and rapidfuzz.
"""

import argparse
import csv
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple


WORKLOADS = {
    "clean": (["orders"], ["polars", "duckdb"]),
    "report": (["orders", "customers"], ["polars", "duckdb"]),
    "match": (["signups", "roster"], ["rapidfuzz"]),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def once(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def rows(path: Path) -> Iterator[list[str]]:
    with path.open(newline="", encoding="utf-8") as file:
        yield from csv.reader(file)


def same_cell(own: str, other: str) -> bool:
    try:
        return own == other or math.isclose(float(own), float(other), rel_tol=1e-9)
    except ValueError:
        return False


def agreement(workload: str, ours: Path, theirs: Path, data: Path) -> str:
    if workload == "match":
        meant = [row[1] for row in rows(data / "answers.csv")]
        right = [sum(row[1] == name for row, name in zip(rows(out), meant, strict=True)) - 1 for out in (ours, theirs)]
        return f"{right[0]} right against {right[1]}"
    for own, other in zip_longest(rows(ours), rows(theirs), fillvalue=[""]):
        if own != other and (len(own) != len(other) or not all(map(same_cell, own, other))):
            sys.exit(f"{workload}: Reins wrote {own} where the peer wrote {other}")
    return "same output"


def compare(workload: str, data: Path, options: argparse.Namespace) -> None:
    tables, peers = WORKLOADS[workload]
    script = Path(__file__).parent / "workloads" / f"{workload}.toml"
    outputs = {name: data / f"out-{name}.csv" for name in ["reins", *peers]}
    commands = {peer: [sys.executable, options.kit / "peers.py", peer, workload, data, outputs[peer]] for peer in peers}
    files = [data / f"{table}.csv" for table in tables]
    commands["reins"] = [options.bin, "run", script, *files, "-o", outputs["reins"]]
    # Taking turns spreads any drift of the machine over all of them.
    runs = [{name: once(list(map(str, command))) for name, command in commands.items()} for _ in range(options.runs)]
    costs = {name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True))) for name in commands}
    ours = costs.pop("reins")
    print(f"  {workload}: Reins {ours.seconds:.2f} s, {ours.megabytes:.0f} MB")
    for peer, cost in costs.items():
        verdict = agreement(workload, outputs["reins"], outputs[peer], data)
        ratio = cost.seconds / ours.seconds
        print(f"    {peer} {cost.seconds:.2f} s, {cost.megabytes:.0f} MB: {ratio:.2f}×, {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--rows", type=int, action="append")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=WORKLOADS, action="append")
    parser.add_argument("--bin", default="target/release/reins")
    parser.add_argument("--data", type=Path, help="keep the generated files here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for index, count in enumerate(options.rows or [1_000_000, 10_000_000]):
            data = (options.data or Path(scratch)) / str(count)
            if not (data / "answers.csv").exists():
                subprocess.run([sys.executable, options.kit / "make_data.py", data, str(count)], check=True)
            print(f"{count:,} rows")
            # The size of `match` does not depend on the number of rows.
            for workload in options.only or [name for name in WORKLOADS if name != "match" or index == 0]:
                compare(workload, data, options)


if __name__ == "__main__":
    main()
