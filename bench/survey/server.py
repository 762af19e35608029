"""What the page asks of the server, on each shape of table."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from app import App


CLUSTERINGS = ["fingerprint", "ngram", "sound", "typos", "similar"]
COLUMNS = {"ledger": ["person", "ref", "fee", "day"], "wide": ["m9"], "long": ["body"]}


def requests(table: str, version: str) -> Iterator[tuple[str, str, dict[str, object] | None]]:
    """Each request's name, its path in the project and its body, in the order that a person might make them."""
    first = COLUMNS[table][0]
    yield "rows", f"{version}/rows?start=0&count=100&column_count=40", None
    yield "profiles", f"{version}/profiles?first=0&count=20", None
    yield "suggestions", f"{version}/suggestions", None
    yield "search", f"{version}/view", {"search": {"text": "zo 12", "pattern": False, "match_case": False}}
    for column in COLUMNS[table]:
        yield f"details {column}", f"{version}/details", {"view": {}, "column": column, "find": ""}
        yield f"sort {column}", f"{version}/view", {"sort": [{"column": column, "descending": True}]}
    if table == "ledger":
        yield "facet", f"{version}/view", {"facets": [{"column": "fee", "from": "10", "to": "500"}]}
        yield "chart", f"{version}/chart", {"kind": "bar", "x": "town", "y": "fee", "view": {}, "mean": False}
        for method in CLUSTERINGS:
            yield f"cluster {method}", f"{version}/clusters", {"column": "person", "method": method}
    yield "request", "/chat", {"text": f"sort by {first} and remove duplicate rows"}
    yield "preview", "/script/preview", {}
    yield "run", "/script/run", {}
    yield "checks", "/checks", None
    yield "undo", "/undo", {}
    yield "archive", "/archive", None


def measure(binary: Path, folder: Path, only: list[str]) -> Iterator[tuple[str, float, float]]:
    """Each request's name, its seconds, and the server's megabytes after it."""
    for table in COLUMNS:
        if only and not any(part in f"api {table}" for part in only):
            continue
        with tempfile.TemporaryDirectory() as data, App(binary, Path(data)) as app:
            file = (folder / f"{table}.csv").read_bytes()
            start = time.perf_counter()
            state = app.upload("/projects/upload", {f"{table}.csv": file})
            yield f"api {table} open", time.perf_counter() - start, app.memory()
            for name, path, body in requests(table, f"/versions/{state['tables'][0]['id']}"):
                start = time.perf_counter()
                sent = None if body is None else json.dumps(body).encode()
                app.send("POST" if sent else "GET", f"/projects/{state['id']}{path}", sent)
                yield f"api {table} {name}", time.perf_counter() - start, app.memory()
