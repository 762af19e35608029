import clsx from "clsx";
import { useRef, type ReactNode } from "react";

interface Props {
  label: string;
  /** The panel that is sized lies to the right of the splitter, or below it. */
  panel: "right" | "below";
  size: number;
  min: number;
  max: number;
  onSize: (size: number) => void;
}

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: 24,
  ArrowUp: 24,
  ArrowRight: -24,
  ArrowDown: -24,
};

export function Splitter({
  label,
  panel,
  size,
  min,
  max,
  onSize,
}: Props): ReactNode {
  const farEdge = useRef(0);
  const axis = panel === "right" ? "clientX" : "clientY";
  const resize = (wanted: number): void =>
    onSize(Math.min(max, Math.max(min, wanted)));
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={panel === "right" ? "vertical" : "horizontal"}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      className={clsx(
        "relative z-10 shrink-0 touch-none bg-line outline-none select-none after:absolute hover:bg-accent focus-visible:bg-accent focus-visible:ring-1 focus-visible:ring-accent",
        panel === "right"
          ? "w-px cursor-col-resize after:inset-y-0 after:-right-1.5 after:left-0"
          : "h-px cursor-row-resize after:inset-x-0 after:-inset-y-1",
      )}
      onPointerDown={(event) => {
        farEdge.current = event[axis] + size;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          resize(farEdge.current - event[axis]);
      }}
      onKeyDown={(event) => resize(size + (KEY_STEPS[event.key] ?? 0))}
    />
  );
}
