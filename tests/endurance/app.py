"""The real binary on a free loopback port, and a client for its API."""

import http.client
import json
import os
import subprocess
import uuid
from pathlib import Path
from typing import TypedDict, cast


class Version(TypedDict):
    id: str
    table: str


class State(TypedDict):
    """The part of a project's state that the trials look at."""

    id: str
    head: int
    busy: str | None
    tables: list[Version]


class Refusal(Exception):
    """An error reply, as opposed to no reply at all."""

    def __init__(self, status: int, body: dict[str, str]) -> None:
        super().__init__(f"{status} {body}")
        self.status = status
        self.code = body["code"]
        self.message = body["message"]


class App:
    def __init__(self, binary: Path, folder: Path, cap: str | None = None) -> None:
        """`cap` is an option of `prlimit`."""
        command = ["prlimit", cap] if cap else []
        command += [str(binary), "serve", "--port", "0", "--data-dir", str(folder)]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("REINS_")}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        assert self.process.stdout
        line = self.process.stdout.readline()
        if "http://" not in line:
            raise RuntimeError("reins serve did not start")
        self.address, self.token = line.split("http://")[1].strip().split("/?token=")

    def __enter__(self) -> "App":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, method: str, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        connection = http.client.HTTPConnection(self.address, timeout=600)
        try:
            connection.request(
                method, f"/api{path}", body, {"Content-Type": kind, "Authorization": f"Bearer {self.token}"}
            )
            reply = connection.getresponse()
            data = reply.read()
        finally:
            connection.close()
        if reply.status >= 400:
            raise Refusal(reply.status, json.loads(data))
        return data

    def get(self, path: str) -> State:
        return cast(State, json.loads(self.send("GET", path)))

    def post(self, path: str, **body: object) -> State:
        return cast(State, json.loads(self.send("POST", path, json.dumps(body).encode())))

    def delete(self, path: str) -> State:
        return cast(State, json.loads(self.send("DELETE", path)))

    def upload(self, path: str, files: dict[str, bytes]) -> State:
        boundary = uuid.uuid4().hex
        heading = '--{}\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
        parts = [heading.format(boundary, name).encode() + data + b"\r\n" for name, data in files.items()]
        body = b"".join([*parts, f"--{boundary}--\r\n".encode()])
        return cast(State, json.loads(self.send("POST", path, body, f"multipart/form-data; boundary={boundary}")))

    def memory(self) -> int:
        """Megabytes in use, leaving out mapped files, which the system takes back when it needs to."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) // 1024
