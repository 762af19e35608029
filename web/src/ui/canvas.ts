export const FONT = '"Inter Digits", "Inter Variable", system-ui, sans-serif';

/** Cuts a text down to a width, and ends it with an ellipsis. */
export function shorten(
  context: CanvasRenderingContext2D,
  text: string,
  width: number,
): string {
  if (context.measureText(text).width <= width) return text;
  let kept = text.slice(0, Math.ceil(width / 3));
  while (kept && context.measureText(`${kept}…`).width > width)
    kept = kept.slice(0, -1);
  return `${kept}…`;
}
