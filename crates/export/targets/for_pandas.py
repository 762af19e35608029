import argparse
import csv
import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy


Item = TypeVar("Item")


Dtype = Literal["string", "Int64", "Float64", "boolean", "datetime64[us]"]


MISSING = {"", "n/a", "na", "#n/a", "n.a.", "null", "nan", "none", "nil", "-", "--", "–", "—", ".", "\\n"}


MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", help="each named after its table, or NAME=FILE")
    parser.add_argument("-o", "--output")
    return parser.parse_args([] if "ipykernel" in sys.modules else None)


LETTERS = {"Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Þ": "Th", "þ": "th", "ß": "ss"}


FORMULA = r"^(?='*\s*(?![+-]([\d\s.,%$€£¥]*|-*|[\d.]+[eE][-+]?\d+)$)[-=+@＝＋－＠][\s\S])"


def find_file(name: str, position: int) -> str:
    files: list[str] = options().files
    named = [file.split("=", 1)[1] for file in files if file.startswith(f"{name}=")]
    named += [file for file in files if Path(file).stem == name]
    return (named or files[position:] or [f"{name}.csv"])[0]


def name_columns(table: str, header: list[str], known: list[str]) -> list[str]:
    """The header as Reins names it. A column that is missing stops the code."""
    spelt = {"".join(name.split()): name for name in known}
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = wanted = spelt.get("".join(cell.split()), cell.strip()) or f"column_{position}"
        for count in range(2, len(header) + 2):
            name = f"{wanted}_{count}" if name in names else name
        names.append(name)
    missing = [name for name in known if name not in names]
    stop_if(bool(missing), f"The file of {table} lacks these columns: {missing}")
    return names


def read_table(
    name: str,
    position: int,
    columns: list[str],
    separator: str = ",",
    quote: str = '"',
    encoding: str = "utf-8-sig",
    skip: int = 0,
    header: bool = True,
    empty_rows: bool = False,
    trim: bool = False,
) -> pd.DataFrame:
    """The csv module splits the file, because pandas shifts or cuts a row that is too long."""
    stop_if(int(pd.__version__.split(".")[0]) < 3, "This code needs pandas 3 or later.")
    csv.field_size_limit(2**24)
    with open(find_file(name, position), encoding=encoding, newline="") as file:
        for _ in range(skip):
            file.readline()
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
        # The two ways to store é are one text.
        lines = (unicodedata.normalize("NFC", line) for line in file)
        rows = list(csv.reader(lines, delimiter=separator, quotechar=quote or None, quoting=quoting))
    names = name_columns(name, rows.pop(0), columns) if header else columns
    rows = [row for row in rows if empty_rows or "".join(row).strip()]
    stop_if(any("".join(row[len(names) :]).strip() for row in rows), f"A row of {name} has too many cells.")
    is_repeated = header and not empty_rows and any([cell.strip() for cell in row] == names for row in rows)
    stop_if(is_repeated, f"The header of {name} is repeated among its rows.")
    cells = [(row + [""] * len(names))[: len(names)] for row in rows]
    table = pd.DataFrame(cells, columns=names, dtype=pd.StringDtype("python"))[columns]
    if trim:
        table = table.apply(lambda cells: cells.str.strip().str.replace("[\u00a0\u202f]", " ", regex=True))
    return table.replace("", pd.NA)


def write_table(table: pd.DataFrame) -> None:
    """A cell that a spreadsheet would run as a formula gets an apostrophe before it."""

    def written(cell: object) -> str:
        text = re.sub(FORMULA, "'", cell) if isinstance(cell, str) else ""
        return '"' + text.replace('"', '""') + '"' if re.search('[",\r\n]', text) else text

    rows = [tuple(table.columns), *table.astype("string").itertuples(index=False, name=None)]
    text = "".join((",".join(map(written, row)) or '""') + "\n" for row in rows)
    if output := options().output:
        Path(output).write_text(text, encoding="utf-8", newline="")
    else:
        sys.stdout.write(text)


def stop_if(condition: object, message: str) -> None:
    if condition:
        sys.exit(message)


def check(sentence: str, status: str, failing: int) -> bool:
    print(f"{status if failing else 'pass'}: {sentence} ({failing} rows break it)", file=sys.stderr)
    return failing > 0 and status == "fail"


def constant(table: pd.DataFrame, value: object, dtype: Dtype) -> pd.Series:
    return pd.Series([value] * len(table), index=table.index, dtype=dtype)


