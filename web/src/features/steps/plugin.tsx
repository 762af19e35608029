import type { Plugin } from "@/shell";
import { ColumnSteps, useStepCommands } from "./menus";

export default {
  slots: { columnMenu: ColumnSteps },
  useCommands: useStepCommands,
} satisfies Plugin;
