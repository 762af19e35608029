import type { ReactNode } from "react";
import type { Schemas } from "@/api";
import { useSource } from "@/state";
import { Button, count, formatPercent, Notice, Spelling } from "@/ui";

/** This many near misses are in sight; the rest are among the unmatched keys. */
const SHOWN = 4;

export function JoinSummary({
  label,
  review,
}: {
  label: string;
  review: Schemas["JoinReview"];
}): ReactNode {
  const {
    rows,
    matched,
    warnings,
    unmatched,
    unmatched_keys: keys,
    near_misses: misses,
    remedies,
  } = review;
  const { replace, pending } = useSource();
  const reason = (key: string): string | undefined =>
    misses.find((miss) => miss.key === key)?.differs_in;
  return (
    <Notice tone={matched < rows || warnings.length ? "warn" : "good"}>
      <p className="font-medium">
        {label}
        {matched.toLocaleString("en")} of {count(rows, "row")} find a match (
        {formatPercent(matched, rows)}).
      </p>
      <ul className="text-sm">
        {warnings.map((warning) => (
          <li key={warning} className="mt-1">
            {warning}
          </li>
        ))}
      </ul>
      <div className="mt-1 flex flex-wrap gap-1 empty:hidden">
        {remedies.map(({ text, source }) => (
          <Button
            key={text}
            size="sm"
            className="h-auto! min-h-6 max-w-full text-left whitespace-normal!"
            disabled={pending}
            onClick={() => replace(source)}
          >
            {text}
          </Button>
        ))}
      </div>
      <ul className="text-sm">
        {misses.slice(0, SHOWN).map(({ key, other, differs_in }, index) => (
          <li key={index} className="mt-1">
            “<Spelling text={key} />” and “<Spelling text={other} />” differ
            only in {differs_in}.
          </li>
        ))}
      </ul>
      {unmatched.length > 0 && (
        <details className="mt-1 text-sm">
          <summary className="cursor-pointer font-medium">
            Keys without a match
            {keys > unmatched.length &&
              ` (the ${unmatched.length} commonest of ${keys.toLocaleString("en")})`}
          </summary>
          <ul>
            {unmatched.map(({ text, count: amount }, index) => (
              <li key={index} className="flex gap-2">
                <span className="grow truncate">
                  <Spelling text={text} />
                </span>
                <span className="shrink-0 text-muted">
                  {[reason(text), count(amount, "row")]
                    .filter(Boolean)
                    .join("; ")}
                </span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </Notice>
  );
}
