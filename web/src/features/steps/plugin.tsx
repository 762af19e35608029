import type { Plugin } from "@/plugins";
import { ColumnSteps, StepOptions, useStepCommands } from "./menus";
import { NearestForms } from "./NearestForms";

export default {
  slots: {
    columnMenu: ColumnSteps,
    stepMenu: StepOptions,
    message: NearestForms,
  },
  useCommands: useStepCommands,
} satisfies Plugin;
