"""Steps and files that ask for too much must be refused, under a cap on memory and time."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from app import App, Refusal, State
from packed import PACKED


CAP = f"--data={2 << 30}"
ROWS = 100_000


def computed(formula: str) -> str:
    return f"Add a column new to t, computed as {formula}"


TOO_MUCH = {
    "join": "Join t with u on same, keeping only rows that match, with a row for every match",
    "pivot": "Pivot t with a row for each id, a column for each word, holding the number of rows",
    "join of 10 million rows": "Join t with u on thousand, keeping only rows that match, with a row for every match",
    "wide pivot": "Pivot t with a row for each id, a column for each thousand, holding the number of rows",
    "transpose": "Transpose t",
    "divide": "Divide t by id into the family of tables part",
    "range": "Create the table huge with every n from 1 to 1000000000000",
    "range of 150 million": "Create the table huge with every n from 1 to 150000000",
    "empty rows": "Create the table huge with 1000000000000 empty rows and the columns a and b",
    "nested formula": computed("(" * 100_000 + "1" + ")" * 100_000),
    "long formula": computed("1" + " + 1" * 100_000),
    "long sentence": computed('"' + "x" * 5_000_000 + '"'),
    "pattern": computed('REGEXMATCH(word, "((a{1000}){1000}){1000}")'),
    "repeated text": computed("REPT(word, 1000000000)"),
    "repeated text in every row": computed("REPT(word, 30000)"),
}


def run(app: App, path: str, sentence: str) -> State:
    app.delete(f"{path}/script")
    app.post(f"{path}/script/edits", action="add", text=sentence)
    return app.post(f"{path}/script/run")


def refusal(attempt: Callable[[], object]) -> str:
    try:
        attempt()
    except Refusal as refused:
        assert refused.status == 422, refused
        return refused.message
    raise AssertionError("It ran.")


def too_much(app: App, path: str) -> dict[str, Callable[[], object]]:
    def whole(steps: int) -> State:
        source = {"steps": [{"op": "trim", "tables": ["t"], "columns": ["word"]}] * steps}
        app.send("PUT", f"{path}/script", json.dumps({"source": source}).encode())
        return app.post(f"{path}/script/run")

    def upload(name: str) -> State:
        return app.upload(f"{path}/files", {name: PACKED[name]()})

    steps = {name: partial(run, app, path, sentence) for name, sentence in TOO_MUCH.items()}
    return {
        **steps,
        **{name: partial(upload, name) for name in PACKED},
        "long script": partial(whole, 100_000),
        "long request": lambda: app.post(f"{path}/chat", text="sort " * 100_000),
        "large file": lambda: app.upload(f"{path}/files", {"large.csv": b"a,b\n" * 120_000_000}),
    }


def together(app: App) -> str:
    """Each fits alone, and all do not. The server must live."""

    def attempt(_: int) -> bool:
        path = f"/projects/{app.post('/projects')['id']}"
        try:
            run(app, path, "Create the table huge with every n from 1 to 20000000")
        except Refusal as refused:
            assert "of memory" in refused.message, refused
            return False
        return True

    with ThreadPoolExecutor() as pool:
        return f"{sum(pool.map(attempt, range(5)))} of 5 large ranges ran at once, and the rest were refused."


def limits(binary: Path, folder: Path, seconds: int, _seed: int) -> str:
    rows = "".join(f"{row},w{row},x,{row % 1000}\n" for row in range(ROWS))
    table = f"id,word,same,thousand\n{rows}".encode()
    with App(binary, folder, CAP) as app:
        path = f"/projects/{app.upload('/projects/upload', {'t.csv': table, 'u.csv': table})['id']}"
        attempts = too_much(app, path)
        for name, attempt in attempts.items():
            start = time.monotonic()
            message = refusal(attempt)
            taken = time.monotonic() - start
            assert taken < seconds, f"{name} took {taken:.0f} s"
            print(f"{name}, {taken:.1f} s: {message[:200]}", flush=True)
    with App(binary, folder, CAP) as app:
        return f"All {len(attempts)} were refused. {together(app)}"
