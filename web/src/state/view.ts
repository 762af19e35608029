import { useMemo } from "react";
import type { Facet, Version, View } from "@/api";
import { useDrafts } from "./drafts";
import { useProject } from "./project";

const WHOLE: View = { facets: [], sort: [] };

export function hasChoice(facet: Facet): boolean {
  const { values, patterns, blanks, from, to } = facet;
  return Boolean(values?.length || patterns?.length || blanks || from || to);
}

export function hasFilters(view: View): boolean {
  return view.facets.length > 0 || Boolean(view.search?.text);
}

interface ViewState {
  view: View;
  /** The head when it was last set. Cells typed since then move no row in or out of it. */
  since?: number;
  change: (part: Partial<View>) => void;
  /** Replaces the facet on its column. One that chooses nothing is dropped. */
  setFacet: (facet: Facet) => void;
  clear: () => void;
}

/** How this tab filters and sorts a table, through all its versions. */
export function useViewState({ table, columns }: Version): ViewState {
  const { id, head } = useProject();
  const key = `${id}/${table}`;
  const { view: stored = WHOLE, since } =
    useDrafts((drafts) => drafts.views[key]) ?? {};
  return useMemo(() => {
    const exists = (column: string): boolean =>
      columns.some(({ name }) => name === column);
    const view: View = {
      facets: stored.facets.filter(({ column }) => exists(column)),
      search:
        exists(stored.search?.column ?? "") || !stored.search?.column
          ? stored.search
          : undefined,
      sort: stored.sort.filter(({ column }) => exists(column)),
    };
    const store = (next: View): void =>
      void useDrafts.setState(({ views }) => ({
        views: { ...views, [key]: { view: next, since: head } },
      }));
    const change = (part: Partial<View>): void => store({ ...view, ...part });
    const setFacet = (facet: Facet): void => {
      const at = view.facets.findIndex(({ column }) => column === facet.column);
      const facets =
        at < 0 ? [...view.facets, facet] : view.facets.with(at, facet);
      change({ facets: facets.filter(hasChoice) });
    };
    return { view, since, change, setFacet, clear: () => store(WHOLE) };
  }, [key, stored, since, head, columns]);
}
