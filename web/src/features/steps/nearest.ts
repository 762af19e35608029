import type { Form } from "./draft";

const MOST_FORMS = 3;
/** A word that more titles than this have, such as “column”, tells none of them apart. */
const MOST_SHARING = 4;
const FILLERS = new Set(["the", "and", "into", "with", "from", "how", "one"]);

type Named = Pick<Form, "op" | "title" | "about">;

function stems(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const telling = words.filter((word) => !FILLERS.has(word));
  return new Set(
    telling.map((word) => word.replace(/(ing|ed|es|e|s)$/, "").slice(0, 6)),
  );
}

/** The forms whose titles share a telling word with the request, the nearest first. */
export function nearestForms<T extends Named>(
  request: string,
  forms: T[],
): T[] {
  const said = [...stems(request)];
  const titles = forms.map(({ op, title }) => stems(`${op} ${title}`));
  const sharing = (word: string): number =>
    titles.filter((title) => title.has(word)).length;
  return forms
    .flatMap((form, index) => {
      const shared = said.filter((word) => titles[index]?.has(word));
      if (shared.every((word) => sharing(word) > MOST_SHARING)) return [];
      const about = stems(form.about);
      const score =
        shared.reduce((sum, word) => sum + 1 / sharing(word), 0) +
        said.filter((word) => about.has(word)).length / 10;
      return [{ form, score }];
    })
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MOST_FORMS)
    .map(({ form }) => form);
}
