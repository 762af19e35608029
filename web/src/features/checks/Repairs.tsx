import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Schemas } from "@/api";
import type { Slots } from "@/plugins";
import { useChange } from "@/state";
import { Button, Notice } from "@/ui";
import { CheckInput } from "./CheckInput";
import { useCheckActions } from "./useChecks";

/** The answer to a report: the cause, and repairs that were tried. Those that lose data come last. */
export function Repairs({
  message: { id, body },
  last,
}: Slots["message"]): ReactNode {
  const { change, pending } = useChange();
  const { repair } = useCheckActions();
  if (body.type !== "repairs") return null;

  const take = (index: number): Promise<unknown> =>
    change((path) =>
      api.POST("/api/projects/{project}/checks/repairs/take", {
        params: { path },
        body: { message: id, repair: index },
      }),
    );
  const offers = (lossy: boolean): ReactNode[] =>
    body.repairs.flatMap((offer, index) =>
      Boolean(offer.loss) === lossy ? (
        <Offer key={index} offer={offer}>
          {last && (
            <Button size="sm" disabled={pending} onClick={() => take(index)}>
              Use
            </Button>
          )}
        </Offer>
      ) : (
        []
      ),
    );
  return (
    <div role="group" aria-label="Repairs" className="flex flex-col gap-2">
      <p className="px-1 wrap-anywhere">{body.cause}</p>
      {body.setback && <Notice tone="warn">{body.setback}</Notice>}
      {offers(false)}
      {body.repairs.every(({ loss, concedes }) => loss || concedes) && (
        <p className="px-1">
          I have no repair that keeps all your data. Correct those cells in the
          grid, or say how to mend them.
        </p>
      )}
      {last && (
        <CheckInput
          label="How to repair it"
          placeholder="Say how to repair it…"
          action="Try"
          onSubmit={(words) =>
            repair({ check: body.check, data: body.data, words })
          }
        />
      )}
      {offers(true)}
    </div>
  );
}

function Offer({
  offer: { text, loss, removed, added, outcome },
  children,
}: {
  offer: Schemas["RepairView"];
  children: ReactNode;
}): ReactNode {
  return (
    <article
      aria-label={text}
      className="flex flex-col gap-1 rounded-lg border bg-surface p-2 text-sm wrap-anywhere"
    >
      <div className="flex items-start justify-between gap-2">
        <h3 className="text-base font-semibold">{text}</h3>
        {children}
      </div>
      {removed.map((line) => (
        <del key={line} className="text-muted">
          {line}
        </del>
      ))}
      {added.map((line) => (
        <ins key={line} className="rounded-sm bg-good-soft px-1 no-underline">
          {line}
        </ins>
      ))}
      {loss && (
        <p className="flex items-center gap-1 font-medium text-warn">
          <TriangleAlert /> It passes only because it {loss}.
        </p>
      )}
      <p className="text-muted">{outcome}</p>
    </article>
  );
}
