import { create } from "zustand";
import type { ProjectState } from "@/api";

export interface PendingMessage {
  text: string;
  /** The last message at the time it was sent. */
  after?: number;
}

/** How one of this tab's edits moved a project's head. */
interface HeadMove {
  project: string;
  revision: number;
  from: number;
  to: number;
}

/** What is under way between this tab and the server. */
interface Sync {
  connected: boolean;
  /** How far the running job, or the preview, has come since the project last changed. */
  stage?: string;
  /** The files that are being uploaded, in words. */
  uploading?: string;
  /** By project, the chat message that the server has not answered yet. */
  pendingMessages: Record<string, PendingMessage | undefined>;
  /** The reply to the last grid edit or undo, while it is on its way. */
  lastEdit?: Promise<ProjectState>;
  /** The grid shows something that the versions on hand still lack. */
  saving: boolean;
  /** The moves of this tab's latest edits, if they left every row in its place. */
  ownMoves: HeadMove[];
}

export const useSync = create<Sync>(() => ({
  connected: true,
  pendingMessages: {},
  saving: false,
  ownMoves: [],
}));
