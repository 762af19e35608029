import { FlaskConical, Hourglass, RefreshCw, X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useEffect, useReducer, type ReactNode } from "react";
import { useChat, useProject, useScreen } from "@/state";
import {
  Badge,
  Banner,
  Button,
  DialogFrame,
  IconButton,
  Notice,
  openDialog,
  Spinner,
} from "@/ui";
import { Chart } from "./Chart";
import { CheckInput } from "./CheckInput";
import { CheckList } from "./CheckList";
import { isBroken, placeOf, summariseFindings, type Finding } from "./findings";
import { FocusContext, useFocus, type Focus, type Place } from "./focus";
import { Legend, STATUSES } from "./Glyph";
import { SetsMenu } from "./SetsMenu";
import { StepRows } from "./StepRows";
import { TestDataMenu } from "./TestDataMenu";
import { useCheckActions, useChecks } from "./useChecks";

export function openChecks(initial: Focus = {}): void {
  openDialog((close) => (
    <FocusProvider initial={initial}>
      <ChecksDialog close={close} />
    </FocusProvider>
  ));
}

function FocusProvider({
  initial,
  children,
}: {
  initial: Focus;
  children: ReactNode;
}): ReactNode {
  const [focus, moveFocus] = useReducer(
    (old: Focus, change: Focus): Focus => ({ ...old, ...change }),
    initial,
  );
  return (
    <FocusContext value={{ ...focus, moveFocus }}>{children}</FocusContext>
  );
}

function ChecksDialog({ close }: { close: () => void }): ReactNode {
  const { script } = useProject();
  const { place, finding, data, table, moveFocus } = useFocus();
  const checks = useChecks(data?.id);
  const { edit } = useCheckActions();
  const { cancel } = useChat();
  // A table is being checked as it is now, so the checks of the script that ran are beside the point.
  const report = table !== undefined && script?.ran ? undefined : checks.report;
  const findings = report?.findings;
  const { status, text } = summariseFindings(findings ?? []);
  const started = (): void =>
    moveFocus({ place: undefined, finding: undefined });
  useEffect(() => {
    const first = findings?.findIndex(isBroken) ?? -1;
    const worst = findings?.[first];
    if (worst && !place) moveFocus({ place: placeOf(worst), finding: first });
  }, [findings, place, moveFocus]);

  function pick(picked: Place): void {
    moveFocus({ place: picked, finding: undefined });
    if (picked.column !== undefined)
      useScreen.setState({ column: picked.column });
  }

  return (
    <DialogFrame width="xl" onClose={close}>
      <div className="flex shrink-0 items-center gap-2 border-b py-2.5 pr-3 pl-5">
        <Radix.Title className="text-lg font-semibold">Checks</Radix.Title>
        <span role="status" className="flex grow">
          {checks.loading ? (
            <Spinner />
          ) : (
            status && (
              <Badge tone={STATUSES[status].tone} icon={STATUSES[status].icon}>
                {text}
              </Badge>
            )
          )}
        </span>
        <Button
          variant="ghost"
          icon={RefreshCw}
          disabled={!report}
          onClick={checks.rerun}
        >
          Rerun
        </Button>
        <TestDataMenu />
        <SetsMenu table={table} onLoaded={started} />
        <IconButton icon={X} label="Close" onClick={close} />
      </div>
      {checks.judging && (
        <Banner
          tone="accent"
          icon={Hourglass}
          actions={
            <Button size="sm" onClick={cancel}>
              Cancel
            </Button>
          }
        >
          The model is judging the checks that are in free words.
        </Banner>
      )}
      {data && (
        <Banner
          tone="accent"
          icon={FlaskConical}
          actions={
            <Button
              size="sm"
              onClick={() =>
                moveFocus({
                  data: undefined,
                  place: undefined,
                  finding: undefined,
                })
              }
            >
              Back to your tables
            </Button>
          }
        >
          Trying {data.label}. Your tables are not touched.
        </Banner>
      )}
      <div className="flex h-[80vh] min-h-0">
        <div className="flex min-w-0 flex-3 flex-col gap-2 p-3">
          {report &&
            script &&
            script.steps.length > 0 &&
            !report.problems.length && (
              <div className="flex max-h-[58%] shrink-0 flex-col gap-1.5">
                <Chart
                  report={report}
                  steps={script.steps}
                  place={place}
                  onPick={pick}
                />
                <Legend />
              </div>
            )}
          {[...(script?.problems ?? []), ...(report?.problems ?? [])].map(
            ({ step, message }) => (
              <Notice key={message} tone="bad">
                Nothing was checked, because the script stops
                {step ? ` at step ${step}` : ""}. {message}
              </Notice>
            ),
          )}
          {checks.error && <Notice tone="bad">{checks.error.message}</Notice>}
          <div className="relative min-h-0 grow overflow-y-auto">
            {findings?.length ? (
              <CheckList
                key={JSON.stringify(finding === undefined && place)}
                findings={findings}
                onRepair={close}
              />
            ) : (
              !checks.loading && (
                <p className="p-3 text-muted">
                  Say below what {table ?? "the result"} should be like, and
                  Reins tests every row.
                </p>
              )
            )}
          </div>
          <CheckInput
            label="New check"
            placeholder="Say what must be true, such as “no amount is negative”"
            action="Add check"
            onSubmit={(words, onError) =>
              edit({ action: "add", text: words, table }, onError)
            }
            onDone={started}
          />
        </div>
        <div className="flex min-w-0 flex-2 flex-col border-l p-3">
          {place && findings ? (
            <StepRows
              key={JSON.stringify([place, finding, data])}
              place={place}
              {...shownAt(place, findings, finding)}
            />
          ) : (
            <p className="m-auto max-w-64 text-center text-muted">
              Choose a mark or a check to see the rows at that step.
            </p>
          )}
        </div>
      </div>
    </DialogFrame>
  );
}

/** The columns that the checks at a place look at, and whether any row breaks them there. */
function shownAt(
  place: Place,
  findings: Finding[],
  chosen?: number,
): { columns: string[]; hasFailures: boolean } {
  const stages = findings
    .filter((_, index) => chosen === undefined || index === chosen)
    .flatMap((finding) => finding.stages)
    .filter(
      ({ step, table, columns }) =>
        step === place.step &&
        table === place.table &&
        (place.column === undefined
          ? !columns.length
          : columns.includes(place.column)),
    );
  return {
    columns:
      place.column === undefined
        ? []
        : [place.column, ...stages.flatMap(({ columns }) => columns)],
    hasFailures: stages.some(
      ({ failing, state }) => failing > 0 && state !== "not_yet",
    ),
  };
}
