import type { Schemas } from "@/api";
import type { HeaderArea } from "@/plugins";
import { formatPercent } from "@/ui";
import { FONT, shorten } from "@/ui/canvas";

const CHART_HEIGHT = 16;

/** A histogram or the commonest values, above the counts of blanks and distinct values. */
export function drawProfile(
  { context, rect, palette }: HeaderArea,
  profile: Schemas["Profile"],
): void {
  const { rows, missing, distinct, bins, top } = profile;
  const { x, y, width } = rect;
  context.save();
  context.font = `10.5px ${FONT}`;
  context.textAlign = "left";
  context.textBaseline = "alphabetic";
  context.fillStyle = palette.accent;
  if (bins.length > 1) {
    const [tallest, step] = [
      Math.max(...bins.map(({ count }) => count)),
      width / bins.length,
    ];
    context.globalAlpha = 0.6;
    bins.forEach(({ count }, index) => {
      const height = count && Math.max(1.5, (CHART_HEIGHT * count) / tallest);
      context.fillRect(
        x + index * step,
        y + CHART_HEIGHT - height,
        Math.max(1, step - 1),
        height,
      );
    });
  } else if (top[0]) {
    context.fillStyle = palette.line;
    context.fillRect(x, y + CHART_HEIGHT - 3, width, 3);
    context.fillStyle = palette.accent;
    let start = x;
    top.forEach(({ count }, index) => {
      context.globalAlpha = 0.7 - 0.2 * index;
      context.fillRect(
        start,
        y + CHART_HEIGHT - 3,
        Math.max(0, (width * count) / rows - 1),
        3,
      );
      start += (width * count) / rows;
    });
    context.globalAlpha = 1;
    context.fillStyle = palette.muted;
    const { count, text } = top[0];
    const often =
      count * 20 < rows
        ? `${count.toLocaleString("en")}×`
        : formatPercent(count, rows);
    const commonest = count > 1 ? `${often} ${text}` : "No repeats";
    context.fillText(shorten(context, commonest, width), x, y + 9);
  }
  context.globalAlpha = 1;
  const gaps = missing > 0 ? `${formatPercent(missing, rows)} blank` : "";
  const kinds = `${distinct.toLocaleString("en")} distinct`;
  context.fillStyle = palette.warn;
  context.fillText(shorten(context, gaps, width), x, y + 30);
  const used = gaps ? context.measureText(gaps).width + 6 : 0;
  context.fillStyle = palette.faint;
  if (
    distinct > 0 &&
    (!gaps || used + context.measureText(kinds).width <= width)
  )
    context.fillText(shorten(context, kinds, width), x + used, y + 30);
  context.restore();
}
