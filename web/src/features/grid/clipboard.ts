import { useEffect, useEffectEvent, type RefObject } from "react";
import { showError } from "@/api";
import { count, toast } from "@/ui";
import { fetchRows, type Row, type RowSource } from "./rowSource";
import { rowCount, rowsOf, type Selection } from "./selection";
import { toTsv } from "./tsv";
import type { Rows } from "./useRows";

/** More cells than anyone copies or clears by hand. A step does such work better. */
export const MOST_CELLS = 50_000;

export function refuseIfTooMany(cells: number): boolean {
  if (cells <= MOST_CELLS) return false;
  toast(
    `That is ${count(cells, "cell")}, and the grid handles ${MOST_CELLS.toLocaleString("en")} at once. Ask for it in the chat, or use files.`,
    "bad",
  );
  return true;
}

/** Without a copy event in hand, only a secure page may write to the clipboard. */
export async function writeClipboard(
  text: string,
  data?: DataTransfer,
): Promise<void> {
  if (data) data.setData("text/plain", text);
  else if (isSecureContext) await navigator.clipboard.writeText(text);
  else
    throw new Error(
      "The browser lets this page copy only rows on screen, with the keyboard.",
    );
}

/** Copies the selected cells, and gives the text that it put on the clipboard. */
export async function copyCells(
  rowSource: RowSource,
  rows: Rows,
  selection: Selection,
  data?: DataTransfer,
): Promise<string | undefined> {
  if (refuseIfTooMany(rowCount(selection) * selection.columns.length))
    return undefined;
  const indexes = rowsOf(selection);
  const loaded = indexes.flatMap((index) => rows.row(index) ?? []);
  const text = (lines: Row[]): string =>
    toTsv(
      lines.map(({ cells }) =>
        selection.columns.map((column) => cells[column] ?? null),
      ),
    );
  try {
    const atHand = loaded.length === indexes.length;
    const copied = text(atHand ? loaded : await fetchRows(rowSource, indexes));
    await writeClipboard(copied, atHand ? data : undefined);
    return copied;
  } catch (error) {
    showError(error);
    return undefined;
  }
}

export type Handlers = Partial<
  Record<"copy" | "cut" | "paste", (data: DataTransfer) => void>
>;

/** A canvas gets no clipboard events of its own, so they are taken from the window while it has the focus. */
export function useClipboardEvents(
  area: RefObject<HTMLElement | null>,
  handlers: Handlers,
): void {
  const handle = useEffectEvent((event: ClipboardEvent) => {
    const handler = handlers[event.type as keyof Handlers];
    const canvas = document.activeElement?.closest("canvas");
    if (
      !handler ||
      !event.clipboardData ||
      !canvas ||
      !area.current?.contains(canvas)
    )
      return;
    event.preventDefault();
    handler(event.clipboardData);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const)
      window.addEventListener(type, (event) => handle(event), listening);
    return () => listening.abort();
  }, []);
}
