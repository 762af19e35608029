"""Kills the server, fills its disk, crowds it or asks too much of it, and checks that it holds."""

import argparse
import http.client
import random
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from app import App, Refusal
from limits import limits
from schema import schema
from work import Work


PIECES_IN_A_PROJECT = 40


def kills(binary: Path, folder: Path, rounds: int, seed: int) -> str:
    chance, done, landed = random.Random(seed), 0, 0
    with App(binary, folder) as app:
        work = Work(app, seed, most_rows=3000)
    for _ in range(rounds):
        with App(binary, folder) as work.app:
            threading.Timer(chance.uniform(0, 0.5), work.app.process.kill).start()
            try:
                while True:
                    piece = work.next()
                    work.accept(piece.do(), piece.after)
                    done += 1
            except (OSError, http.client.HTTPException):
                pass
        with App(binary, folder) as work.app:
            landed += work.verify(piece)
            assert not list(folder.rglob(".tmp*")), "A half-written file is left."
    with App(binary, folder) as work.app:
        work.verify_past()
    return f"{rounds} kills, {done} acknowledged changes all kept; {landed} unanswered ones landed whole"


def full_disk(binary: Path, folder: Path, rounds: int, seed: int) -> str:
    """`folder` must be on a small file system of its own, which this fills."""
    assert shutil.disk_usage(folder).total < 1 << 30, "Give --folder on a file system of under 1 GB."
    chance, done, filler = random.Random(seed), 0, folder / "filler"
    for round_ in range(rounds):
        with App(binary, folder / "data") as app:
            work = Work(app, seed + round_, most_rows=3000)
            room = int(chance.uniform(0, 1) ** 2 * 1_500_000)
            filler.write_bytes(bytes(shutil.disk_usage(folder).free - room))
            try:
                while True:
                    piece = work.next()
                    work.accept(piece.do(), piece.after)
                    done += 1
            except Refusal as refusal:
                assert refusal.code == "disk_full", refusal
        with App(binary, folder / "data") as work.app:
            assert work.app.get(work.path)["head"] == work.state["head"]
            work.app.send("DELETE", work.path)
            filler.unlink()
            work.app.post(f"{work.path}/restore")
            work.verify()
            work.verify_past()
            work.app.send("DELETE", work.path)
            filler.write_bytes(bytes(shutil.disk_usage(folder).free))
            work.app.send("DELETE", "/bin")
            assert work.app.send("GET", "/projects") == b"[]"
            filler.unlink()
    return f"{rounds} full disks, each refused as such; {done} acknowledged changes all kept"


def crowd(binary: Path, folder: Path, seconds: int, seed: int) -> str:
    end = time.monotonic() + seconds

    def client(number: int) -> int:
        done = 0
        while time.monotonic() < end:
            if done % PIECES_IN_A_PROJECT == 0:
                work = Work(app, seed + 10_000 * done + number, most_rows=3000)
            piece = work.next()
            work.accept(piece.do(), piece.after)
            work.verify()
            app.send("GET", f"{work.path}/graph")
            done += 1
        return done

    with App(binary, folder) as app, ThreadPoolExecutor(20) as pool:
        counts, memory = pool.map(client, range(20)), []
        for _ in range(10):
            time.sleep(seconds / 10)
            memory.append(app.memory())
        return f"20 clients made {sum(counts)} changes with no error; megabytes in use: {memory}"


def main() -> None:
    trials = {"kills": kills, "full-disk": full_disk, "crowd": crowd, "limits": limits, "schema": schema}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("amount", type=int, help="rounds, seconds or examples, as docs/data-folder.md shows")
    parser.add_argument("--binary", type=Path, default=Path("target/debug/reins"))
    parser.add_argument("--folder", type=Path, help="where the temporary data folder goes")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        print(trials[given.trial](given.binary, Path(folder), given.amount, given.seed))


if __name__ == "__main__":
    main()
