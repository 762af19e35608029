"""Times the requests behind everyday actions in the page, each up to the first rows on screen.

PYTHONPATH=tests/endurance python3 bench/page.py ORDERS.csv [BINARY]
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app import App, State


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{label}: {1000 * (time.perf_counter() - start):.1f} ms", flush=True)


@contextmanager
def stored(label: str, folder: Path) -> Iterator[None]:
    def size() -> int:
        # The database's log is reused, and does not grow with what is kept.
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and "-wal" not in path.name)

    before = size()
    yield
    print(f"{label}: {(size() - before) / 1e6:.1f} MB more on disk", flush=True)


def measure(app: App, orders: bytes, folder: Path) -> None:
    def version(state: State) -> str:
        return f"/projects/{state['id']}/versions/{state['tables'][0]['id']}"

    def rows(state: State, start: int = 0, view: str = "") -> int:
        return int(json.loads(app.send("GET", f"{version(state)}/rows?start={start}&count=100{view}"))["total"])

    with stored("open", folder), timed("open"):
        state = opened = app.upload("/projects/upload", {"orders.csv": orders})
        total = rows(state)
    project = f"/projects/{state['id']}"
    steps = {
        "trim and lower-case": "Set email of orders to LOWER(STRIP(email))",
        "keep the digits": r'Replace the pattern "\D" with "" in phone of orders',
    }
    for label, sentence in steps.items():
        with stored(label, folder), timed(label):
            app.post(f"{project}/script/edits", action="add", text=sentence)
            state = app.post(f"{project}/script/run")
            rows(state)
    with timed("sort the view"):
        view = "&view=" + app.post(f"{version(state)}/view", sort=[{"column": "contact", "descending": False}])["id"]
        rows(state, view=view)
    with timed("facet"):
        app.post(f"{version(state)}/details", view={}, column="category", find="")
    with timed("export"):
        app.send("GET", f"{version(state)}/download?format=csv")
    windows = []
    for part in range(20):
        start = time.perf_counter()
        rows(state, total * part // 20, view)
        windows.append(time.perf_counter() - start)
    print(f"a window of the sorted view: {1000 * statistics.median(windows):.1f} ms")
    with timed("undo"):
        rows(app.post(f"{project}/undo"))
    with timed("opening another version"):
        rows(opened)
    with stored("500 cell edits", folder):
        state = app.get(project)
        for row in range(0, total, total // 500):
            edit = {"edit": "set", "table": "orders", "row": row, "column": "contact", "value": "typed"}
            state = app.post(f"{project}/edits", head=state["head"], edits=[edit])
    with timed("a request in words"):
        app.post(f"{project}/chat", text="keep rows where amount is over 100")


if __name__ == "__main__":
    binary = Path((sys.argv[2:] or ["target/release/reins"])[0])
    with tempfile.TemporaryDirectory() as folder, App(binary, Path(folder)) as running:
        measure(running, Path(sys.argv[1]).read_bytes(), Path(folder))
