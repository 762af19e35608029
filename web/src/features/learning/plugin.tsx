import type { Plugin } from "@/shell";
import { FillFromExamples, PasteResult, useLearningCommands } from "./menus";
import { SuggestionBanner } from "./SuggestionBanner";
import { useSuggestedCells } from "./useSuggestedCells";

export default {
  slots: {
    tableBanner: SuggestionBanner,
    columnMenu: FillFromExamples,
    tableMenu: PasteResult,
  },
  useCommands: useLearningCommands,
  useGrid: useSuggestedCells,
} satisfies Plugin;
