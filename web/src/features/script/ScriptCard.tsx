import clsx from "clsx";
import { ChevronRight, Play, Plus } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { Preview, ScriptView } from "@/api";
import { Slot } from "@/plugins";
import {
  isWaiting,
  showResult,
  sourceKey,
  useDiscarding,
  usePreview,
  useProject,
  useScreen,
  useScript,
  useShownTable,
  useSync,
} from "@/state";
import { Badge, Button, count, Notice, Spinner } from "@/ui";
import { ProblemNotice } from "./ProblemNotice";
import { ScriptMenu } from "./ScriptMenu";
import { SentenceInput } from "./SentenceInput";
import { StepRow } from "./StepRow";

/** The current script, kept in sight between the conversation and the chat box. */
export function ScriptCard(): ReactNode {
  const { script, messages, tables } = useProject();
  const { edit } = useScript();
  const { restore } = useDiscarding();
  const table = useShownTable()?.version.table;
  const [adding, setAdding] = useState(false);
  const [chosen, setChosen] = useState<{ open: boolean; when: string }>();
  const steps = script?.steps.length ?? 0;
  const asking =
    messages.some(({ body }) => body.type === "question" && body.open) ||
    messages.at(-1)?.body.type === "repairs";
  // The card opens for a script that needs attention. The person's own choice holds until that changes.
  const when = `${script?.ran}/${asking}/${messages.at(-1)?.id}`;
  const open =
    steps > 0 &&
    (chosen?.when === when ? chosen.open : !script?.ran && !asking);
  useFollowScript();
  return (
    <section
      aria-label="Script"
      className="@container mx-3 flex max-h-[min(100%-10.5rem,max(62%,32rem))] min-h-9 flex-col rounded-xl border bg-surface shadow-card"
    >
      <div className="flex h-9 shrink-0 items-center gap-1 pr-1.5 pl-2">
        <h2 className="min-w-0 grow">
          <button
            type="button"
            aria-expanded={open}
            disabled={!steps}
            onClick={() => setChosen({ open: !open, when })}
            className="flex h-7 w-full items-center gap-1.5 rounded-md px-1 whitespace-nowrap"
          >
            {steps > 0 && (
              <ChevronRight
                className={clsx(
                  "text-faint transition-transform",
                  open && "rotate-90",
                )}
              />
            )}
            <span className="font-semibold">Script</span>
            <span className="truncate text-sm text-faint">
              {steps ? count(steps, "step") : "No steps yet"}
            </span>
            {steps > 0 &&
              (script?.ran ? (
                <Badge tone="good">Ran</Badge>
              ) : (
                <Badge tone="accent">Not run</Badge>
              ))}
          </button>
        </h2>
        <Slot name="scriptBadge" props={{}} />
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          disabled={!tables.length}
          onClick={() => setAdding(true)}
          title="Add a step"
        >
          <span className="@max-sm:sr-only">Add a step</span>
        </Button>
        <ScriptMenu />
      </div>
      {script && open && <Steps script={script} />}
      {restore && (
        <Notice
          className="mx-2 mb-2"
          actions={
            <Button size="sm" onClick={restore}>
              Bring them back
            </Button>
          }
        >
          The steps were discarded.
        </Notice>
      )}
      {adding && (
        <div className="shrink-0 border-t p-2">
          <SentenceInput
            label="New step"
            initial=""
            onSubmit={(text, onError) =>
              edit({ action: "add", text, table }, onError)
            }
            onClose={() => setAdding(false)}
          />
        </div>
      )}
      {script && open && <Footer script={script} />}
    </section>
  );
}

/** A changed script is previewed whole, on a table that it writes. */
function useFollowScript(): void {
  const source = sourceKey(useProject().script);
  const { preview } = usePreview();
  const written = JSON.stringify(
    preview?.tables.map(({ version }) => version.table) ?? [],
  );
  useEffect(
    () =>
      useScreen.setState({ previewThrough: undefined, previewHidden: false }),
    [source],
  );
  useEffect(() => {
    const names = JSON.parse(written) as string[];
    if (names.length) showResult(names.at(-1));
  }, [written]);
}

function problemsOf(
  script: ScriptView,
  preview: Preview | undefined,
): ScriptView["problems"] {
  return script.problems.length ? script.problems : (preview?.problems ?? []);
}

function Steps({ script }: { script: ScriptView }): ReactNode {
  const { preview, error } = usePreview();
  const problems = problemsOf(script, preview);
  const general = problems.filter(
    ({ step }) => !step || step > script.steps.length,
  );
  // The steps and each thing that needs attention scroll by themselves, so that none pushes another out of sight.
  return (
    <>
      <ol
        aria-label="Steps"
        className="relative min-h-20 shrink-1000 overflow-y-auto border-t p-1"
      >
        {script.steps.map((step, index) => {
          const done = preview?.steps[index];
          return (
            <StepRow
              key={index}
              step={step}
              index={index}
              total={script.steps.length}
              effect={
                done?.text === step.sentence.text ? done.effect : undefined
              }
              problems={problems.filter(
                (problem) => problem.step === index + 1,
              )}
            />
          );
        })}
      </ol>
      <div className="relative flex min-h-0 flex-col gap-2 overflow-y-auto px-2 py-2 empty:hidden *:relative *:min-h-8 *:overflow-y-auto">
        {general.map((problem, index) => (
          <ProblemNotice key={index} problem={problem} />
        ))}
        {error && <Notice tone="bad">{error.message}</Notice>}
        <Slot name="scriptFooter" props={{ script, preview }} />
      </div>
    </>
  );
}

/** On its own, since it changes with every step. */
function Stage(): ReactNode {
  const stage = useSync((sync) => sync.stage);
  return stage?.startsWith("Step") && stage;
}

function Footer({ script }: { script: ScriptView }): ReactNode {
  const project = useProject();
  const { run, pending } = useScript();
  const { discard } = useDiscarding();
  const { preview, loading } = usePreview();

  const [problem] = problemsOf(script, preview);
  const blocked = Boolean(problem);
  if (script.ran)
    return (
      <p className="shrink-0 border-t px-3 py-2 text-sm text-faint">
        Change a step to run it again from the tables before.
      </p>
    );
  return (
    <div className="flex shrink-0 items-center gap-1.5 border-t py-2 pr-2 pl-3">
      <span className="flex min-w-0 grow items-center gap-1.5 text-sm text-faint">
        {loading ? (
          <>
            <Spinner /> Previewing… <Stage />
          </>
        ) : blocked ? (
          `Mend ${problem?.step ? `step ${problem.step}` : "the problem"} to run`
        ) : typeof script.revises === "number" ? (
          "Runs again from before these steps"
        ) : (
          "Nothing has changed yet"
        )}
      </span>
      <Button variant="ghost" onClick={discard}>
        Discard
      </Button>
      <Button
        variant="primary"
        icon={Play}
        busy={pending}
        disabled={blocked || !isWaiting(project) || Boolean(project.busy)}
        onClick={run}
      >
        Run
      </Button>
    </div>
  );
}
