"""Makes up the workloads' tables. The same number of rows always gives the same files.

    python bench/generate.py FOLDER ROWS

orders.csv has ROWS rows, of about 107 bytes each. The other tables have a fixed size.
"""

import datetime
import random
import sys
from pathlib import Path

import numpy as np
import polars as pl


CUSTOMERS = 100_000
ROSTER = 50_000
REGIONS = 40
CATEGORIES = "Bakery Books Cameras Clothing Dairy Flowers Furniture Garden Hardware Kitchen Luggage Sports".split()
BLANK_SHARE = 0.08
PADDED_SHARE = 0.1
FIRST_DAY = datetime.date(2022, 1, 1)
DAYS = 1_400
BATCH_ROWS = 1_000_000

# The letters that may stand at each place in a syllable.
SYLLABLE = [
    [*"bcdfghjklmnprstvwy", "bl", "dr", "fl", "ph", "sk", "tr"],
    [*"aeiou", "au", "ie", "oo"],
    ["", "", "", *"dlnrt", "ng", "sh"],
]


def make_words(rng: random.Random, count: int) -> list[str]:
    """Different words of two syllables."""
    words = set[str]()
    while len(words) < count:
        words.add("".join(rng.choice(letters) for letters in SYLLABLE * 2).capitalize())
    return sorted(words)


def make_customers(rng: random.Random) -> pl.DataFrame:
    """No two have the same name, but many share a first or a last one."""
    given, family = make_words(rng, 2_000), make_words(rng, 20_000)
    pairs = (divmod(number, len(family)) for number in rng.sample(range(len(given) * len(family)), CUSTOMERS))
    return pl.DataFrame(
        {
            "customer_id": [f"{number:08}" for number in range(CUSTOMERS)],
            "name": [f"{given[first]} {family[last]}" for first, last in pairs],
            "region": rng.choices(make_words(rng, REGIONS), k=CUSTOMERS),
        }
    )


def make_orders(rng: np.random.Generator, customers: pl.DataFrame, count: int, total: int) -> pl.DataFrame:
    """`count` of the `total` rows, with blanks, stray spaces and repeated ids to clean."""

    def draw(low: int, high: int) -> pl.Expr:
        return pl.lit(pl.Series(rng.integers(low, high, count, endpoint=True)))

    def chance(share: float) -> pl.Expr:
        return pl.lit(pl.Series(rng.random(count) < share))

    def leave_blanks(values: pl.Expr) -> pl.Expr:
        return pl.when(~chance(BLANK_SHARE)).then(values)

    email = pl.format("{}@Example.org", pl.col("name").str.replace(" ", "."))
    return customers[rng.integers(CUSTOMERS, size=count)].select(
        # With ten ids to choose from for each row, about one row in twenty repeats an earlier id.
        order_id=draw(1, 10 * total),
        customer_id="customer_id",
        contact="name",
        email=pl.when(chance(PADDED_SHARE)).then(pl.format(" {} ", email)).otherwise(email),
        ordered=pl.lit(FIRST_DAY) + pl.duration(days=draw(0, DAYS - 1)),
        category=pl.lit(pl.Series(CATEGORIES).gather(rng.integers(len(CATEGORIES), size=count))),
        amount=leave_blanks((draw(100, 499_999) / 100).round(2)),
        quantity=leave_blanks(draw(1, 19)),
        rating=leave_blanks(draw(1, 10)),
        phone=pl.format("({}) {}-{}", draw(200, 999), draw(100, 999), draw(1_000, 9_999)),
    )


def mistype(rng: random.Random, name: str) -> str:
    """Drops a letter, doubles one, swaps two or changes nothing, with equal chances."""
    at = rng.randrange(len(name) - 2)
    first, second = name[at], name[at + 1]
    slip = rng.choice([first, first + second + second, second + first, first + second])
    return name[:at] + slip + name[at + 2 :]


def write_tables(folder: Path, rows: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng, bulk_rng = random.Random(0), np.random.default_rng(0)
    customers = make_customers(rng)
    customers.write_csv(folder / "customers.csv")
    with (folder / "orders.csv").open("wb") as file:
        for start in range(0, rows, BATCH_ROWS):
            orders = make_orders(bulk_rng, customers, min(BATCH_ROWS, rows - start), rows)
            orders.write_csv(file, include_header=start == 0)

    roster = customers.head(ROSTER).select("name")
    roster.write_csv(folder / "roster.csv")
    meant = rng.sample(roster["name"].to_list(), ROSTER)
    answers = pl.DataFrame({"typed": [mistype(rng, name) for name in meant], "name": meant})
    answers.select("typed").write_csv(folder / "signups.csv")
    # Written last, so that it also marks the folder as complete.
    answers.write_csv(folder / "answers.csv")


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]), int(sys.argv[2]))
