import type { Plugin } from "@/plugins";
import { ColumnSteps, StepOptions, useStepCommands } from "./menus";

export default {
  slots: { columnMenu: ColumnSteps, stepMenu: StepOptions },
  useCommands: useStepCommands,
} satisfies Plugin;
