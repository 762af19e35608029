import type { Completion } from "@/ui";

export interface Term {
  text: string;
  /** Such as "column" or "in Region". */
  detail: string;
}

const MOST = 6;
const MOST_WORDS = 4;

/** The terms that the end of a request may be the start of, those that match more of it first. */
export function completeTerms(request: string, terms: Term[]): Completion[] {
  const starts = [...request.matchAll(/(?<=^|[\s"'(,])[^\s"'(,]/g)]
    .map(({ index }) => index)
    .slice(-MOST_WORDS);
  const found = new Map<string, Completion>();
  for (const start of starts) {
    const begun = request.slice(start).toLowerCase();
    if (begun.length < 2) continue;
    for (const { text, detail } of terms) {
      const fits =
        text.length > begun.length && text.toLowerCase().startsWith(begun);
      if (fits && !found.has(text))
        found.set(text, {
          label: text,
          detail,
          text: `${request.slice(0, start)}${text} `,
        });
    }
  }
  return [...found.values()].slice(0, MOST);
}
