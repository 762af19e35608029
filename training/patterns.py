"""Expands `patterns.txt` into requests in the corpus's notation. Prints as many blocks as its argument says."""

import random
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path


FOLDER = Path(__file__).resolve().parent
SLOT = re.compile(r"\$([A-Za-z]+)(\d?)")
LEAF = re.compile(r'\[([^]]+)\]|"([^"]+)"|<([^>]+)>|\{([^}]+)\}')
# The slots for columns, with the ending that marks each type. A column with listed values is a category.
TYPES = {"t": "", "n": ":n", "d": ":d", "b": ":b", "g": "="}
REQUESTS_IN_BLOCK = 3


@dataclass(frozen=True)
class Column:
    name: str
    holds: str
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name + self.holds + "|".join(self.values)


@dataclass
class Table:
    name: str
    columns: list[Column]


@dataclass
class Phrase:
    words: str
    tree: str


def read_tables() -> list[Table]:
    """The corpus's tables, without the names that its notation would have to escape."""
    tables = []
    for path in sorted((FOLDER / "corpus").glob("*.txt")):
        for name, listed in re.findall(r"^@ ([\w ]+): (.+)$", path.read_text(encoding="utf-8"), re.MULTILINE):
            found = (re.fullmatch(r"([\w #%/.-]+?)(:[ndb])?(?:=([\w |/.&+-]+))?", own) for own in listed.split("; "))
            columns = []
            for column, ending, listed_values in (match.groups("") for match in found if match):
                values = tuple(value for value in listed_values.split("|") if value.strip())
                columns.append(
                    Column(column, "=", values) if len(values) > 1 and not ending else Column(column, ending)
                )
            tables.append(Table(name, columns))
    return tables


