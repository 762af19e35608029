/** The text that spreadsheets put on the clipboard. */
export function toTsv(rows: (string | null)[][]): string {
  const field = (cell: string | null): string =>
    cell && /^"|[\t\r\n]/.test(cell)
      ? `"${cell.replaceAll('"', '""')}"`
      : (cell ?? "");
  return rows.map((row) => row.map(field).join("\t")).join("\n");
}

// A field is quoted only if its closing quote ends it, so `3" pipe` and `"a" b` stay as typed.
const FIELD = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;

export function fromTsv(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [, quoted, plain = "", end] of text
    .replace(/\r?\n$/, "")
    .matchAll(FIELD)) {
    row.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\t") continue;
    rows.push(row);
    row = [];
    if (!end) break;
  }
  return rows;
}
