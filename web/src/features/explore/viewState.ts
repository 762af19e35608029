import { useMemo } from "react";
import { create } from "zustand";
import { useProject, type Schemas, type Version } from "@/api";

export type Facet = Schemas["Facet"];
export type Search = Schemas["ViewSearch"];
export type SortKey = Schemas["ViewSort"];

export interface View {
  facets: Facet[];
  search?: Search;
  sort: SortKey[];
}

const WHOLE: View = { facets: [], sort: [] };

const useViews = create<Record<string, View>>(() => ({}));

export function chooses(facet: Facet): boolean {
  const { values, patterns, blanks, from, to } = facet;
  return Boolean(values?.length || patterns?.length || blanks || from || to);
}

export function filters(view: View): boolean {
  return view.facets.length > 0 || Boolean(view.search?.text);
}

export interface ViewState {
  view: View;
  change: (part: Partial<View>) => void;
  /** Replaces the facet on its column. One that chooses nothing is dropped. */
  setFacet: (facet: Facet) => void;
  clear: () => void;
}

/** How this tab filters and sorts a table, through all its versions. */
export function useViewState({ table, columns }: Version): ViewState {
  const key = `${useProject().id}/${table}`;
  const stored = useViews((views) => views[key]) ?? WHOLE;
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
    const change = (part: Partial<View>): void =>
      useViews.setState({ [key]: { ...view, ...part } });
    const setFacet = (facet: Facet): void => {
      const at = view.facets.findIndex(({ column }) => column === facet.column);
      const facets =
        at < 0 ? [...view.facets, facet] : view.facets.with(at, facet);
      change({ facets: facets.filter(chooses) });
    };
    return {
      view,
      change,
      setFacet,
      clear: () => useViews.setState({ [key]: WHOLE }),
    };
  }, [key, stored, columns]);
}

export function toggled(items: string[] | undefined, item: string): string[] {
  return items?.includes(item)
    ? items.filter((other) => other !== item)
    : [...(items ?? []), item];
}
