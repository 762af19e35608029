import clsx from "clsx";
import {
  ArrowDown,
  Check,
  CircleCheck,
  CircleDashed,
  CircleX,
  Minus,
  Shield,
  TriangleAlert,
  X,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api";
import type { Tone } from "@/ui";
import type { Status } from "./findings";

type Look = Pick<Schemas["Mark"], "writes" | "state" | "warns">;

const STATES: Record<
  Schemas["CheckState"],
  { words: string; icon?: LucideIcon }
> = {
  holds: { words: "checks hold", icon: Check },
  not_yet: { words: "a check is not met yet", icon: Minus },
  unchecked: { words: "nothing to check", icon: Minus },
  inherits: { words: "inherits a failure", icon: ArrowDown },
  arises: { words: "a failure arises", icon: X },
};

export function stateInWords({ state, warns }: Look): string | undefined {
  const words = state ? STATES[state].words : undefined;
  return warns ? words?.replace("failure", "warning") : words;
}

function colours({ state, warns, writes }: Look): string {
  if (state === "arises")
    return warns
      ? "border-warn bg-warn text-surface"
      : "border-bad bg-bad text-surface";
  if (state === "inherits")
    return warns
      ? "border-warn bg-warn-soft text-warn"
      : "border-bad bg-bad-soft text-bad";
  if (state === "holds") return "border-good bg-good-soft text-good";
  return clsx(
    "border-faint text-muted",
    writes ? "bg-line-strong" : "bg-surface",
  );
}

/** A square writes and a circle reads. The sign inside says what its colour says. */
export function Glyph(look: Look): ReactNode {
  const Icon = look.state && STATES[look.state].icon;
  return (
    <span
      className={clsx(
        "grid shrink-0 place-items-center border",
        look.writes ? "size-4 rounded-[3px]" : "size-3.5 rounded-full",
        colours(look),
      )}
    >
      {Icon && <Icon className="size-2.5" strokeWidth={3.5} />}
    </span>
  );
}

const LEGEND: [string, Look][] = [
  ["Reads", { writes: false, warns: false }],
  ["Writes", { writes: true, warns: false }],
  ["Holds", { writes: true, warns: false, state: "holds" }],
  ["Fails first here", { writes: true, warns: false, state: "arises" }],
  ["Inherits", { writes: true, warns: false, state: "inherits" }],
  ["Not met yet", { writes: true, warns: false, state: "not_yet" }],
];

export function Legend(): ReactNode {
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted"
    >
      {LEGEND.map(([words, look]) => (
        <li key={words} className="flex items-center gap-1">
          <Glyph {...look} />
          {words}
        </li>
      ))}
    </ul>
  );
}

export const STATUSES: Record<
  Status,
  { icon: LucideIcon; tone: Tone; text: string; words: string }
> = {
  guard: { icon: Shield, tone: "neutral", text: "text-faint", words: "Guards" },
  pass: { icon: CircleCheck, tone: "good", text: "text-good", words: "Passes" },
  warn: {
    icon: TriangleAlert,
    tone: "warn",
    text: "text-warn",
    words: "Warns",
  },
  fail: { icon: CircleX, tone: "bad", text: "text-bad", words: "Fails" },
  unchecked: {
    icon: CircleDashed,
    tone: "neutral",
    text: "text-faint",
    words: "Unchecked",
  },
};

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const { icon: Icon, text, words } = STATUSES[status];
  return (
    <Icon
      role="img"
      aria-label={words}
      aria-hidden={false}
      className={clsx("mt-1 shrink-0", text)}
    />
  );
}
