"""Runs the folders of exported code that crates/export/tests prepares: run_exports.py TARGET FOLDER [NAME].

They share one process, so that Spark starts once.
"""

import contextlib
import csv
import io
import json
import math
import os
import re
import runpy
import sys
import unicodedata
from pathlib import Path


NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?")


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return [row or [""] for row in csv.reader(file)]


def same(got, expected):
    """Computed decimals are floats in the targets, so 49.8 stands for 49.80."""
    numbers = NUMBER.fullmatch(got) and NUMBER.fullmatch(expected)
    is_equal = unicodedata.normalize("NFC", got) == unicodedata.normalize("NFC", expected)
    return is_equal or bool(numbers and math.isclose(float(got), float(expected), rel_tol=1e-12))


def run_sql(folder):
    import duckdb

    with duckdb.connect() as connection:
        result = connection.execute((folder / "program.sql").read_text(encoding="utf-8"))
        table = [
            [column[0] for column in result.description],
            *([cell or "" for cell in row] for row in result.fetchall()),
        ]
        statuses = connection.execute("SELECT status FROM checks").fetchall() if "check" in folder.name else []
    return table, ("fail",) in statuses


def run_python(folder):
    program, output = folder / "program.py", folder / "result.csv"
    if (notebook := folder / "program.ipynb").exists():
        cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
        program.write_text("\n".join(cell["source"] for cell in cells), encoding="utf-8")
    output.unlink(missing_ok=True)
    sys.argv = [program.name, *map(str, folder.glob("*.csv")), "-o", str(output)]
    status = None
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            runpy.run_path(str(program), run_name="__main__")
    except SystemExit as stop:
        status = stop.code
    if status not in (None, 0, 4):
        raise RuntimeError(status)
    return rows(output), status == 4


def fault(folder, run):
    os.chdir(folder)
    must_stop = not (folder / "expected.txt").exists()
    try:
        got, failed = run(folder)
    except Exception as error:
        is_ours = not isinstance(error, NameError | SyntaxError | TypeError | KeyError | AttributeError)
        return (
            None
            if must_stop and is_ours and "Binder" not in repr(error)
            else f"{type(error).__name__}: {str(error)[:400]}"
        )
    if must_stop:
        return f"should have stopped, but gave {got}"
    expected = rows(folder / "expected.txt")
    if list(map(len, got)) != list(map(len, expected)):
        return f"gave {got}, not {expected}"
    wrong = [
        (a, b)
        for own, other in zip(got, expected, strict=True)
        for a, b in zip(own, other, strict=True)
        if not same(a, b)
    ]
    if wrong or failed != ("failed check" in folder.name):
        return f"(given, expected): {wrong}; a check failed: {failed}"
    return None


def start_spark():
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = SparkSession.builder.master("local[1]")
    settings = {
        "driver.host": "127.0.0.1",
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
        "sql.shuffle.partitions": "2",
    }
    # On a few rows, compiling each query takes far longer than interpreting it.
    settings |= {
        "sql.codegen.wholeStage": "false",
        "sql.codegen.factoryMode": "NO_CODEGEN",
        "sql.adaptive.enabled": "false",
    }
    settings |= {"driver.extraJavaOptions": "-XX:TieredStopAtLevel=1", "python.sql.dataFrameDebugging.enabled": "false"}
    for name, value in settings.items():
        builder.config(f"spark.{name}", value)
    builder.getOrCreate().sparkContext.setLogLevel("OFF")


def main():
    target, root, only = sys.argv[1], Path(sys.argv[2]), (sys.argv[3:] or [""])[0]
    if target == "Pyspark":
        start_spark()
    folders = [folder for folder in sorted(root.iterdir()) if re.search(only, folder.name)]
    faults = 0
    for folder in folders:
        if message := fault(folder, run_sql if target == "Duckdb" else run_python):
            print(f"{folder.name}: {message}", flush=True)
            faults += 1
    print(f"{target}: {len(folders) - faults} of {len(folders)} programs give what Reins gives")
    return faults > 0 or not folders


sys.exit(main())
