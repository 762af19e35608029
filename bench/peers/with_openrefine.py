"""The actions of page.py in OpenRefine, each up to the first rows on screen."""

import http.client
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit


HEAP = "12G"
START_SECONDS = 120
EVERY_ROW: dict[str, object] = {"mode": "row-based", "facets": []}


class Client:
    """The commands that OpenRefine's own page sends, on one project."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.query = {"csrf_token": json.loads(self.send("GET", "get-csrf-token")[0])["token"]}

    def send(self, method: str, path: str, body: bytes = b"", kind: str = "text/plain") -> tuple[bytes, str]:
        """The reply's body, and where it redirects to."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request(method, f"/command/core/{path}", body, {"Content-Type": kind})
            reply = connection.getresponse()
            data = reply.read()
        finally:
            connection.close()
        # OpenRefine reports most errors with the status 200.
        if reply.status >= 400 or b'"code":"error"' in data[:100].replace(b" ", b""):
            raise RuntimeError(f"OpenRefine refused {path}: {data[:300]!r}")
        return data, reply.getheader("Location", "")

    def post(self, command: str, **fields: object) -> bytes:
        form = {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields.items()}
        path = f"{command}?{urlencode(self.query)}"
        return self.send("POST", path, urlencode(form).encode(), "application/x-www-form-urlencoded")[0]

    def show_rows(self, **view: object) -> None:
        self.post("get-rows", start=0, limit=100, **view)

    def open_csv(self, content: bytes) -> None:
        boundary = uuid.uuid4().hex
        heading = f"--{boundary}\r\nContent-Disposition: form-data; name="
        start = (
            f'{heading}"format"\r\n\r\ntext/line-based/*sv\r\n{heading}"project-file"; filename="orders.csv"\r\n\r\n'
        )
        body = b"".join([start.encode(), content, f"\r\n--{boundary}--\r\n".encode()])
        # Cells stay text, which spares OpenRefine the work of guessing types.
        options = json.dumps({"encoding": "UTF-8", "separator": ",", "guessCellValueTypes": False})
        path = f"create-project-from-upload?{urlencode({**self.query, 'options': options})}"
        _, location = self.send("POST", path, body, f"multipart/form-data; boundary={boundary}")
        self.query["project"] = parse_qs(urlsplit(location).query)["project"][0]
        self.show_rows()

    def transform(self, column: str, grel: str) -> None:
        settings = {"engine": EVERY_ROW, "onError": "keep-original", "repeat": False, "repeatCount": 0}
        self.post("text-transform", columnName=column, expression=f"grel:{grel}", **settings)
        self.show_rows()

    def sort_view(self, column: str) -> None:
        self.show_rows(sorting={"criteria": [{"column": column, "valueType": "string", "reverse": False}]})

    def count_values(self, column: str) -> None:
        facet = {"type": "list", "name": column, "columnName": column, "expression": "value", "selection": []}
        self.post("compute-facets", engine={**EVERY_ROW, "facets": [facet]})


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def connect(port: int, server: subprocess.Popen[bytes]) -> Client:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return Client(port)
        except (ConnectionError, RuntimeError):
            time.sleep(0.2)
    raise RuntimeError("OpenRefine did not start.")


@contextmanager
def serve(program: str) -> Iterator[Client]:
    """An OpenRefine of its own, on a free loopback port and an empty workspace."""
    port = find_free_port()
    with tempfile.TemporaryDirectory() as workspace:
        command = [program, "-i", "127.0.0.1", "-p", str(port), "-d", workspace, "-m", HEAP]
        command += ["-x", "refine.headless=true"]
        # The program is a script that starts Java, so both get a process group in which to be stopped.
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0) as server:
            try:
                yield connect(port, server)
            finally:
                if server.poll() is None:
                    os.killpg(server.pid, signal.SIGKILL)


def time_actions(program: str, orders: Path, runs: int) -> list[dict[str, float]]:
    """For each run, the seconds of each action. The runs share a server, so that the later ones find Java warm."""
    content = orders.read_bytes()
    with serve(program) as client:
        actions: dict[str, Callable[[], object]] = {
            "open": lambda: client.open_csv(content),
            "trim and lower-case": lambda: client.transform("email", "toLowercase(trim(value))"),
            "keep the digits": lambda: client.transform("phone", r'replace(value, /\D/, "")'),
            "sort the view": lambda: client.sort_view("contact"),
            "facet": lambda: client.count_values("category"),
            "export": lambda: client.post("export-rows", format="csv"),
        }
        results: list[dict[str, float]] = [{} for _ in range(runs)]
        for seconds in results:
            for name, action in actions.items():
                start = time.perf_counter()
                action()
                seconds[name] = time.perf_counter() - start
            client.post("delete-project")
    return results