def read_patterns() -> dict[str, list[Phrase]]:
    patterns: dict[str, list[Phrase]] = {}
    for line in (FOLDER / "patterns.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            own = patterns.setdefault(line[2:], [])
        elif line and not line.startswith("# "):
            weight, words, tree = re.findall(r"^(?:(\d+)\* )?(.*?) ?==> ?(.*)$", line)[0]
            own.extend([Phrase(words, tree)] * int(weight or 1))
    return patterns


@dataclass
class Writer:
    """Writes the requests of one block, and notes the columns and tables that they speak of."""

    patterns: dict[str, list[Phrase]]
    tables: list[Table]
    own: Table
    other: Table
    known: list[Column] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)
    has_other: bool = False

    def column(self, holds: str) -> Column:
        """One that the request has not used, from the block's table while that has any."""
        table = self.own
        while not (free := [one for one in table.columns if one.holds == holds and one.name not in self.taken]):
            table = random.choice(self.tables)
        column = random.choice(free)
        self.taken.add(column.name)
        if holds == ":n" and random.random() < 0.05:
            column = Column(f"{random.choice(['week', 'Test', 'Day', 'round', 'Term'])} {random.randint(1, 12)}", holds)
        return column

    def mention(self, column: Column) -> Phrase:
        # People also use names that the table does not have.
        if random.random() < 0.93:
            self.known.append(column)
        said, chance = column.name, random.random()
        if chance < 0.55:
            said = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", said).lower().strip()
        if chance < 0.06:
            said = random.choice([word for word in said.split() if word.isalpha()] or [said])
        elif chance < 0.14 and re.search(r"[a-z]{2}[^sdy\W\d]$", said):
            said += "s"
        return Phrase(random.choices([said, f"'{said}'", f"{said} column"], [95, 2, 3])[0], f"[{said}]")

    def expand(self, name: str) -> Phrase:
        pattern = random.choice(self.patterns[name])
        words, tree = pattern.words, pattern.tree
        for number, options in enumerate(re.findall(r"\{=([^{}]*)\}", words), 1):
            chosen = random.choice(options.split("|"))
            words, tree = words.replace(f"{{={options}}}", chosen, 1), tree.replace(f"#{number}", chosen)
        while choice := re.search(r"\{([^{}]*)\}", words):
            words = words[: choice.start()] + random.choice(choice[1].split("|")) + words[choice.end() :]
        slots: dict[str, Phrase] = {}
        categories: dict[str, tuple[Column, list[str]]] = {}

        def category(number: str) -> tuple[Column, list[str]]:
            if number not in categories:
                column = self.column("=")
                categories[number] = column, random.sample(column.values, len(column.values))
            return categories[number]

        def fill(slot: re.Match[str]) -> Phrase:
            kind, number = slot.groups()
            if kind == "g":
                return self.mention(category(number)[0])
            if kind in ("v", "w", "x"):
                column, values = category(number)
                value = values.pop() if values else self.expand("Label").tree.strip('"')
                self.known.append(column)
                value = value.lower() if random.random() < 0.4 else value
                return Phrase(f'"{value}"' if random.random() < 0.05 else value, f'"{value}"')
            if kind in TYPES or kind == "c":
                return self.mention(self.column(TYPES[random.choice("ttnndg") if kind == "c" else kind]))
            if kind == "m":
                new = random.choice(random.choice(self.tables).columns or self.own.columns).name
                # A description speaks of a column that is there already.
                self.known.extend([Column(new, ":n")] * (random.random() < 0.2))
                return Phrase(f'"{new}"' if random.random() < 0.06 else new, f"<{new}>")
            if kind == "r":
                return Phrase(random.choice([self.own.name.replace("_", " ").lower(), self.expand("Rows").words]), "")
            if kind == "z":
                self.has_other = True
                said = (self.other if number else self.own).name
                said = said.replace("_", " ") if random.random() < 0.5 else said
                return Phrase(said, f"{{{said}}}")
            return self.expand(kind)

        def phrase(slot: re.Match[str]) -> Phrase:
            if slot[0] not in slots:
                slots[slot[0]] = fill(slot)
            return slots[slot[0]]

        def subtree(slot: re.Match[str]) -> str:
            """`$Cmp:$n` is the tree of Cmp, with that of n at each `@`."""
            own, subject = (SLOT.sub(lambda inner: phrase(inner).tree, part or "@") for part in slot.groups())
            return own.replace("@", subject)

        words = SLOT.sub(lambda slot: phrase(slot).words, words)
        return Phrase(words, re.sub(r"(\$\w+)(?::(\$\w+|\w+))?", subtree, tree))

    def request(self) -> str:
        while True:
            self.taken.clear()
            phrase = self.expand("Request")
            words = re.sub(r"\b(the|column) \1\b", r"\1", " ".join(phrase.words.split()))
            words = re.sub(r"( \|\|)? ([,.;:?])(?= |$)", r"\2\1", words)
            words = re.sub(r"([,.?])[,.]", r"\1", words)
            if random.random() < 0.55:
                words = re.sub(r"(^|[.?!] (?:\|\| )?)([a-z])", lambda start: start[1] + start[2].upper(), words)
                words += "." * (words[-1].isalnum() and random.random() < 0.7)
            if all(map(is_plainly_labelled, words.split("||"), phrase.tree.split("||"))):
                return f"{words} ==> {phrase.tree}"


def is_plainly_labelled(words: str, tree: str) -> bool:
    """Whether each leaf is in the words, and in no more places than the tree has for it."""
    leaves = ["".join(leaf).lower() for leaf in LEAF.findall(tree)]

    def places(leaf: str, text: str) -> int:
        return len(re.findall(rf"(?<!\w){re.escape(leaf)}(?!\w)", text))

    return all(0 < places(leaf, words.lower()) <= places(leaf, " ".join(leaves)) for leaf in leaves)


def write_blocks(count: int) -> str:
    patterns, tables, lines = read_patterns(), read_tables(), []
    for _ in range(count):
        own, other = random.sample([table for table in tables if table.columns], 2)
        writer = Writer(patterns, tables, own, other)
        requests = [writer.request() for _ in range(REQUESTS_IN_BLOCK)]
        lines.append(f"@ {writer.own.name}: {'; '.join(map(str, dict.fromkeys(writer.known + writer.own.columns)))}")
        if writer.has_other or random.random() < 0.1:
            lines.append(f"@ {writer.other.name}: {'; '.join(map(str, writer.other.columns))}")
        lines.extend(requests)
    return "\n".join(lines)


if __name__ == "__main__":
    print(write_blocks(int(sys.argv[1])))
