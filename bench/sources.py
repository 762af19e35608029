"""Times the readers of other programs' files, at two sizes. Usage: sources.py REINS"""

import resource
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyreadstat


ROWS = (10_000, 100_000)
PAGE = 50


def statement(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(365, size=rows), "D")
    return pd.DataFrame(
        {
            "day": days.strftime("%Y-%m-%d"),
            "payee": [f"Shop number {number}" for number in random.integers(500, size=rows)],
            "reference": [f"R{number:07}" for number in range(rows)],
            "items": random.integers(1, 20, size=rows),
            "amount": random.integers(100, 99_999, size=rows) / 100,
        }
    )


def lines(table: pd.DataFrame) -> list[list[str]]:
    return [list(table.columns), *table.astype(str).to_numpy().tolist()]


def html(table: pd.DataFrame, path: Path) -> None:
    rows = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in lines(table))
    path.write_text(f"<table>{''.join(rows)}</table>")


def excel_2003(table: pd.DataFrame, path: Path) -> None:
    def cells(row: list[str]) -> str:
        return "".join(f'<Cell><Data Type="String">{cell}</Data></Cell>' for cell in row)

    rows = "".join(f"<Row>{cells(row)}</Row>\n" for row in lines(table))
    path.write_text(f"<Workbook><Worksheet><Table>{rows}</Table></Worksheet></Workbook>")


def sqlite(table: pd.DataFrame, path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        table.to_sql("lines", database, index=False)


def pdf(table: pd.DataFrame, path: Path) -> None:
    """Printing so many pages from a browser would take minutes."""
    rows = lines(table)
    pages = [rows[at : at + PAGE] for at in range(0, len(rows), PAGE)]
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        text = "".join(
            f"BT/F 9 Tf {40 + 110 * x} {800 - 15 * y} Td({cell})Tj ET\n"
            for y, row in enumerate(page)
            for x, cell in enumerate(row)
        )
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>stream\n{text}endstream")
    body, places = "%PDF-1.4\n", ""
    for number, own in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{own}\nendobj\n"
    size = len(objects) + 1
    index = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer<</Size {size}/Root 1 0 R>>"
    path.write_text(f"{body}{index}\nstartxref\n{len(body)}\n%%EOF\n")


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "html": html,
    "xml": lambda table, path: table.to_xml(path, index=False, parser="etree", pretty_print=False),
    "2003.xml": excel_2003,
    "sav": lambda table, path: pyreadstat.write_sav(table, str(path)),
    "dta": lambda table, path: table.to_stata(path, write_index=False, version=118),
    "sqlite": sqlite,
    "pdf": pdf,
}


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with TemporaryDirectory() as folder:
        for extension, write in WRITERS.items():
            for rows in ROWS:
                path = Path(folder, f"{rows}.{extension}")
                write(statement(rows), path)
                start = processor_time()
                done = subprocess.run([sys.argv[1], "convert", path], capture_output=True, check=True)
                assert done.stdout.count(b"\n") == rows + 1, path
                seconds, size = processor_time() - start, path.stat().st_size / 1e6
                print(f"{extension:9} {rows:7,} rows {size:5.1f} MB {seconds:5.2f} s")


if __name__ == "__main__":
    main()
