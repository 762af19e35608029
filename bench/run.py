"""Times Reins beside its peers on made-up tables, and confirms that the outputs agree.

This Python needs bench/requirements.txt. `page` also needs OpenRefine, and is left out without it.
"""

import argparse
import csv
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from peers import with_openrefine


BENCH = Path(__file__).resolve().parent
# Each workload's input tables, and its peers.
WORKLOADS = {
    "clean": (["orders"], ["pandas", "polars", "duckdb"]),
    "report": (["orders", "customers"], ["pandas", "polars", "duckdb"]),
    "match": (["signups", "roster"], ["rapidfuzz"]),
}
# `match` has a fixed size, and OpenRefine's heap is sized for a million rows.
FIRST_SIZE_ONLY = ["match", "page"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def time_process(command: list[str | Path]) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"This failed: {' '.join(map(str, command))}\n{errors.read()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def read_rows(path: Path) -> Iterator[list[str]]:
    with path.open(newline="", encoding="utf-8") as file:
        yield from csv.reader(file)


def is_same_cell(own: str, other: str) -> bool:
    try:
        return own == other or math.isclose(float(own), float(other), rel_tol=1e-9)
    except ValueError:
        return False


def check_agreement(workload: str, ours: Path, theirs: Path, data: Path) -> str:
    if workload == "match":
        meant = [row[1] for row in read_rows(data / "answers.csv")]
        right = [
            sum(row[1] == name for row, name in zip(read_rows(out), meant, strict=True)) - 1 for out in (ours, theirs)
        ]
        return f"{right[0]} right against {right[1]}"
    for own, other in zip_longest(read_rows(ours), read_rows(theirs), fillvalue=[""]):
        if own != other and (len(own) != len(other) or not all(map(is_same_cell, own, other))):
            sys.exit(f"{workload}: Reins wrote {own} where the peer wrote {other}")
    return "same output"


def compare_files(workload: str, data: Path, options: argparse.Namespace) -> None:
    tables, peers = WORKLOADS[workload]
    peers = [peer for peer in peers if peer not in options.without]
    script = BENCH / "workloads" / f"{workload}.toml"
    outputs = {name: data / f"out-{name}.csv" for name in ["reins", *peers]}
    files = [data / f"{table}.csv" for table in tables]
    programs = {peer: BENCH / "peers" / f"with_{peer}.py" for peer in peers}
    commands = {"reins": [options.bin, "run", script, *files, "-o", outputs["reins"]]}
    commands |= {peer: [sys.executable, programs[peer], workload, outputs[peer], *files] for peer in peers}
    # Taking turns spreads any drift of the machine over all of them.
    runs = [{name: time_process(command) for name, command in commands.items()} for _ in range(options.runs)]
    costs = {name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True))) for name in commands}
    ours = costs.pop("reins")
    print(f"  {workload}: Reins {ours.seconds:.2f} s, {ours.megabytes:.0f} MB")
    for peer, cost in costs.items():
        verdict = check_agreement(workload, outputs["reins"], outputs[peer], data)
        ratio = cost.seconds / ours.seconds
        print(f"    {peer} {cost.seconds:.2f} s, {cost.megabytes:.0f} MB: {ratio:.2f}×, {verdict}")


def time_page(orders: Path, binary: str) -> dict[str, float]:
    """The seconds of each action that page.py prints."""
    environment = {**os.environ, "PYTHONPATH": str(BENCH.parent / "tests" / "endurance")}
    printed = subprocess.check_output([sys.executable, BENCH / "page.py", orders, binary], env=environment, text=True)
    return {action: float(ms) / 1000 for action, ms in re.findall(r"^(.+): ([\d.]+) ms$", printed, re.MULTILINE)}


def compare_page(orders: Path, options: argparse.Namespace) -> None:
    if not shutil.which(options.openrefine):
        print(f"  page: left out, because there is no program {options.openrefine}")
        return
    own_runs = [time_page(orders, options.bin) for _ in range(options.runs)]
    peer_runs = with_openrefine.time_actions(options.openrefine, orders, options.runs)
    print("  page: the median of Reins, and the best of OpenRefine")
    for action in peer_runs[0]:
        ours, theirs = statistics.median(run[action] for run in own_runs), min(run[action] for run in peer_runs)
        print(f"    {action}: Reins {1000 * ours:.0f} ms, OpenRefine {1000 * theirs:.0f} ms: {theirs / ours:.1f}×")


def main() -> None:
    names = [*WORKLOADS, "page"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, action="append", help="repeatable; 1 and 10 million by default")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=names, action="append")
    parser.add_argument("--without", action="append", default=[], metavar="PEER", help="leave out a slow peer")
    parser.add_argument("--bin", default=str(BENCH.parent / "target" / "release" / "reins"))
    parser.add_argument("--openrefine", default="openrefine", help="the program that starts OpenRefine")
    parser.add_argument("--data", type=Path, help="keep the generated files here, and use them again")
    options = parser.parse_args()
    if not shutil.which(options.bin):
        sys.exit(f"There is no program {options.bin}. Run `cargo build --release`, or name one with --bin.")
    with tempfile.TemporaryDirectory() as scratch:
        for index, count in enumerate(options.rows or [1_000_000, 10_000_000]):
            data = (options.data or Path(scratch)) / str(count)
            if not (data / "answers.csv").exists():
                # In a process of its own, because Linux starts a child's peak memory at that of its parent.
                subprocess.run([sys.executable, BENCH / "generate.py", data, str(count)], check=True)
            print(f"{count:,} rows")
            for workload in options.only or [name for name in names if index == 0 or name not in FIRST_SIZE_ONLY]:
                if workload == "page":
                    compare_page(data / "orders.csv", options)
                else:
                    compare_files(workload, data, options)


if __name__ == "__main__":
    main()
