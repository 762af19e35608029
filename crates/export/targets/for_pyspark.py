import argparse
import json
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable
from datetime import date
from pathlib import Path

from pyspark.sql import Column, DataFrame, SparkSession, Window, WindowSpec
from pyspark.sql import functions as F


MISSING = ["", "n/a", "na", "#n/a", "n.a.", "null", "nan", "none", "nil", "-", "--", "–", "—", ".", "\\n"]


MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", help="CSV or Parquet, each named after its table, or NAME=FILE")
    parser.add_argument("-o", "--output", required=True, help="a .csv file, or a folder to write parts to")
    return parser.parse_args()


def session() -> SparkSession:
    settings = {"caseSensitive": "true", "ansi.enabled": "true", "session.timeZone": "UTC", "pivotMaxValues": "20000"}
    spark = SparkSession.builder.appName("Reins").getOrCreate()
    stop_if(int(spark.version.split(".")[0]) < 4, "This code needs Spark 4 or later.")
    for name, value in {**settings, "legacy.timeParserPolicy": "CORRECTED", "legacy.javaCharsets": "true"}.items():
        spark.conf.set(f"spark.sql.{name}", value)
    return spark


def tell(**event: object) -> None:
    """A line that `reins run --spark` can pick out of Spark's own."""
    print("reins:", json.dumps(event), flush=True)


def progress(step: int) -> None:
    tell(step=step)


def stop_if(condition: bool, message: str) -> None:
    if condition:
        tell(problem=message)
        sys.exit(1)


def check(sentence: str, status: str, failing: int) -> bool:
    tell(check=sentence, status=status if failing else "pass", failing=failing)
    return failing > 0 and status == "fail"


