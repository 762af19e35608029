import { download } from "@/ui";

/** Saves the chart in a figure as an SVG file, in the colours that it has on screen. */
export function savePicture(figure: HTMLElement | null, title: string): void {
  const svg = figure?.querySelector("svg");
  if (!svg) return;
  const style = getComputedStyle(svg);
  const colour = (name: string): string => style.getPropertyValue(name).trim();
  const copy = svg.cloneNode(true) as SVGElement;
  copy.setAttribute("font-family", "sans-serif");
  copy.style.background = "var(--color-surface)";
  const text = new XMLSerializer()
    .serializeToString(copy)
    .replaceAll(/var\((--color-[\w-]+)\)/g, (_, name: string) => colour(name));
  const url = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  download(url, `${title}.svg`);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
