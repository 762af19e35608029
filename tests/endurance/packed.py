"""Small files that are huge once they are open."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterable
from itertools import repeat


MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LONG = "x" * 30_000


def zipped(parts: dict[str, Iterable[str]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(piece.encode() for piece in pieces)
    return file.getvalue()


def xlsx(rows: Iterable[str], strings: Iterable[str] = ()) -> bytes:
    def relation(kind: str, target: str) -> list[str]:
        return [f'<Relationships><Relationship Id="r" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>']

    sheets = '<sheets><sheet name="s" sheetId="1" r:id="r"/></sheets>'
    return zipped(
        {
            "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": [f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">{sheets}</workbook>'],
            "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
            "xl/sharedStrings.xml": ["<sst>", *strings, "</sst>"],
            "xl/worksheets/sheet1.xml": ["<worksheet><sheetData>", *rows, "</sheetData></worksheet>"],
        }
    )


def ods(rows: int, columns: int, text: str) -> bytes:
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}<text:p>{text}</text:p></table:table-cell>'
    return zipped(
        {
            "mimetype": ["application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": ["<manifest:manifest/>"],
            "content.xml": [
                f'<office:body><table:table table:name="s">{row}</table:table-row></table:table></office:body>'
            ],
        }
    )


def gzipped(piece: str, megabytes: int) -> bytes:
    return gzip.compress(piece.encode() * (1_000_000 // len(piece)), 1) * megabytes


PACKED: dict[str, Callable[[], bytes]] = {
    "long.csv.gz": lambda: gzipped("a word,another word,and a third\n", 600),
    "narrow.csv.gz": lambda: gzipped("1\n", 200),
    "records.jsonl.gz": lambda: gzipped('{"a":1}\n', 240),
    "long.zip": lambda: zipped({"long.csv": repeat("a word,another word,and a third\n" * 31_250, 600)}),
    "repeated text.xlsx": lambda: xlsx(repeat('<row><c t="s"><v>0</v></c></row>', 60_000), [f"<si><t>{LONG}</t></si>"]),
    "many cells.xlsx": lambda: xlsx(repeat(f"<row>{'<c><v>1</v></c>' * 100}</row>", 600_000)),
    "many texts.xlsx": lambda: xlsx([], repeat("<si><t>a</t></si>" * 100_000, 500)),
    "repeated cell.ods": lambda: ods(1_000_000, 90, "a"),
    "repeated text.ods": lambda: ods(1000, 100, LONG),
}