def column(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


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


def compose(cell: str | None) -> str | None:
    return cell and unicodedata.normalize("NFC", cell)


def composed(table: DataFrame, columns: list[str]) -> DataFrame:
    """The two ways to store é are one text. Spark cannot compose them, so Python does, where there is need."""
    marks = r"[\p{M}\u1161-\u11c2\u2126\u212a\u212b\uf900-\ufaff]"
    if table.where(F.concat_ws("", *map(column, columns)).rlike(marks)).isEmpty():
        return table
    return table.withColumns({own: F.udf(compose, useArrow=False)(column(own)) for own in columns})


def today() -> Column:
    return F.to_timestamp(F.lit(date.today().isoformat()))


def read_table(
    name: str,
    position: int,
    columns: list[str],
    separator: str = ",",
    quote: str = '"',
    encoding: str = "UTF-8",
    header: bool = True,
    empty_rows: bool = False,
    trim: bool = False,
) -> DataFrame:
    """Files of one folder whose headers differ are refused, since Spark would line them up by position."""
    path = re.sub(r"([\[\]{}])", r"\\\1", find_file(name, position))
    if path.rstrip("/").endswith(".parquet"):
        table = session().read.parquet(path)
        table = table.toDF(*(compose(own) or "" for own in table.columns))
    else:
        reader = session().read.options(sep=separator, quote=quote, escape='"', encoding=encoding, multiLine=True)
        table = reader.csv(path, header=header, enforceSchema=False)
        first = reader.csv(path, header=False).first() if header else None
        names = [compose(cell) or "" for cell in first or [""] * len(table.columns)]
        table = table.toDF(*name_columns(name, names, columns))
        # A line break in the header makes Spark take CRLF for LF.
        last = table.columns[-1]
        table = table.withColumn(last, F.regexp_replace(column(last), r"\r\z", ""))
        if not empty_rows:
            table = table.where(strip(F.concat_ws("", *map(column, table.columns))) != "")
    texts = [column(own).cast("string") for own in columns]
    texts = [F.translate(strip(text), "\u00a0\u202f", "  ") if trim else text for text in texts]
    cells = [or_blank(text).alias(own) for text, own in zip(texts, columns, strict=True)]
    # Spark reads the largest files first, so a folder's parts are put back in order.
    table = table.select(*cells, F.input_file_name().alias("_file"), F.monotonically_increasing_id().alias("_row"))
    is_plain = len(table.inputFiles()) == 1
    return composed((table if is_plain else numbered(table, "_row", F.col("_file"))).drop("_file"), columns)


def write_table(table: DataFrame, typed: DataFrame) -> None:
    """Only a plain path that ends in .csv becomes one file; the workers write it all the same."""
    table, output = table.orderBy("_row").drop("_row"), options().output
    if output.rstrip("/").endswith(".parquet"):
        return typed.orderBy("_row").drop("_row").write.parquet(output)
    # A cell that a spreadsheet would run as a formula gets an apostrophe before it.
    guarded = [F.regexp_replace(column(own), f"(?U){FORMULA}", "'") for own in table.columns]
    table = table.select(*guarded).toDF(*(re.sub(FORMULA, "'", own) for own in table.columns))
    if len(table.columns) == 1:
        # Spark would leave out a row that is nothing but a null.
        table = table.select(F.coalesce(column(table.columns[0]), F.lit("")).alias(table.columns[0]))
    is_file = output.endswith(".csv") and "://" not in output
    folder = f"{output}.parts" if is_file else output
    writer = (table.coalesce(1) if is_file else table).write
    writer.csv(folder, header=True, escape='"', ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False)
    if is_file:
        next(Path(folder).glob("part-*.csv")).replace(output)
        shutil.rmtree(folder)


def numbered(table: DataFrame, name: str, *keys: Column) -> DataFrame:
    """Rising numbers in the order of the keys, without bringing the rows to one worker."""
    return table.orderBy(*keys, "_row").withColumn(name, F.monotonically_increasing_id())


def per(*keys: Column) -> WindowSpec:
    return Window.partitionBy(*keys)


def let(value: Column, compute: Callable[[Column], Column]) -> Column:
    """Lets `compute` use a value many times, and keeps Spark's plan from growing with each."""
    return F.transform(F.array(value), compute)[0]


def or_blank(text: Column) -> Column:
    return F.nullif(text, F.lit(""))


def strip(cell: Column) -> Column:
    spaces = r"[\s\u200b-\u200f\u202a-\u202e\u2060\ufeff\xad]+"
    return F.regexp_replace(cell, f"(?U)^{spaces}|{spaces}$", "")


def finite(value: Column) -> Column:
    return let(value, lambda x: F.when(F.abs(x) < float("inf"), x))


def is_missing(cell: Column) -> Column:
    return cell.isNull() | F.lower(strip(cell)).isin(MISSING)


def certain(cell: Column, value: Column) -> Column:
    """Stops at a cell that did not read, unless it stands for a missing value."""
    error = F.raise_error(F.concat(F.lit("This cell is not of its column's type: "), cell))
    return F.coalesce(value, F.when(~is_missing(cell), error))


def value_of(cell: Column, mark: str) -> Column:
    """Thousands marks must fall where thousands do. Brackets mean a negative number."""
    # Digits and marks of other scripts become plain ones, and characters of no width go.
    others = "０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯๐๑๒๓๔๕๖๗๘๙"
    others += "．，＋－（）\u066b\u066c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff\u00ad"
    narrow = F.translate(strip(cell), others, "0123456789" * 6 + ".,+-().,")
    signed = F.regexp_replace(narrow, r"^\((.*)\)$|^(.*)-$|^−(.*)", "-$1$2$3")
    marked = F.translate(signed, ("_,." if mark == "," else "_.,") + " '’\u00a0\u202f", "?.______")
    form = r"^[-+]?(\d*|[1-9]\d{0,2}(_\d\d\d?)*_\d{3})(\.\d*)?([eE][-+]?\d+)?$"
    return let(marked, lambda plain: F.when(plain.rlike(form), F.replace(plain, F.lit("_")).try_cast("double")))


def number(cell: Column, mark: str) -> Column:
    plain = F.when(cell.rlike(r"^-?\d+(\.\d+)?$" if mark == "." else r"^-?\d+$"), cell.cast("double"))
    return certain(cell, F.coalesce(plain, value_of(cell, mark)))


def whole_number(cell: Column) -> Column:
    return certain(cell, cell.try_cast("long"))


def number_text(value: Column) -> Column:
    text = F.when(value.isNotNull(), F.format_string("%.15g", value.cast("double") + 0.0))
    return F.regexp_replace(text, r"(\.\d*[1-9])0+(?=$|e)|\.0+(?=$|e)", "$1")


def round_half_away(value: Column, places: Column) -> Column:
    """The small nudge lets 2.675 round as it reads, not as its nearest float does."""
    scale = F.pow(F.lit(10), places)
    return let(value, lambda x: F.signum(x) * F.floor(F.abs(x) * scale * (1 + 1e-15) + 0.5) / scale + 0.0)


def format_number(value: Column, places: int, grouped: bool) -> Column:
    text = F.format_number(value, places)
    return text if grouped else F.replace(text, F.lit(","))


def proper(cell: Column) -> Column:
    def word(found: Column) -> Column:
        head = F.when(found.rlike(r"^.['’]\p{L}{3}"), 3).otherwise(1)
        return F.concat(F.upper(F.left(found, head)), F.lower(F.substr(found, head + 1)))

    words = F.regexp_extract_all(cell, F.lit(r"[\p{L}\p{N}][\p{L}\p{N}'’]*|[^\p{L}\p{N}]"), 0)
    return F.array_join(F.transform(words, word), "")


def unaccent(cell: Column) -> Column:
    latin = [chr(code) for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))]
    plain = {own: base for own in latin if (base := unicodedata.normalize("NFD", own)[0]).isascii()}
    for letter, spelt in LETTERS.items():
        cell = F.replace(cell, F.lit(letter), F.lit(spelt))
    return F.translate(cell, "".join(plain) + "ÐðØøĐđĦħıĿŀŁłŦŧ", "".join(plain.values()) + "DdOoDdHhiLlLlTt")


