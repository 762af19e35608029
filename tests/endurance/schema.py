"""Schemathesis sends generated requests to every route, and looks for server errors."""

import json
import subprocess
from pathlib import Path

from app import App


# The model's routes connect to the address that they are given, and events never end. The other
# two would make the project refuse the requests that follow.
LEFT_OUT = ["/model", "/events", "/bin", "/recording/start"]


def schema(binary: Path, folder: Path, examples: int, seed: int) -> str:
    with App(binary, folder / "data") as app:
        state = app.upload("/projects/upload", {"t.csv": b"name,age\noak,30\nash,10\n"})
        path = f"/projects/{state['id']}"
        app.post(f"{path}/script/edits", action="add", text="Sort t by age")
        version = state["tables"][0]["id"]
        known = {"project": state["id"], "version": version, "against": version}
        settings = "".join(f'{name} = "{value}"\n' for name, value in known.items())
        (folder / "schemathesis.toml").write_text(f"[parameters]\n{settings}")
        document = json.loads(app.send("GET", "/openapi.json"))
        paths = document["paths"].items()
        document["paths"] = {path: item for path, item in paths if not any(part in path for part in LEFT_OUT)}
        (folder / "openapi.json").write_text(json.dumps(document))
        command = ["schemathesis", "run", "openapi.json", "--url", f"http://{app.address}"]
        command += ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing"]
        command += ["--max-examples", str(examples), "--seed", str(seed), "--request-timeout", "60"]
        subprocess.run(command, cwd=folder, check=True)
    return "No server error."
