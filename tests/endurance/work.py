"""Random work on one project, with the result that each piece should have."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from app import App, State


Rows = list[list[str]]
Tables = dict[str, Rows]
HEADER = ["key", "word", "amount"]
MOST_TABLES = 4


@dataclass
class Piece:
    do: Callable[[], State]
    after: Tables


def csv(rows: Rows) -> bytes:
    return "".join(",".join(row) + "\n" for row in [HEADER, *rows]).encode()


class Work:
    def __init__(self, app: App, seed: int, most_rows: int) -> None:
        self.app = app
        self.random = random.Random(seed)
        self.most_rows = most_rows
        self.state = app.post("/projects", name=f"Work {seed}")
        self.path = f"/projects/{self.state['id']}"
        self.tables: Tables = {}
        self.acknowledged: dict[str, int] = {}

    def next(self) -> Piece:
        if not self.tables or self.random.random() < 0.2:
            return self.remove() if len(self.tables) == MOST_TABLES else self.upload()
        name = self.random.choice(sorted(self.tables))
        return self.random.choice([self.edit, self.edit, self.run])(name)

    def upload(self) -> Piece:
        name = f"t{self.random.getrandbits(40)}"
        count = self.random.randint(10, self.most_rows)
        rows = [
            [f"k{row}", f"a longer word {self.random.getrandbits(20)}", str(row * 7919 % 1000)] for row in range(count)
        ]
        files = {f"{name}.csv": csv(rows)}
        return Piece(lambda: self.app.upload(f"{self.path}/files", files), {**self.tables, name: rows})

    def remove(self) -> Piece:
        name = self.random.choice(sorted(self.tables))
        rest = {other: rows for other, rows in self.tables.items() if other != name}
        return Piece(lambda: self.app.delete(f"{self.path}/tables/{name}"), rest)

    def edit(self, name: str) -> Piece:
        rows = list(self.tables[name])
        row, to, word = self.random.randrange(len(rows)), self.random.randrange(len(rows)), f"w{self.random.random()}"
        key, _, amount = rows.pop(row)
        rows.insert(to, [key, word, amount])
        edits = [
            {"edit": "set", "table": name, "row": row, "column": "word", "value": word},
            {"edit": "move_row", "table": name, "row": row, "to": to},
        ]
        return Piece(
            lambda: self.app.post(f"{self.path}/edits", head=self.state["head"], edits=edits),
            {**self.tables, name: rows},
        )

    def run(self, name: str) -> Piece:
        def do() -> State:
            self.app.delete(f"{self.path}/script")
            for text in [f"Set amount of {name} to 1000 - amount", f"Sort {name} by amount"]:
                self.app.post(f"{self.path}/script/edits", action="add", text=text)
            self.app.post(f"{self.path}/script/preview")
            return self.app.post(f"{self.path}/script/run")

        rows = [[key, word, str(1000 - int(amount))] for key, word, amount in self.tables[name]]
        return Piece(do, {**self.tables, name: sorted(rows, key=lambda row: int(row[2]))})

    def accept(self, state: State, tables: Tables) -> None:
        self.state, self.tables = state, tables
        for version in state["tables"]:
            if version["id"] not in self.acknowledged:
                self.acknowledged[version["id"]] = hash(csv(tables[version["table"]]))

    def read(self, version: str) -> bytes:
        return self.app.send("GET", f"{self.path}/versions/{version}/download")

    def verify(self, *unanswered: Piece) -> bool:
        """The project is as it was last acknowledged, or as a whole unanswered piece left it."""
        state = self.app.get(self.path)
        found = {version["table"]: self.read(version["id"]) for version in state["tables"]}
        landed = state["head"] != self.state["head"]
        expected = unanswered[0].after if landed else self.tables
        assert found == {name: csv(rows) for name, rows in expected.items()}, "The tables are not as expected."
        assert state["busy"] is None
        self.accept(state, expected)
        return landed

    def verify_past(self) -> None:
        for version, digest in self.acknowledged.items():
            assert hash(self.read(version)) == digest, f"Version {version} has changed."
