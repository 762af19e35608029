import { create } from "zustand";
import type { Version } from "@/api";

/** The column that is being filled in by example. */
export interface FillTarget {
  project: string;
  table: string;
  column: string;
  /** The person asked for a suggestion, so they are also told when there is none. */
  asked: boolean;
}

/** What this tab remembers, across projects, until it is reloaded. */
interface Session {
  /** Whole rows or columns that were copied. They are pasted as such while the clipboard holds `text`. */
  copied?: {
    text: string;
    version: Version;
    columns?: string[];
    positions?: number[];
    /** Pasting moves them. */
    cut?: boolean;
  };
  /** The steps that were last discarded, and the change from which they redid earlier ones. */
  discarded?: {
    project: string;
    head: number;
    source: unknown;
    revises?: number;
  };
  closedBanners: string[];
  fillTarget?: FillTarget;
  /** Columns whose suggestion was turned down. They get another only on request. */
  declinedFills: string[];
}

export const useSession = create<Session>(() => ({
  closedBanners: [],
  declinedFills: [],
}));
