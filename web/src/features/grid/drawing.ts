import type { Palette } from "@/ui";
import { FONT, shorten } from "@/ui/canvas";
import { describeKind } from "./kinds";
import type { Column, Status } from "./rowSource";

export const NAME_HEIGHT = 32;
export const PADDING = 9;
const MARK_WIDTH = 23;
const MENU_WIDTH = 22;
const DIGIT_WIDTH = 8.5;

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Context = CanvasRenderingContext2D;

function outline(context: Context, path: string, x: number, y: number): void {
  context.save();
  context.translate(x, y);
  context.strokeStyle = context.fillStyle;
  context.lineWidth = 1.2;
  context.lineCap = context.lineJoin = "round";
  context.stroke(new Path2D(path));
  context.restore();
}

export function statusColors(
  status: Status | undefined,
  palette: Palette,
): { ink: string; fill: string } | undefined {
  if (status === "added")
    return { ink: palette.good, fill: palette["good-soft"] };
  if (status === "removed")
    return { ink: palette.bad, fill: palette["bad-soft"] };
  return undefined;
}

const SIGNS = { same: "", added: "+", removed: "−" };

/** A column's type, name and label, and the arrow of its menu. */
export function drawName(
  context: Context,
  rect: Rect,
  column: Column,
  palette: Palette,
  state: { selected: boolean; menu: boolean },
): void {
  const middle = rect.y + NAME_HEIGHT / 2 + 0.5;
  const left = rect.x + PADDING;
  const colors = statusColors(column.status, palette);
  const fill = state.selected ? palette["accent-soft"] : colors?.fill;
  if (fill) {
    context.fillStyle = fill;
    context.fillRect(rect.x, rect.y, rect.width, rect.height);
  }
  context.textBaseline = "middle";
  context.fillStyle = colors?.ink ?? palette.faint;
  const { mark } = describeKind(column);
  context.font = `500 10px ${FONT}`;
  if ("text" in mark) context.fillText(mark.text, left, middle);
  else outline(context, mark.path, left + 1, middle - 7);
  if (state.menu)
    outline(
      context,
      "M3 4.5l3 3 3-3",
      rect.x + rect.width - MENU_WIDTH + 2,
      middle - 6.5,
    );

  context.font = `600 12.5px ${FONT}`;
  context.fillStyle =
    colors?.ink ?? (state.selected ? palette.accent : palette.ink);
  const name = column.was
    ? `${column.name} (was ${column.was})`
    : `${SIGNS[column.status ?? "same"]} ${column.name}`.trimStart();
  const room =
    rect.width - PADDING - MARK_WIDTH - (state.menu ? MENU_WIDTH : 6);
  const label = column.label;
  const lift = label ? 6 : 0;
  const start = left + MARK_WIDTH;
  context.fillText(shorten(context, name, room), start, middle - lift);
  if (label) {
    context.font = `400 11px ${FONT}`;
    context.fillStyle = palette.muted;
    context.fillText(shorten(context, label, room), start, middle + 8);
  }
}

/** The line through a removed cell. */
export function drawStrike(
  context: Context,
  rect: Rect,
  text: string,
  alignRight: boolean,
  color: string,
): void {
  const width = Math.min(
    context.measureText(text).width,
    rect.width - 2 * PADDING,
  );
  const left = alignRight
    ? rect.x + rect.width - PADDING - width
    : rect.x + PADDING;
  context.fillStyle = color;
  context.fillRect(left, Math.round(rect.y + rect.height / 2), width, 1);
}

/** The corner of a changed cell, so that colour is not its only mark. */
export function drawCorner(context: Context, rect: Rect, color: string): void {
  context.fillStyle = color;
  context.fill(new Path2D(`M${rect.x + 1} ${rect.y + 1}h6l-6 6z`));
}

/** The mark of an added row. */
export function drawPlus(context: Context, rect: Rect, color: string): void {
  context.fillStyle = color;
  outline(context, "M0 2.5h5M2.5 0v5", rect.x + 2, rect.y + 3);
}

/** A number that is too long loses its end, visibly. Aligned right, it would lose its first digits. */
export function fitNumber(text: string, width: number): string {
  const room = width - 2 * PADDING;
  return textWidth(text) <= room
    ? text
    : `${text.slice(0, Math.max(0, Math.floor(room / DIGIT_WIDTH) - 1))}…`;
}

/** An estimate, which needs no canvas. */
function textWidth(text: string): number {
  const start = text.slice(0, 100);
  const digits = start.replace(/\D/g, "").length;
  return digits * DIGIT_WIDTH + (start.length - digits) * 7.2;
}

/** A width that fits the name and most of the values. */
export function fitWidth(
  { name, label }: Pick<Column, "name" | "label">,
  values: (string | null | undefined)[],
): number {
  const lengths = values
    .map((value) => textWidth(value ?? ""))
    .sort((a, b) => a - b);
  const usual = lengths[Math.floor(lengths.length * 0.95)] ?? 0;
  const wanted = Math.max(
    Math.max(name.length * 7.4, (label?.length ?? 0) * 5.6) +
      PADDING +
      MARK_WIDTH +
      MENU_WIDTH +
      6,
    usual + 2 * PADDING + 4,
  );
  return Math.round(Math.min(300, Math.max(104, wanted)));
}
