import clsx from "clsx";
import { ChevronRight, Maximize2, Wrench } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Slots } from "@/plugins";
import { Badge, Button, IconButton, Spinner } from "@/ui";
import { Chart } from "./Chart";
import { openChecks } from "./ChecksDialog";
import { isBroken, originOf, placeOf, summariseFindings } from "./findings";
import { STATUSES, StatusIcon } from "./Glyph";
import { useCheckActions, useChecks } from "./useChecks";

/** How the checks stand, beside the script's title. It stays in sight when the card is closed. */
export function ChecksBadge(): ReactNode {
  const findings = useChecks().report?.findings.filter(({ off }) => !off) ?? [];
  const { status, text } = summariseFindings(findings);
  if (!status) return null;
  const { tone, icon } = STATUSES[status];
  return (
    <button
      type="button"
      title={text}
      aria-label={`Checks: ${text}`}
      onClick={() => openChecks()}
      className="flex h-6 items-center rounded-md px-0.5 hover:bg-hover"
    >
      <Badge tone={tone} icon={icon}>
        {findings.filter((finding) => finding.status === status).length}
      </Badge>
    </button>
  );
}

/** In a lower window, the chart would leave no room for the steps. */
const ROOM_FOR_CHART = 800;

/** The chart under the steps. It opens by itself when a check is broken. */
export function ScriptChecks({ script }: Slots["scriptFooter"]): ReactNode {
  const { report, loading } = useChecks();
  const { repair, pending } = useCheckActions();
  const [chosen, setChosen] = useState<boolean>();
  if (report ? report.problems.length : !loading) return null;
  const findings = report?.findings ?? [];
  // A failure that is only inherited goes away with its cause.
  const causes = [...findings.entries()].filter(
    ([, finding]) => isBroken(finding) && typeof finding.cause !== "number",
  );
  const open = chosen ?? (causes.length > 0 && innerHeight >= ROOM_FOR_CHART);
  return (
    <section
      aria-label="Checks of the script"
      className="flex flex-col gap-1.5 border-t pt-1.5"
    >
      <div className="flex items-center gap-1">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setChosen(!open)}
          className="flex h-6 min-w-0 grow items-center gap-1.5 rounded-md px-1"
        >
          <ChevronRight
            className={clsx(
              "text-faint transition-transform",
              open && "rotate-90",
            )}
          />
          <span className="font-semibold">Checks</span>
          <span className="truncate text-sm text-muted">
            {report ? summariseFindings(findings).text : <Spinner />}
          </span>
        </button>
        <IconButton
          size="sm"
          icon={Maximize2}
          label="Open the checks"
          onClick={() => openChecks()}
        />
      </div>
      {causes.map(([index, finding]) => (
        <div key={index} className="flex items-start gap-2 pl-1">
          <StatusIcon status={finding.status} />
          <button
            type="button"
            onClick={() =>
              openChecks({ place: placeOf(finding), finding: index })
            }
            className="min-w-0 grow rounded-md text-left wrap-anywhere hover:bg-hover"
          >
            {finding.sentence.text}{" "}
            <span className="text-sm text-muted">{originOf(finding)}</span>
          </button>
          <Button
            size="sm"
            icon={Wrench}
            disabled={pending}
            onClick={() => repair({ check: finding.sentence.text })}
          >
            Repair
          </Button>
        </div>
      ))}
      {open && report && (
        <Chart
          compact
          report={report}
          steps={script.steps}
          onPick={(place) => openChecks({ place })}
        />
      )}
    </section>
  );
}
