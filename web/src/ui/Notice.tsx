import clsx from "clsx";
import {
  CircleAlert,
  CircleCheck,
  Info,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";

// Each tone has its own icon, so that colour never speaks alone.
export const tones = {
  neutral: { icon: Info, text: "text-muted", fill: "bg-hover" },
  accent: { icon: Info, text: "text-accent", fill: "bg-accent-soft" },
  good: { icon: CircleCheck, text: "text-good", fill: "bg-good-soft" },
  warn: { icon: TriangleAlert, text: "text-warn", fill: "bg-warn-soft" },
  bad: { icon: CircleAlert, text: "text-bad", fill: "bg-bad-soft" },
};

export type Tone = keyof typeof tones;

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  /** Buttons at the end of the line. */
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({
  tone = "neutral",
  icon,
  actions,
  className,
  children,
}: Props): ReactNode {
  const Icon = icon ?? tones[tone].icon;
  return (
    <div
      role={tone === "bad" ? "alert" : undefined}
      className={clsx(
        "flex items-start gap-2 rounded-lg px-2.5 py-2",
        tones[tone].fill,
        className,
      )}
    >
      <Icon className={clsx("mt-0.5", tones[tone].text)} />
      <div className="min-w-0 grow wrap-anywhere">{children}</div>
      {actions}
    </div>
  );
}

/** A notice across the whole width, above the grid. */
export function Banner({
  tone = "neutral",
  icon,
  actions,
  className,
  children,
}: Props): ReactNode {
  const Icon = icon ?? tones[tone].icon;
  return (
    <div
      className={clsx(
        "flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-3 py-1.5",
        tones[tone].fill,
        className,
      )}
    >
      <Icon className={tones[tone].text} />
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">{children}</div>
      <div className="flex items-center gap-2">{actions}</div>
    </div>
  );
}

export function Badge({
  tone = "neutral",
  icon: Icon,
  className,
  children,
}: Omit<Props, "actions">): ReactNode {
  const { fill, text } = tones[tone];
  return (
    <span
      className={clsx(
        "inline-flex h-4.5 shrink-0 items-center gap-1 rounded-sm px-1.5 text-xs font-medium whitespace-nowrap tabular-nums",
        fill,
        text,
        className,
      )}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
