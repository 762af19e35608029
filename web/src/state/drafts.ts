import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Edit, View } from "@/api";
import type { Shown } from "./edits";

/** What is under way in this tab and not stored yet. It outlasts a reload. */
interface Drafts {
  /** By `project/table`, how it is filtered and sorted, and the head when that was set. */
  views: Record<string, { view: View; since: number }>;
  /** By project, what is typed in the chat box. */
  requests: Record<string, string>;
  /** What is typed in the open cell. */
  cell?: { shown: Shown; edits: Edit[] };
}

export const useDrafts = create<Drafts>()(
  persist((): Drafts => ({ views: {}, requests: {} }), {
    name: "reins.drafts",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);
