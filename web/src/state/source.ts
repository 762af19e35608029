import { api, type ProjectState } from "@/api";
import { unusedName } from "@/ui";
import { useChange, useProject } from "./project";

export type Pair = [string, string];

/** As much of a script as the page needs to know, to change its lists. */
export interface Source {
  steps: ({ op: string } & Record<string, unknown>)[];
  lists?: Record<string, Pair[]>;
}

/** The script with pairs added to the list that a field of a step names, or to a new one. */
export function withPairs(
  source: Source,
  index: number,
  field: string,
  newName: string,
  pairs: Pair[],
): Source {
  const step = source.steps[index];
  if (!step || !pairs.length) return source;
  const lists = new Map(Object.entries(source.lists ?? {}));
  const name =
    typeof step[field] === "string"
      ? step[field]
      : unusedName(newName, [...lists.keys()]);
  lists.set(name, [...(lists.get(name) ?? []), ...pairs]);
  return {
    ...source,
    steps: source.steps.with(index, { ...step, [field]: name }),
    lists: Object.fromEntries(lists),
  };
}

const keys = new WeakMap<object, number>();
let lastKey = 0;

/**
 * Stands for the script in a query's key, which is serialised at every render. A part of the
 * project that has not changed stays the same object.
 */
export function sourceKey(script: ProjectState["script"]): number | undefined {
  if (!script) return undefined;
  if (!keys.has(script.source)) keys.set(script.source, ++lastKey);
  return keys.get(script.source);
}

export function useSource(): {
  source: Source;
  replace: (source: unknown) => Promise<ProjectState | undefined>;
  pending: boolean;
} {
  const { change, pending } = useChange();
  return {
    source: (useProject().script?.source ?? { steps: [] }) as unknown as Source,
    replace: (source) =>
      change((path) =>
        api.PUT("/api/projects/{project}/script", {
          params: { path },
          body: { source },
        }),
      ),
    pending,
  };
}