def around(cell: Column, separator: Column, occurrence: Column) -> Column:
    """The text up to an occurrence of the separator, counted from the start or from the end."""
    return F.call_function("substring_index", cell, separator, occurrence.cast("int"))


def text_before(cell: Column, separator: Column, occurrence: Column) -> Column:
    def before(text: Column) -> Column:
        part = around(text, separator, occurrence)
        rest = F.left(text, F.length(text) - F.length(part) - F.length(separator))
        return F.when(part != text, F.when(occurrence > 0, part).otherwise(rest))

    return let(cell, before)


def text_after(cell: Column, separator: Column, occurrence: Column) -> Column:
    return F.reverse(text_before(F.reverse(cell), F.reverse(separator), -occurrence))


def date_of(year: Column, month: Column, day: Column) -> Column:
    zero = F.lit(0)
    return F.try_make_timestamp(year.cast("int"), month.cast("int"), day.cast("int"), zero, zero, zero)


def time_of(cell: Column) -> Column:
    """The time that ends a text, on 1 January 1970."""
    form = r"(?i)(^|[\sT]|\d{4}:)(\d\d?(:\d\d){1,2}(\.\d+)?( ?[ap]m)?|\d\d? ?[ap]m)(?:Z|\+00(?::?00)?)?$"
    clock = F.replace(F.upper(F.regexp_extract(strip(cell), form, 2)), F.lit(" "))
    forms = ["H:mm[:ss][.SSSSSS]", "h[:mm][:ss]a"]
    return let(clock, lambda text: F.coalesce(*(F.try_to_timestamp(text, F.lit(form)) for form in forms)))


