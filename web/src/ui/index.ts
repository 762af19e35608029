export { Button, IconButton } from "./Button";
export { Dialog, SubmitOrCancel } from "./Dialog";
export { askName, confirm, openDialog } from "./dialogs";
export { EmptyState } from "./EmptyState";
export { Checkbox, Field, Input, Segmented, Select, Textarea } from "./fields";
export { FileDrop } from "./FileDrop";
export { download, pickFiles } from "./files";
export { ago, bytes, count, share } from "./format";
export {
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  PointMenu,
  SubMenu,
} from "./Menu";
export { Badge, Banner, Notice, type Tone } from "./Notice";
export { Shortcut } from "./Shortcut";
export { Spinner } from "./Spinner";
export { usePalette, type Palette } from "./theme";
export { toast } from "./toasts";
export { Tooltip } from "./Tooltip";
export { Completing, type Completion } from "./Completing";
export { useSettled } from "./useSettled";
