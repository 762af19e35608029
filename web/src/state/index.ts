export { useChat, usePendingMessage } from "./chat";
export { useDrafts } from "./drafts";
export { sendEdits, type Shown } from "./edits";
export { useProjectEvents } from "./events";
export { useHistoryActions } from "./history";
export { useLayout, useStoredColumns, type StoredColumns } from "./layout";
export { isWaiting, useKnownTables, usePreview } from "./preview";
export {
  isGone,
  openNewProject,
  ProjectContext,
  projectQuery,
  useChange,
  useProject,
} from "./project";
export {
  CHAT_BOX,
  fillChatBox,
  openPanel,
  pinTable,
  resetScreen,
  showResult,
  showTable,
  showVersion,
  useScreen,
} from "./screen";
export { useDiscarding } from "./discard";
export { useScript, type ScriptEdit } from "./script";
export { useSession, type FillTarget } from "./session";
export {
  useShownTable,
  useTableName,
  type ShownTable,
  type TableProps,
} from "./shownTable";
export {
  sourceKey,
  useSource,
  withPairs,
  type Pair,
  type Source,
} from "./source";
export { useSync } from "./sync";
export { hasChoice, hasFilters, useViewState } from "./view";
