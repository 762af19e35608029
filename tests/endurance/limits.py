"""Steps that ask for too much must be refused, under a cap on memory and time."""

import resource
import time
from pathlib import Path

from app import App, Refusal


CAP_BYTES = 4 << 30
ROWS = 100_000


def computed(formula: str) -> str:
    return f"Add a column new to t, computed as {formula}"


TOO_MUCH = {
    "join": "Join t with u on same, keeping only rows that match, with a row for every match",
    "pivot": "Pivot t with a row for each id, a column for each word, holding the number of rows",
    "transpose": "Transpose t",
    "divide": "Divide t by id into the family of tables part",
    "range": "Create the table huge with every n from 1 to 1000000000000",
    "empty rows": "Create the table huge with 1000000000000 empty rows and the columns a and b",
    "nested formula": computed("(" * 100_000 + "1" + ")" * 100_000),
    "long formula": computed("1" + " + 1" * 100_000),
    "long sentence": computed('"' + "x" * 5_000_000 + '"'),
    "pattern": computed('REGEXMATCH(word, "((a{1000}){1000}){1000}")'),
    "repeated text": computed("REPT(word, 1000000000)"),
    "repeated text in every row": computed("REPT(word, 30000)"),
}


def refusal(app: App, path: str, sentence: str) -> str:
    app.delete(f"{path}/script")
    try:
        app.post(f"{path}/script/edits", action="add", text=sentence)
        app.post(f"{path}/script/run")
    except Refusal as refused:
        assert refused.status == 422, refused
        return refused.message
    raise AssertionError(f"It ran: {sentence[:80]}")


def limits(binary: Path, folder: Path, seconds: int, _seed: int) -> str:
    table = ("id,word,same\n" + "".join(f"{row},w{row},x\n" for row in range(ROWS))).encode()
    with App(binary, folder) as app:
        resource.prlimit(app.process.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        path = f"/projects/{app.upload('/projects/upload', {'t.csv': table, 'u.csv': table})['id']}"
        for name, sentence in TOO_MUCH.items():
            start = time.monotonic()
            message = refusal(app, path, sentence)
            taken = time.monotonic() - start
            assert taken < seconds, f"{name} took {taken:.0f} s"
            print(f"{name}, {taken:.1f} s: {message[:160]}")
    return f"All {len(TOO_MUCH)} were refused."
