import charts from "@/features/charts/plugin";
import checks from "@/features/checks/plugin";
import explore from "@/features/explore/plugin";
import exporting from "@/features/export/plugin";
import learning from "@/features/learning/plugin";
import library from "@/features/library/plugin";
import model from "@/features/model/plugin";
import reading from "@/features/reading/plugin";
import reviews from "@/features/reviews/plugin";
import script from "@/features/script/plugin";
import steps from "@/features/steps/plugin";
import type { Plugin } from "@/plugins";

/** Where several fill one slot, their parts appear in this order. */
export const PLUGINS: Plugin[] = [
  charts,
  reviews,
  checks,
  explore,
  library,
  exporting,
  learning,
  model,
  reading,
  script,
  steps,
];
