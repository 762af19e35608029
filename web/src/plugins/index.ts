export {
  PluginsContext,
  Slot,
  useGridExtensions,
  usePanels,
  usePluginCommands,
} from "./registry";
export type * from "./types";
