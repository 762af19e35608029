"""Runs a script, and keeps each table that one of its lines makes or changes: FOLDER CODE [ARGUMENT...]."""

import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType

import pandas as pd


# A loop may change its table for ever, so only the first and the last few turns of a line are kept.
KEPT_TURNS = 3

folder, code = Path(sys.argv[1]), str(Path(sys.argv[2]).resolve())
tables: list[dict[str, object]] = []
seen: dict[str, object] = {}
last_lines: dict[FrameType, int] = {}


def fingerprint(table: pd.DataFrame) -> object:
    rows = pd.util.hash_pandas_object(table.astype(str), index=False) if len(table.columns) else pd.Series()
    return list(map(str, table.columns)), hash(rows.to_numpy().tobytes())


def keep(table: pd.DataFrame, variable: str, line: int, saved: bool = False) -> None:
    turns = [it for it in tables if it["line"] == line and it["variable"] == variable and it["file"]]
    if len(turns) >= 2 * KEPT_TURNS:
        (folder / str(turns[KEPT_TURNS]["file"])).unlink()
        turns[KEPT_TURNS]["file"] = None
    file = f"{len(tables)}.csv"
    write_csv(table, folder / file, index=any(table.index.names))
    tables.append({"line": line, "variable": variable, "file": file, "saved": saved})


def trace(frame: FrameType, event: str, _: object) -> Callable[[FrameType, str, object], object] | None:
    if frame.f_code.co_filename != code:
        return None
    if frame in last_lines and event in ("line", "return"):
        for variable, table in list(frame.f_locals.items()):
            if isinstance(table, pd.DataFrame) and (now := fingerprint(table)) != seen.get(variable):
                seen[variable] = now
                keep(table, variable, last_lines[frame])
    if event == "line":
        last_lines[frame] = frame.f_lineno
    elif event == "return":
        last_lines.pop(frame, None)
    return trace


def watched(write: Callable[..., object]) -> Callable[..., object]:
    def watching(table: pd.DataFrame, *arguments: object, **options: object) -> object:
        if last_lines and (arguments or options.keys() & {"path_or_buf", "excel_writer"}):
            keep(table, "", list(last_lines.values())[-1], saved=True)
        return write(table, *arguments, **options)

    return watching


write_csv = pd.DataFrame.to_csv
for name in ("to_csv", "to_excel"):
    setattr(pd.DataFrame, name, watched(getattr(pd.DataFrame, name)))
sys.argv = sys.argv[2:]
sys.path[0] = str(Path(code).parent)
sys.settrace(trace)  # type: ignore[arg-type]
try:
    runpy.run_path(code, run_name="__main__")
finally:
    sys.settrace(None)
    (folder / "tables.json").write_text(json.dumps([it for it in tables if it["file"]]), encoding="utf-8")
