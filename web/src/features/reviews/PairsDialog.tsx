import { useState, type ReactNode } from "react";
import type { Schemas } from "@/api";
import { useSource, withPairs, type Pair } from "@/state";
import {
  Button,
  count,
  Dialog,
  Notice,
  openDialog,
  Segmented,
  Spelling,
  SubmitOrCancel,
} from "@/ui";

type Review = Schemas["StepReview"];
type Verdict = "same" | "different" | "open";

const VERDICTS = [
  { value: "same", label: "Same" },
  { value: "different", label: "Different" },
] as const;

export function DoubtfulPairs({
  label,
  review,
}: {
  label: string;
  review: Review;
}): ReactNode {
  const open = (): void =>
    openDialog((close) => <PairsDialog review={review} close={close} />);
  return (
    <Notice
      tone="warn"
      actions={
        <Button size="sm" onClick={open}>
          Review…
        </Button>
      }
    >
      {label}
      {count(review.doubtful, "pair")} may or may not be the same.
    </Notice>
  );
}

/** Between the fields of a record. */
const DOT = " · ";

/** A text, or a record in which the fields that differ stand out. */
function Compared({ text, other }: { text: string; other: string }): ReactNode {
  const others = other.split(DOT);
  if (others.length === 1) return <Spelling text={text} />;
  return text.split(DOT).map((field, at) => (
    <span key={at} className="text-muted">
      {at > 0 && DOT}
      {field && field !== others[at] ? (
        <b className="font-medium text-ink">
          <Spelling text={field} />
        </b>
      ) : (
        field || "–"
      )}
    </span>
  ));
}

function PairsDialog({
  review: { step, pairs, doubtful },
  close,
}: {
  review: Review;
  close: () => void;
}): ReactNode {
  const { source, replace, pending } = useSource();
  const [verdicts, setVerdicts] = useState(pairs.map((): Verdict => "open"));
  const judged = (verdict: Verdict): Pair[] =>
    pairs
      .filter((_, index) => verdicts[index] === verdict)
      .map(({ text, other }) => [text, other]);
  const decided = verdicts.filter((verdict) => verdict !== "open").length;

  async function save(): Promise<void> {
    const accepted = withPairs(
      source,
      step,
      "accepted",
      "same",
      judged("same"),
    );
    if (
      await replace(
        withPairs(accepted, step, "rejected", "different", judged("different")),
      )
    )
      close();
  }

  const footer = (
    <>
      <Button
        className="mr-auto"
        onClick={() =>
          setVerdicts(
            verdicts.map((verdict, index) =>
              verdict !== "open"
                ? verdict
                : pairs[index]?.taken
                  ? "same"
                  : "different",
            ),
          )
        }
      >
        Confirm the rest as they are
      </Button>
      <SubmitOrCancel onCancel={close} busy={pending} disabled={!decided}>
        Save {count(decided, "decision")}
      </SubmitOrCancel>
    </>
  );
  const more =
    doubtful > pairs.length
      ? ` These are the ${pairs.length} most doubtful of ${doubtful.toLocaleString("en")}.`
      : "";
  return (
    <Dialog
      title="Review doubtful matches"
      description={`Decisions are saved in the script, and hold for the next file too.${more}`}
      width="lg"
      footer={footer}
      onSubmit={save}
      onClose={close}
    >
      <table className="w-full text-left">
        <thead className="eyebrow">
          <tr>
            {[
              "Text",
              "Most similar",
              "Score",
              "Without a decision",
              "Decision",
            ].map((name) => (
              <th key={name} className="pr-3 pb-1 font-medium">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {pairs.map(({ text, other, score, taken, reason }, index) => (
            <tr key={index} className="border-t">
              <td className="py-1.5 pr-3 wrap-anywhere">
                <Compared text={text} other={other} />
              </td>
              <td className="pr-3 wrap-anywhere">
                <Compared text={other} other={text} />
              </td>
              <td className="pr-3 tabular-nums">{score.toFixed(2)}</td>
              <td className="pr-3 text-muted">
                {taken ? "Matched" : "Not matched"}
                {reason && <p className="text-sm text-faint">{reason}</p>}
              </td>
              <td className="w-px">
                <Segmented<Verdict>
                  label={`${text} and ${other}`}
                  options={VERDICTS}
                  value={verdicts[index] ?? "open"}
                  onChange={(verdict) =>
                    setVerdicts(verdicts.with(index, verdict))
                  }
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
