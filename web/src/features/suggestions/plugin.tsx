import { Lightbulb } from "lucide-react";
import type { Plugin } from "@/shell";
import { SuggestionCount, Suggestions } from "./Suggestions";

export default {
  panels: [
    {
      id: "suggestions",
      title: "Suggestions",
      icon: Lightbulb,
      Content: Suggestions,
      Badge: SuggestionCount,
    },
  ],
} satisfies Plugin;
