import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { StepView } from "@/api";

/** The imported code that a step came from, and what it does that may surprise. */
export function StepOrigin({ step }: { step: StepView }): ReactNode {
  const { origin, place } = step;
  if (!origin) return null;
  return (
    <div className="mt-0.5 text-sm">
      <p className="flex gap-2 text-faint">
        <span className="shrink-0">
          {origin.is_edited ? `was ${place}` : place}
        </span>
        <code className="min-w-0 truncate" title={origin.code}>
          {origin.code}
        </code>
      </p>
      {origin.warnings?.map((warning) => (
        <p key={warning} className="flex gap-1 text-warn">
          <TriangleAlert aria-label="Warning" className="mt-0.5 shrink-0" />
          {warning}
        </p>
      ))}
    </div>
  );
}
