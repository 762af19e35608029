export { Button, IconButton } from "./Button";
export { Completing, type Completion } from "./Completing";
export { Dialog, DialogFrame, SubmitOrCancel } from "./Dialog";
export { askName, confirm, Dialogs, openDialog } from "./dialogs";
export { DownloadDialog } from "./DownloadDialog";
export { EmptyState } from "./EmptyState";
export { ErrorBoundary } from "./ErrorBoundary";
export {
  Checkbox,
  control,
  Field,
  Input,
  Segmented,
  Select,
  Textarea,
} from "./fields";
export { FileDrop } from "./FileDrop";
export { describeFiles, download, downloadOrExplain, pickFiles } from "./files";
export {
  count,
  formatBytes,
  formatPercent,
  formatTimeAgo,
  unusedName,
} from "./format";
export {
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  PointMenu,
  SubMenu,
} from "./Menu";
export { Badge, Banner, Notice, type Tone } from "./Notice";
export { askForCells } from "./PasteDialog";
export { Shortcut } from "./Shortcut";
export { Spelling } from "./Spelling";
export { Spinner } from "./Spinner";
export { Splitter } from "./Splitter";
export { toggleTheme, usePalette, useTheme, type Palette } from "./theme";
export { dismissError, toast, Toasts } from "./toasts";
export { Tooltip } from "./Tooltip";
export { useFocusKeeper } from "./useFocusKeeper";
export { useDebounced } from "./useDebounced";