def each(function: Callable[..., object], dtype: Dtype, first: pd.Series, *rest: object) -> pd.Series:
    """Applies a function to each row's cells. A blank cell gives a blank."""
    others = [list(other) if isinstance(other, pd.Series) else [other] * len(first) for other in rest]
    cells = [
        None if any(cell is pd.NA or cell is pd.NaT for cell in row) else function(*row)
        for row in zip(first, *others, strict=True)
    ]
    return pd.Series(cells, index=first.index, dtype=dtype)


def is_missing(cells: pd.Series) -> pd.Series:
    return (cells.isna() | cells.str.strip().str.lower().isin(MISSING)).astype("boolean")


def certain(cells: pd.Series, values: pd.Series) -> pd.Series:
    """Stops at a cell that did not read, unless it stands for a missing value."""
    unread = cells[values.isna() & cells.notna()]
    wrong = unread[~is_missing(unread)]
    stop_if(len(wrong), f"These cells are not of their column's type: {wrong.head().tolist()}")
    return values


def value_of(cell: str, mark: str) -> float | None:
    """Thousands marks must fall where thousands do. Brackets mean a negative number."""
    # Digits and marks of other scripts become plain ones, and characters of no width go.
    others = "０１２３４５６７８９"
    others += "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯๐๑๒๓๔๕๖๗๘๙"
    unseen = "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff\u00ad"
    narrow = cell.strip().translate(
        str.maketrans(others + "．，＋－（）\u066b\u066c", "0123456789" * 6 + ".,+-().,", unseen)
    )
    plain = re.sub(r"^\((.*)\)$|^(.*)-$|^−(.*)", r"-\1\2\3", narrow)
    marks = ("_,." if mark == "," else "_.,") + " '’\u00a0\u202f"
    plain = plain.translate(str.maketrans(marks, "?.______"))
    form = r"[-+]?(?=\.?\d)(\d*|[1-9]\d{0,2}(_\d\d\d?)*_\d{3})(\.\d*)?([eE][-+]?\d+)?"
    return float(plain) if re.fullmatch(form, plain, re.ASCII) else None


def strip(cells: "pd.Series[str]") -> "pd.Series[str]":
    spaces = "[\\s\xa0\u2000-\u200f\u202a-\u202f\u2060\u3000\ufeff\xad]+"
    return cells.str.replace(f"^{spaces}|{spaces}$", "", regex=True)


def number(cells: pd.Series, mark: str) -> pd.Series:
    return certain(cells, each(value_of, "Float64", cells, mark))


def number_text(values: pd.Series) -> pd.Series:
    return each(lambda value: f"{value + 0.0:.15g}", "string", values)


def finite(values: pd.Series) -> pd.Series:
    return values.astype("Float64").where(np.isfinite(values.astype("float64")))


def times(a: pd.Series, b: pd.Series) -> pd.Series:
    """Whole numbers would wrap around without a word."""
    if a.dtype == b.dtype == "Int64":
        stop_if(((a.astype("Float64") * b).abs() >= 2**63).any(), "A product is too large.")
    return a * b


def round_half_away(values: pd.Series, places: int | pd.Series) -> pd.Series:
    """The small nudge lets 2.675 round as it reads, not as its nearest float does."""
    scaled = values.astype("Float64") * 10.0**places
    whole = (scaled.abs() * (1 + 1e-15) + 0.5) // 1
    return whole.where(scaled >= 0, -whole) / 10.0**places + 0.0


def format_number(value: float, places: int, grouped: bool) -> str:
    return f"{value:{',' if grouped else ''}.{places}f}"


def format_moment(value: pd.Timestamp, pattern: str) -> str:
    """Windows has no %-d, so zeros are dropped here."""
    pattern = re.sub(r"%%|%-(.)", lambda m: str(int(value.strftime(f"%{m[1]}"))) if m[1] else m[0], pattern)
    return value.strftime(pattern)


def differs(a: pd.Series, b: pd.Series) -> pd.Series:
    same = (a == b).fillna(False) | a.isna() & b.isna()
    return ~same.astype("boolean")


def choose(*cases: tuple[pd.Series, pd.Series] | pd.Series) -> pd.Series:
    """The value of the first case whose condition holds, else the last argument."""
    result = cases[-1]
    assert isinstance(result, pd.Series)
    for condition, value in reversed(cases[:-1]):
        result = result.mask(condition.fillna(False), value)
    return result