def day_of(year: Column, month: Column, day: Column, latest: int | None) -> Column:
    short = F.lit(latest) - F.pmod(F.lit(latest).cast("int") - year.try_cast("int"), F.lit(100))
    full = F.when(F.length(year) == 4, year.try_cast("int")).when(F.length(year) == 2, short)
    named = F.array_position(F.lit(MONTHS), F.lower(F.left(month, F.lit(3))))
    number_of_day = F.regexp_extract(day, r"^(\d\d?)(st|nd|rd|th)?$", 1).try_cast("int")
    return date_of(full, F.coalesce(month.try_cast("int"), named), number_of_day)


def date_time_of(cell: Column, form: str, latest: int | None) -> Column:
    """With no order given, a date that could be read both ways is not read."""

    def day(words: Column) -> Column:
        a, b, c = (F.get(words, index) for index in range(3))
        day_first = F.when(F.lit(form != "MDY") | b.try_cast("int").isNull(), day_of(c, b, a, latest))
        month_first = F.when(F.lit(form != "DMY") | a.try_cast("int").isNull(), day_of(c, a, b, latest))
        days = F.array_distinct(F.array_compact(F.array(day_first, month_first)))
        only = let(days, lambda found: F.when(F.size(found) == 1, F.get(found, 0)))
        return F.when(F.size(words) == 3, F.when(a.rlike(r"^\d{4}$"), day_of(a, b, c, latest)).otherwise(only))

    bare = F.regexp_replace(cell, r"(?i)( at |\D)\d\d?:.*|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b", "")
    time = F.when(cell.contains(":"), F.unix_micros(time_of(cell))).otherwise(0)
    words = F.regexp_extract_all(bare, F.lit(r"\d+(?:st|nd|rd|th)?|[^-/.,\s\d]+"), 0)
    return F.timestamp_micros(F.unix_micros(let(words, day)) + time)


def moment(cell: Column, form: str, latest: int | None) -> Column:
    return certain(cell, date_time_of(cell, form, latest))


def rename(table: DataFrame, names: dict[str, str]) -> DataFrame:
    return table.toDF(*(names.get(name, name) for name in table.columns))


def arrange(table: DataFrame, first: list[str]) -> DataFrame:
    named = table.select(*first).columns
    return table.select(*first, *(column(name) for name in table.columns if name not in named))


def join(left: DataFrame, right: DataFrame, on: Column, how: str) -> DataFrame:
    joined = rename(left, {"_row": "_left"}).join(right, on, how)
    return numbered(joined, "_row", F.col("_left").asc_nulls_last()).drop("_left")


def append(first: DataFrame, second: DataFrame) -> DataFrame:
    parts = [table.withColumn("_part", F.lit(index)) for index, table in enumerate([first, second])]
    return numbered(parts[0].unionByName(parts[1], allowMissingColumns=True), "_row", F.col("_part")).drop("_part")


def pieces(cell: Column, separator: Column) -> Column:
    parts = F.split(cell, F.regexp_replace(separator, r"(\p{Punct})", r"\\$1"))
    return F.filter(F.transform(parts, strip), lambda part: part != "")


def explode(table: DataFrame, name: str, items: Column) -> DataFrame:
    long = table.select("*", F.posexplode_outer(items).alias("_place", name))
    return numbered(long, "_row", F.col("_row"), F.col("_place")).drop("_place")


def unpivot(table: DataFrame, columns: list[str], name: str, value: str) -> DataFrame:
    cells = F.array(*(F.struct(F.lit(own).alias("name"), column(own).alias("value")) for own in columns))
    long = explode(table, "_cell", cells).drop(*map(column, columns))
    return long.withColumns({name: F.col("_cell.name"), value: F.col("_cell.value")}).drop("_cell")


def pivot(table: DataFrame, keys: list[str], label: str, value: str, headings: DataFrame) -> DataFrame:
    """Only the new columns' names come to the driver."""
    names = [row[0] for row in headings.orderBy("_row").select(label).collect()]
    cells = [F.max(F.when(F.col(label) == name, F.col(value))).alias(name) for name in names]
    return table.groupBy(*keys).agg(*cells, F.min("_row").alias("_row"))
