import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, call } from "@/api";
import type { GridExtension } from "@/plugins";
import { useProject, type TableProps } from "@/state";
import { useFill, useFollowEdits } from "./useFill";

const BLOCK_ROWS = 200;
/** In a sorted view, every row on screen may be in a block of its own. */
const MOST_BLOCKS = 80;
const UNFIT = "(does not fit)";

type Cells = (string | null)[] | undefined;

function combineBlocks(results: { data?: Cells }[]): Cells[] {
  return results.map(({ data }) => data);
}

/** The suggestion's cells, fetched by block as the grid draws them. */
export function useSuggestedCells(table: TableProps): GridExtension {
  useFollowEdits(table);
  const path = { project: useProject().id, version: table.version.id };
  const { column, found } = useFill(table);
  const formula = found?.cautious;
  const [blocks, setBlocks] = useState<number[]>([]);
  const cells = useQueries({
    queries: formula
      ? blocks.map((block) => ({
          queryKey: [
            "formula",
            path.project,
            path.version,
            "cells",
            formula,
            block,
          ],
          staleTime: Infinity,
          queryFn: () =>
            call(
              api.GET(
                "/api/projects/{project}/versions/{version}/formula/cells",
                {
                  params: {
                    path,
                    query: {
                      formula,
                      start: block * BLOCK_ROWS,
                      count: BLOCK_ROWS,
                    },
                  },
                },
              ),
            ),
        }))
      : [],
    combine: combineBlocks,
  });

  const ghost = useMemo(() => {
    if (!formula) return undefined;
    return (name: string, row: number): string | undefined => {
      if (name !== column) return undefined;
      const block = Math.floor(row / BLOCK_ROWS);
      if (!blocks.includes(block))
        // The grid may be in the middle of rendering.
        queueMicrotask(() =>
          setBlocks((known) =>
            known.includes(block)
              ? known
              : [...known, block].slice(-MOST_BLOCKS),
          ),
        );
      const cell = cells[blocks.indexOf(block)]?.[row % BLOCK_ROWS];
      return cell === null ? UNFIT : cell;
    };
  }, [formula, column, blocks, cells]);
  return { ghost };
}
