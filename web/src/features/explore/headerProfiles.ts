import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, call, useProject, type Schemas, type Version } from "@/api";
import { FONT } from "@/features/grid/drawing";
import { openPanel, type GridExtension, type HeaderArea } from "@/shell";
import { useSettled } from "./queries";

type Profile = Schemas["Profile"];

/** Columns are profiled as they scroll into sight, this many at a time. */
const BATCH = 12;
const MOST_BATCHES = 8;
const CHART_HEIGHT = 16;

export function share(part: number, whole: number): string {
  const percent = (100 * part) / Math.max(1, whole);
  if (percent > 0 && percent < 1) return "<1%";
  return percent > 99 && percent < 100 ? ">99%" : `${Math.round(percent)}%`;
}

export function useHeaderProfiles(shown: Version): GridExtension["header"] {
  const project = useProject().id;
  const version = useSettled(shown, 200);
  const [batches, setBatches] = useState([0]);
  const { data: profiles } = useQuery({
    queryKey: ["profiles", project, version.id, batches],
    queryFn: async ({ signal }) => {
      const found = new Map<string, Profile>();
      for (const first of batches) {
        const params = {
          path: { project, version: version.id },
          query: { first, count: BATCH },
        };
        const batch = await call(
          api.GET("/api/projects/{project}/versions/{version}/profiles", {
            params,
            signal,
          }),
        );
        batch.forEach((profile, index) =>
          found.set(version.columns[first + index]?.name ?? "", profile),
        );
      }
      return found;
    },
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  return useMemo(() => {
    function draw(area: HeaderArea): void {
      const profile = profiles?.get(area.column);
      if (profile) drawProfile(area, profile);
      const index = version.columns.findIndex(
        ({ name }) => name === area.column,
      );
      const first = index - (index % BATCH);
      if (index >= 0 && !batches.includes(first))
        setBatches((known) =>
          known.includes(first)
            ? known
            : [...known, first].slice(-MOST_BATCHES),
        );
    }
    return {
      height: 38,
      draw,
      onClick: (column) => openPanel("explore", column),
    };
  }, [profiles, version, batches]);
}

function drawProfile(
  { context, rect, palette }: HeaderArea,
  profile: Profile,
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
      count * 20 < rows ? `${count.toLocaleString("en")}×` : share(count, rows);
    const commonest = count > 1 ? `${often} ${text}` : "No repeats";
    context.fillText(fitted(context, commonest, width), x, y + 9);
  }
  context.globalAlpha = 1;
  const gaps = missing > 0 ? `${share(missing, rows)} blank` : "";
  const kinds = `${distinct.toLocaleString("en")} distinct`;
  context.fillStyle = palette.warn;
  context.fillText(fitted(context, gaps, width), x, y + 30);
  const used = gaps ? context.measureText(gaps).width + 6 : 0;
  context.fillStyle = palette.faint;
  if (
    distinct > 0 &&
    (!gaps || used + context.measureText(kinds).width <= width)
  )
    context.fillText(fitted(context, kinds, width), x + used, y + 30);
  context.restore();
}

function fitted(
  context: CanvasRenderingContext2D,
  text: string,
  width: number,
): string {
  if (context.measureText(text).width <= width) return text;
  let short = text.slice(0, Math.ceil(width / 3));
  while (short && context.measureText(`${short}…`).width > width)
    short = short.slice(0, -1);
  return `${short}…`;
}
