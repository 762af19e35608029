"""Every step, format and kind of request, through the command line."""

import json
import os
import subprocess
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path


FORMATS = ["csv", "tsv", "parquet", "json", "jsonl", "xlsx"]
EXPECTED = "fee is between 0 and 9000; ref is unique; town has no blanks; id is sorted; ref looks like R-0123456789ab"


def inline(value: object) -> str:
    """The value in TOML."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value)


def scripts() -> Iterator[tuple[str, list[dict[str, object]]]]:
    for name, step in tomllib.loads(Path(__file__).with_name("steps.toml").read_text()).items():
        yield name, [{"op": name.split()[0], "tables": ["ledger"], **step}]
    ten: list[dict[str, object]] = [
        {"op": "trim", "columns": ["note"]},
        {"op": "change_case", "columns": ["town"], "case": "upper"},
        {"op": "set", "columns": ["fee"], "formula": "cell + 1"},
        {"op": "filter", "condition": "MOD(id, 1000) > 0"},
        {"op": "sort", "by": [{"column": "day"}]},
        {"op": "fill", "columns": ["town"], "with": "previous"},
        {"op": "replace", "find": "a", "with": "e", "columns": ["tags"]},
        {"op": "dedupe", "columns": ["id"]},
        {"op": "sort", "by": [{"column": "id"}]},
        {"op": "move_columns", "columns": ["fee"], "place": "first"},
    ]
    yield "a hundred steps", [{"tables": ["ledger"], **step} for step in ten * 10]


def jobs(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each job's name, and its arguments in `folder`."""
    for name, steps in scripts():
        (folder / "script.toml").write_text(f"format = 1\nsteps = {inline(steps)}\n")
        files = [f"{table}.csv" for table in ["ledger", "members", "wide", "long"] if f'"{table}"' in inline(steps)]
        yield name, ["run", "script.toml", *(files or ["members.csv"]), "-o", "out/" if "divide" in name else "out.csv"]
    for table in ["ledger", "wide", "long"]:
        for kind in FORMATS:
            yield f"write {kind} {table}", ["convert", f"{table}.csv", "-o", f"copy.{kind}"]
            yield f"read {kind} {table}", ["convert", f"copy.{kind}", "-o", "out.csv"]
    yield "ask", ["ask", "keep rows where fee is over 100 and sort by day", "ledger.csv", "--yes", "-o", "out.csv"]
    yield "ask wide", ["ask", "drop m7 and sort by m9", "wide.csv", "--yes", "-o", "out.csv"]
    yield "check", ["check", "ledger.csv", "--expect", EXPECTED]
    yield "match", ["match", "ledger.csv", "members.csv", "--on", "person=person", "-o", "out.csv"]
    with (folder / "ledger.csv").open(encoding="utf-8") as ledger:
        refs = [next(ledger).split(",")[1] for _ in range(4)][1:]
    edits: list[dict[str, object]] = [{"edit": "insert_column", "table": "ledger", "at": 1, "name": "new"}]
    edits += [
        {"edit": "set", "table": "ledger", "row": row, "column": "new", "value": ref[2:8].upper()}
        for row, ref in enumerate(refs)
    ]
    (folder / "edits.json").write_text(json.dumps(edits))
    yield "learn edits", ["learn", "ledger.csv", "--edits", "edits.json", "--yes", "-o", "out.csv"]
    yield "learn result", ["learn", "ledger.csv", "--result", "out.csv", "--yes", "-o", "copy.csv"]


def measure(binary: Path, folder: Path, only: list[str]) -> Iterator[tuple[str, float, float]]:
    """Each job's name, seconds and megabytes."""
    for name, arguments in jobs(folder):
        if only and not any(part in name for part in only):
            continue
        start = time.perf_counter()
        with (folder / "log.txt").open("w") as log:
            process = subprocess.Popen([binary, *arguments], cwd=folder, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        # A check that fails has still been timed.
        if os.waitstatus_to_exitcode(status) not in (0, 4):
            print(f"{name} failed: {(folder / 'log.txt').read_text()[-300:]}")
        yield name, time.perf_counter() - start, usage.ru_maxrss / 2**10
