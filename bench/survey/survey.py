"""Times every step, format and request at two sizes, and lists the slowest first.

PYTHONPATH=tests/endurance python3 bench/survey/survey.py [--rows N] [--only WORDS]... [--bin PATH] [--data DIR]
"""

import argparse
import tempfile
from pathlib import Path

import commands
import server
import tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the larger size; the other is a tenth of it")
    parser.add_argument("--only", action="append", default=[], help="part of a job's name")
    parser.add_argument("--bin", type=Path, default=Path("target/release/reins"))
    parser.add_argument("--data", type=Path, help="keep the generated files here, and use them again")
    options = parser.parse_args()
    costs: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for count in (options.rows // 10, options.rows):
            folder = (options.data or Path(scratch)) / f"survey-{count}"
            if not (folder / "long.csv").exists():
                tables.make(folder, count)
            for interface in (commands, server):
                for name, seconds, megabytes in interface.measure(options.bin.resolve(), folder, options.only):
                    costs.setdefault(name, []).append((seconds, megabytes))
    print(f"{'':32}{'a tenth':>9}{'whole':>9}{'growth':>8}{'memory':>10}")
    for name, ((small, _), (large, megabytes)) in sorted(costs.items(), key=lambda cost: -cost[1][1][0]):
        print(f"{name:32}{small:7.2f} s{large:7.2f} s{large / small:7.1f}×{megabytes:7.0f} MB")


if __name__ == "__main__":
    main()
