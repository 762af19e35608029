"""Tables of several shapes, none of them like the workloads': quoted cells, accents, European dates, many keys."""

import csv
import datetime
import random
from collections.abc import Iterable, Sequence
from pathlib import Path


SYLLABLES = "an bé cor da el fø gu hil io ka lu mar né or pe ri sa tü va zo".split()
TAGS = "rail road sea air post hand".split()


def write(path: Path, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(names)
        writer.writerows(rows)


def make(folder: Path, count: int) -> None:
    """Each table has about `10 * count` cells, or as many bytes as that."""
    rng = random.Random(count)

    def word(syllables: int) -> str:
        return "".join(rng.choices(SYLLABLES, k=syllables)).title()

    def sometimes(cell: object) -> object:
        return "" if rng.random() < 0.05 else cell

    people = [f"{word(4)}, {word(2)}" for _ in range(count // 10)]
    towns = [word(3) for _ in range(300)]
    days = [(datetime.date(2015, 1, 1) + datetime.timedelta(day)).strftime("%d.%m.%Y") for day in range(3_000)]

    def entry(row: int) -> list[object]:
        fee = rng.randrange(1, 900_000)
        note = f'Box {rng.randrange(999)}, "{word(2)}"' if row % 5_000 == 0 else f" {word(3)}  {row % 977} kg"
        tags = ";".join(rng.sample(TAGS, rng.randrange(1, 4)))
        return [
            *(row + 1, f"R-{rng.getrandbits(48):012x}", rng.choice(people), sometimes(rng.choice(towns))),
            *(rng.choice(days), sometimes(f"{fee / 100:.2f}"), rng.randrange(1, 4), f"${fee:,}", tags, note),
        ]

    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "ledger.csv", "id ref person town day fee units price tags note".split(), map(entry, range(count)))
    members = ([person, rng.choice(TAGS), rng.randrange(1, 900_000) / 100] for person in dict.fromkeys(people))
    write(folder / "members.csv", ["person", "club", "paid"], members)
    readings = ([row, *(sometimes(rng.randrange(999)) for _ in range(1_999))] for row in range(count // 200))
    write(folder / "wide.csv", ["id", *(f"m{column}" for column in range(1, 2_000))], readings)
    words = [word(rng.randrange(1, 4)) for _ in range(5_000)]
    letters = ([row, " ".join(rng.choices(words, k=300))] for row in range(count // 20))
    write(folder / "long.csv", ["id", "body"], letters)
