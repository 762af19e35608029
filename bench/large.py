"""Filters, computes, looks up and summarises a very large CSV file, with little memory. Linux only.

The file is the generator's orders many times over, so each figure must be that many times that of one copy.
"""

import argparse
import math
import resource
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from run import BENCH, read_rows, time_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gigabytes", type=float, default=10)
    parser.add_argument("--memory", type=int, default=1_000, help="the cap, in MB")
    parser.add_argument("--bin", default=str(BENCH.parent / "target" / "release" / "reins"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch)
        subprocess.run([sys.executable, BENCH / "generate.py", data, "250000"], check=True)
        header, body = (data / "orders.csv").read_bytes().split(b"\n", 1)
        copies = math.ceil(options.gigabytes * 1e9 / len(body))
        with (data / "large.csv").open("wb") as file:
            file.write(header + b"\n")
            file.writelines([body] * copies)
        resource.setrlimit(resource.RLIMIT_DATA, (options.memory * 10**6,) * 2)
        results = []
        for name in ["orders", "large"]:
            files = [f"orders={data / name}.csv", str(data / "customers.csv"), "-o", str(data / "out.csv")]
            cost = time_process([options.bin, "run", BENCH / "workloads" / "large.toml", *files])
            results.append({row[0]: [*map(Decimal, row[1:])] for row in [*read_rows(data / "out.csv")][1:]})
        one, many = results
        if many != {region: [copies * figure for figure in figures] for region, figures in one.items()}:
            sys.exit("The figures of the large file are wrong.")
        print(f"{copies * len(body) / 1e9:.1f} GB: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB, every figure right")


if __name__ == "__main__":
    main()
