"""Types in the grid while three big scripts run, and times each edit and each window of rows.

PYTHONPATH=tests/endurance python3 bench/crowded.py ORDERS.csv [BINARY]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from app import App, Refusal, State


JOBS = [
    ["Set email of orders to LOWER(STRIP(email))", "Sort orders by email"],
    [r'Replace the pattern "\D" with "" in phone of orders', "Sort orders by phone"],
    ["Set contact of orders to UPPER(contact)", "Sort orders by contact"],
]
SECONDS_BETWEEN_CELLS = 0.05


def type_cells(app: App, state: State, go_on: Callable[[int], bool]) -> str:
    path, edits, windows = f"/projects/{state['id']}", list[float](), list[float]()
    state = app.get(path)
    while go_on(len(edits)):
        row, value = len(edits), f"typed {time.time()}"
        edit = {"edit": "set", "table": "orders", "row": row, "column": "contact", "value": value}
        start = time.perf_counter()
        state = app.post(f"{path}/edits", head=state["head"], edits=[edit])
        stored = time.perf_counter()
        window = app.send("GET", f"{path}/versions/{state['tables'][0]['id']}/rows?start={row}&count=100")
        assert value.encode() in window, "A typed cell was lost."
        edits.append(stored - start)
        windows.append(time.perf_counter() - stored)
        time.sleep(SECONDS_BETWEEN_CELLS)
    return f"{len(edits)} edits, {spread(edits)}; windows, {spread(windows)}"


def spread(seconds: list[float]) -> str:
    return f"median {1000 * statistics.median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"


def start(app: App, path: str, sentences: list[str]) -> None:
    for sentence in sentences:
        app.post(f"{path}/script/edits", action="add", text=sentence)


def cancel(app: App, path: str, pool: ThreadPoolExecutor) -> str:
    start(app, path, [sentence for job in JOBS for sentence in job])
    run = pool.submit(app.post, f"{path}/script/run")
    while not (app.get(path)["busy"] or "").startswith("Step"):
        time.sleep(0.01)
    asked = time.perf_counter()
    app.post(f"{path}/chat/cancel")
    assert isinstance(run.exception(), Refusal), "The run was not cancelled."
    return f"{1000 * (time.perf_counter() - asked):.0f} ms"


def measure(app: App, orders: bytes) -> None:
    own, *others = [app.upload("/projects/upload", {"orders.csv": orders}) for _ in range(len(JOBS) + 1)]
    paths = [f"/projects/{state['id']}" for state in others]
    print("alone:", type_cells(app, own, lambda count: count < 40), flush=True)
    for path, job in zip(paths, JOBS, strict=True):
        start(app, path, job)
    with ThreadPoolExecutor() as pool:
        begun = time.perf_counter()
        runs = [pool.submit(app.post, f"{path}/script/run") for path in paths]
        print("during three runs:", type_cells(app, own, lambda _: not all(run.done() for run in runs)))
        for run in runs:
            run.result()
        print(f"the runs: {time.perf_counter() - begun:.1f} s, with {app.memory()} MB in use afterwards")
        print("a cancelled run stops after", cancel(app, paths[0], pool))


if __name__ == "__main__":
    binary = Path((sys.argv[2:] or ["target/release/reins"])[0])
    with tempfile.TemporaryDirectory() as folder, App(binary, Path(folder)) as running:
        measure(running, Path(sys.argv[1]).read_bytes())
