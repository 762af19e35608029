/** More pairs than this make a sentence too long to read. */
const MOST_IN_SENTENCE = 4;

/** A script of one step, which gives each first text of a pair the second. */
export function makeRecodeScript(
  table: string,
  column: string,
  pairs: [string, string][],
): object {
  const step = { op: "recode", tables: [table], columns: [column] };
  if (pairs.length <= MOST_IN_SENTENCE)
    return {
      steps: [{ ...step, pairs: pairs.map(([from, to]) => ({ from, to })) }],
    };
  const list = `${column}_spellings`;
  return { steps: [{ ...step, list }], lists: { [list]: pairs } };
}

/** Pairs from several groups as one recoding: a value that is merged into one that is merged goes with it. */
export function combinePairs(pairs: [string, string][]): [string, string][] {
  const next = new Map<string, string>();
  const end = (text: string): string => {
    const further = next.get(text);
    return further === undefined ? text : end(further);
  };
  for (const [from, to] of pairs)
    if (end(from) !== end(to)) next.set(end(from), end(to));
  return [...next.keys()].map((from) => [from, end(from)]);
}
