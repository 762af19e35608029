import { WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { TableProps } from "@/state";
import { Banner, Button, Shortcut } from "@/ui";
import { declineFill, FILL_SHORTCUT, useFill } from "./useFill";

export function FillBanner(table: TableProps): ReactNode {
  const { column, found, message, accept, accepting } = useFill(table);
  if (!found && !message) return null;
  const actions = (
    <>
      <Button size="sm" variant="ghost" onClick={declineFill}>
        Dismiss
      </Button>
      {found && (
        <>
          <Button size="sm" variant="primary" busy={accepting} onClick={accept}>
            Fill the rest
          </Button>
          <Shortcut keys={FILL_SHORTCUT} />
        </>
      )}
    </>
  );
  const doubtful = found?.doubtful_row ?? undefined;
  return (
    // It goes below the grid, so that the cells do not move while someone types in them.
    <section aria-label="Suggestion" className="order-last border-t">
      <Banner icon={WandSparkles} actions={actions} className="border-b-0">
        <div role="status">
          {found ? (
            <>
              <p className="line-clamp-3">
                <b className="font-semibold">{column}</b> looks like{" "}
                {found.words}
              </p>
              <details className="text-sm text-muted">
                <summary className="w-fit cursor-pointer">Formula</summary>
                <code className="font-mono">{found.formula}</code>
              </details>
            </>
          ) : (
            message
          )}
          {doubtful !== undefined && (
            <p className="text-sm text-muted">
              Row {(doubtful + 1).toLocaleString("en")} is the least certain. If
              it is wrong, type its value too.
            </p>
          )}
        </div>
      </Banner>
    </section>
  );
}
