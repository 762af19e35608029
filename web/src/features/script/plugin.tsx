import type { Plugin } from "@/plugins";
import { Sentence } from "./Sentence";

export default { slots: { sentence: Sentence } } satisfies Plugin;
