import type { Plugin } from "@/plugins";
import { FillBanner } from "./FillBanner";
import { FillFromExamples, PasteResult, useLearningCommands } from "./menus";
import { useSuggestedCells } from "./useSuggestedCells";

export default {
  slots: {
    tableBanner: FillBanner,
    columnMenu: FillFromExamples,
    tableMenu: PasteResult,
  },
  useCommands: useLearningCommands,
  useGrid: useSuggestedCells,
} satisfies Plugin;