def coalesce(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first.fillna(other)
    return first


def across(function: str, first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        beats = other < first if function == "min" else other > first
        first = first.mask(beats.fillna(False) | first.isna(), other)
    return first


def text_join(separator: str, *texts: pd.Series) -> pd.Series:
    joined = [separator.join(cell for cell in row if cell is not pd.NA) for row in zip(*texts, strict=True)]
    return pd.Series(joined, index=texts[0].index, dtype="string")


def proper(cell: str) -> str:
    def word(found: re.Match[str]) -> str:
        head = 3 if re.match(r".['’][^\W\d_]{3}", found[0]) else 1
        return found[0][:head].upper() + found[0][head:].lower()

    return re.sub(r"[^\W_](?:[^\W_]|['’])*", word, cell)


def unaccent(cell: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", cell))
    return plain.translate(str.maketrans("ÐðØøĐđĦħıĿŀŁłŦŧ", "DdOoDdHhiLlLlTt")).translate(str.maketrans(LETTERS))


def mid(cell: str, start: int, count: int) -> str:
    return cell[max(int(start) - 1, 0) :][: max(int(count), 0)]


def find(cell: str, part: str) -> int | None:
    return cell.find(part) + 1 or None


def nth(items: Sequence[Item], position: int) -> Item | None:
    """Counts from 1, or from the end if negative."""
    return items[int(position) - (position > 0)] if 0 < abs(position) <= len(items) else None


def split_part(cell: str, separator: str, position: int) -> str | None:
    return nth(cell.split(separator), position)


def text_before(cell: str, separator: str, occurrence: int) -> str | None:
    found = nth(list(re.finditer(re.escape(separator), cell)), occurrence)
    return cell[: found.start()] if found else None


def text_after(cell: str, separator: str, occurrence: int) -> str | None:
    found = nth(list(re.finditer(re.escape(separator), cell)), occurrence)
    return cell[found.end() :] if found else None


def matches(cell: str, pattern: str) -> list[str]:
    return [found[min(found.re.groups, 1)] for found in re.finditer(pattern, cell)]


def nth_match(cell: str, pattern: str, occurrence: int) -> str | None:
    return nth(matches(cell, pattern), occurrence)


def all_matches(cell: str, pattern: str, separator: str) -> str:
    return separator.join(filter(None, matches(cell, pattern)))


def date_of(year: int, month: int, day: int) -> datetime | None:
    try:
        return datetime(int(year), int(month), int(day))
    except ValueError:
        return None


def time_of(cell: str) -> datetime | None:
    """The time that ends a text, on 1 January 1970."""
    form = r"(?i)(?:^|[\sT]|\d{4}:)(\d\d?)(?::(\d\d)(?::(\d\d)(\.\d+)?)?)? ?([ap]m)?(?:Z|\+00(?::?00)?)?$"
    found = re.search(form, cell.strip())
    if not found or not (found[2] or found[5]):
        return None
    hour = int(found[1]) % 12 + 12 * (found[5].lower() == "pm") if found[5] else int(found[1])
    try:
        return datetime(1970, 1, 1, hour, int(found[2] or 0), int(found[3] or 0), round(float(found[4] or 0) * 1e6))
    except ValueError:
        return None


def day_of(year: str, month: str, day: str, latest: int | None) -> datetime | None:
    month = str(MONTHS.index(month[:3].lower()) + 1) if month[:3].lower() in MONTHS else month
    found = re.fullmatch(r"(\d{4}|\d\d) (\d\d?) (\d\d?)(?:st|nd|rd|th)?", f"{year} {month} {day}")
    if not found or (len(year) == 2 and not latest):
        return None
    full = latest - (latest - int(year)) % 100 if latest and len(year) == 2 else int(year)
    return date_of(full, int(month), int(found[3]))


def date_time_of(cell: str, form: str, latest: int | None) -> datetime | None:
    """With no order given, a date that could be read both ways is not read."""
    bare = re.sub(r"(?i)( at |\D)\d\d?:.*|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b", "", cell)
    words = re.findall(r"\d+(?:st|nd|rd|th)?|[^-/.,\s\d]+", bare)
    time = time_of(cell) if ":" in cell else datetime.min
    if len(words) != 3 or not time:
        return None
    a, b, c = words
    days = {day_of(a, b, c, None)}
    if not re.fullmatch(r"\d{4}", a):
        days = {day_of(c, b, a, latest)} if form != "MDY" or not b.isdigit() else set()
        days |= {day_of(c, a, b, latest)} if form != "DMY" or not a.isdigit() else set()
    found = [day for day in days if day]
    return datetime.combine(found[0], time.time()) if len(found) == 1 else None


def moment(cells: pd.Series, form: str, latest: int | None) -> pd.Series:
    return certain(cells, each(date_time_of, "datetime64[us]", cells, form, latest))


def add_months(value: pd.Timestamp, months: int) -> pd.Timestamp:
    return value + pd.DateOffset(months=int(months))


def start_of(values: pd.Series, unit: str) -> pd.Series:
    periods = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h", "minute": "min"}
    return pd.Series(values.dt.to_period(periods.get(unit, "s")).dt.start_time, dtype="datetime64[us]")


def order_by(*keys: tuple[pd.Series, bool]) -> pd.Index:
    """Stable, with blanks last."""
    columns = {str(position): values for position, (values, _) in enumerate(keys)}
    directions = [ascending for _, ascending in keys]
    return pd.DataFrame(columns).sort_values(list(columns), ascending=directions, kind="stable").index


def group_numbers(table: pd.DataFrame, keys: list[pd.Series]) -> pd.Series:
    """Groups are numbered as they first appear, and blanks form one."""
    if keys:
        return table.groupby(keys, dropna=False, sort=False).ngroup()
    return pd.Series(pd.Categorical([0] * len(table), categories=[0]), table.index)


def over(table: pd.DataFrame, keys: list[pd.Series], order: pd.Series | None, values: pd.Series) -> SeriesGroupBy:  # type: ignore[type-arg]
    ordered = values if order is None else values.loc[order.sort_values().index]
    return ordered.groupby(group_numbers(table, keys), observed=False)


def summarise(table: pd.DataFrame, keys: list[str], values: dict[str, pd.Series]) -> pd.DataFrame:
    firsts = table[keys].drop_duplicates(ignore_index=True) if keys else pd.DataFrame(index=[0])
    return firsts.join(pd.DataFrame(values))


def arrange(table: pd.DataFrame, first: list[str]) -> pd.DataFrame:
    return table[first + [name for name in table.columns if name not in first]]


def join(
    left: pd.DataFrame, right: pd.DataFrame, keys: list[tuple[str, str]], how: Literal["inner", "left", "outer"]
) -> pd.DataFrame:
    """Keeps the order of the rows. Blank keys never match, although pandas would let them."""
    own, other = [key for key, _ in keys], [key for _, key in keys]
    left = left.assign(_left=range(len(left)), _blank=left[own].isna().any(axis=1) * 1)
    right = right.assign(_right=range(len(right)), _blank=right[other].isna().any(axis=1) * 2)
    joined = left.merge(right, how=how, left_on=[*own, "_blank"], right_on=[*other, "_blank"])
    return joined.sort_values(["_left", "_right"], ignore_index=True).drop(columns=["_left", "_right", "_blank"])


def with_match(left: pd.DataFrame, right: pd.DataFrame, keys: list[tuple[str, str]], wanted: bool) -> pd.DataFrame:
    distinct = right[[key for _, key in keys]].assign(_found=True).drop_duplicates()
    found = join(left[[key for key, _ in keys]], distinct, keys, "left")["_found"].notna()
    return left[found == wanted].reset_index(drop=True)


def pieces(cells: pd.Series, separators: pd.Series) -> pd.Series:
    def split(cell: object, separator: object) -> list[str]:
        parts = cell.split(separator) if isinstance(cell, str) and isinstance(separator, str) else []
        return [part.strip() for part in parts if part.strip()]

    return pd.Series(list(map(split, cells, separators)), index=cells.index, dtype=object)


def unpivot(table: pd.DataFrame, columns: list[str], name: str, value: str) -> pd.DataFrame:
    long = table[columns].melt(var_name="_name", value_name="_value", ignore_index=False)
    long = long.sort_index(kind="stable").astype("string").set_axis([name, value], axis=1)
    return table.drop(columns=columns).join(long).reset_index(drop=True)


def pivot(table: pd.DataFrame, keys: list[str], column: str, value: str, names: list[str]) -> pd.DataFrame:
    rows = group_numbers(table, [table[key] for key in keys]).astype(int)
    cells = table.assign(_group=rows).pivot(index="_group", columns=column, values=value)
    return summarise(table, keys, {name: cells[name] for name in names})
