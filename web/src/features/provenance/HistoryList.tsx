import clsx from "clsx";
import {
  FileUp,
  Flag,
  Pencil,
  Play,
  Sheet,
  Trash2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { useHistoryActions, useProject } from "@/state";
import { Badge, Button, formatTimeAgo } from "@/ui";
import { useHistory, type Change } from "./useHistory";

export const icons: Record<string, LucideIcon> = {
  upload: FileUp,
  blank: Sheet,
  edit: Pencil,
  run: Play,
  remove: Trash2,
};

/** Everything that was ever done, the newest first. What was undone stays, and can be gone back to. */
export function HistoryList(): ReactNode {
  return (
    <ol
      aria-label="History"
      tabIndex={0}
      className="h-full overflow-y-auto px-2 pb-2 -outline-offset-2"
    >
      {useHistory()
        ?.toReversed()
        .map((change) => (
          <Entry key={change.id} change={change} />
        ))}
    </ol>
  );
}

function Entry({ change }: { change: Change }): ReactNode {
  const { head } = useProject();
  const { goTo, reopen } = useHistoryActions();
  const Icon = icons[change.kind] ?? Flag;
  const steps = change.steps.length ? change.steps : [change.label];
  return (
    <li className="flex items-start gap-2 rounded-lg px-2.5 py-1 [contain-intrinsic-size:auto_32px] [content-visibility:auto] hover:bg-surface">
      <Icon className="mt-1 text-faint" />
      <div
        className={clsx("min-w-0 grow py-0.5", !change.applied && "text-faint")}
      >
        {change.kind === "run" ? (
          steps.map((step, index) => (
            <p key={index} className="wrap-anywhere">
              {step}
            </p>
          ))
        ) : (
          <p className="truncate">{change.label}</p>
        )}
      </div>
      {!change.applied && <Badge className="mt-0.75">Undone</Badge>}
      {(change.kind === "run" || change.kind === "edit") && change.applied && (
        <Button size="sm" variant="ghost" onClick={() => reopen(change.id)}>
          Edit from here
        </Button>
      )}
      {change.id === head ? (
        <Badge tone="accent" className="mx-2 mt-0.75">
          Now
        </Badge>
      ) : (
        <Button size="sm" variant="ghost" onClick={() => goTo(change.id)}>
          Go here
        </Button>
      )}
      <span className="w-24 shrink-0 py-0.75 text-right text-sm text-faint">
        {formatTimeAgo(change.at)}
      </span>
    </li>
  );
}
