interface Spot {
  step: number;
  column: number;
}

/** The mark that a key leads to. Marks are in the order of their steps, and then of their columns. */
export function markAfter(
  marks: Spot[],
  from: number,
  key: string,
): number | undefined {
  const here = marks[from];
  if (!here) return undefined;
  const nearestIn = (step: number | undefined): number => {
    const distance = ({ column }: Spot): number =>
      Math.abs(column - here.column);
    const row = marks.filter((mark) => mark.step === step);
    const [nearest] = row.toSorted((a, b) => distance(a) - distance(b));
    return nearest ? marks.indexOf(nearest) : from;
  };
  const moves: Record<string, () => number> = {
    ArrowLeft: () => Math.max(from - 1, 0),
    ArrowRight: () => Math.min(from + 1, marks.length - 1),
    ArrowUp: () =>
      nearestIn(marks.findLast(({ step }) => step < here.step)?.step),
    ArrowDown: () =>
      nearestIn(marks.find(({ step }) => step > here.step)?.step),
    Home: () => 0,
    End: () => marks.length - 1,
  };
  return moves[key]?.();
}
