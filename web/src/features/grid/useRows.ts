import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import {
  pageQuery,
  type Column,
  type Page,
  type Row,
  type RowSource,
} from "./rowSource";

export interface Rows {
  columns: Column[];
  total: number;
  row: (index: number) => Row | undefined;
  /** False while the last source is still shown because the new one has not arrived. */
  fresh: boolean;
  error?: Error;
  onVisible: (start: number, count: number) => void;
}

interface Loaded {
  key: string;
  size: number;
  first: number;
  pages: (Page | undefined)[];
}

const LOOK_AHEAD = 30;

function combine(results: UseQueryResult<Page>[]): {
  pages: (Page | undefined)[];
  error?: Error;
} {
  return {
    pages: results.map(({ data }) => data),
    error: results.find(({ error }) => error)?.error ?? undefined,
  };
}

/** Keeps the rows on screen loaded. Requests for rows that have scrolled away are cancelled. */
export function useRows(
  rowSource: RowSource,
  expected: { columns: Column[]; total: number },
): Rows {
  const size = rowSource.pageSize;
  const [[top, bottom], setWanted] = useState<[number, number]>([0, 1]);
  const first = Math.floor(top / size);
  const wanted = Array.from(
    { length: Math.floor((bottom - 1) / size) - first + 1 },
    (_, index) => first + index,
  );
  const { pages, error } = useQueries({
    queries: wanted.map((page) => pageQuery(rowSource, page)),
    combine,
  });

  // The old rows stay until the new ones are all there, so that an edit does not make the grid blink.
  const [loaded, setLoaded] = useState<Loaded>();
  const ready =
    loaded?.key === rowSource.key ? pages.some(Boolean) : pages.every(Boolean);
  const same =
    loaded?.key === rowSource.key &&
    loaded.first === first &&
    pages.every((page, index) => page === loaded.pages[index]);
  if (ready && !same) setLoaded({ key: rowSource.key, size, first, pages });

  const row = useCallback(
    (index: number) =>
      loaded?.pages[Math.floor(index / loaded.size) - loaded.first]?.rows[
        index % loaded.size
      ],
    [loaded],
  );
  const onVisible = useCallback(
    (start: number, count: number) => {
      const from = Math.floor(Math.max(0, start - LOOK_AHEAD) / size) * size;
      const to = Math.ceil((start + count + LOOK_AHEAD) / size) * size;
      setWanted((old) => (old[0] === from && old[1] === to ? old : [from, to]));
    },
    [size],
  );
  const { columns, total } = loaded?.pages.find(Boolean) ?? expected;
  return {
    columns,
    total,
    row,
    fresh: loaded?.key === rowSource.key,
    error,
    onVisible,
  };
}
