import {
  ChevronRight,
  CircleCheck,
  CircleDot,
  Info,
  ListOrdered,
  Table2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Message, MessageBody } from "@/api";
import { showTable, showVersion, useProject } from "@/state";
import { Button, count, Notice } from "@/ui";
import { Question } from "./Question";
import { Requests } from "./Welcome";

export function MessageView({
  message: { role, body },
}: {
  message: Message;
}): ReactNode {
  switch (body.type) {
    case "text":
      return role === "user" ? (
        <UserMessage text={body.text} />
      ) : (
        <p className="px-1 wrap-anywhere whitespace-pre-wrap">{body.text}</p>
      );
    case "edits":
      return (
        <div className="ml-10 self-end rounded-xl rounded-br-sm bg-ink/7 px-2 py-1.5">
          <Folded
            icon={CircleDot}
            title={`Showed ${count(body.edits.length, "edit")}`}
            lines={body.edits}
            open={body.edits.length <= 3}
          />
        </div>
      );
    case "question":
      return <Question question={body} />;
    case "script":
      return (
        <Folded
          icon={ListOrdered}
          title={
            body.summary ||
            `Wrote a script of ${count(body.steps.length, "step")}`
          }
          lines={body.steps}
        />
      );
    case "unsupported":
      return (
        <>
          <Notice tone="warn">{body.message}</Notice>
          {body.suggestions.length > 0 && (
            <Requests requests={body.suggestions} />
          )}
        </>
      );
    case "ran":
      return <RunSummary run={body} />;
    default:
      return null;
  }
}

export function UserMessage({ text }: { text: string }): ReactNode {
  return (
    <p className="ml-10 self-end rounded-xl rounded-br-sm bg-ink/7 px-3 py-1.5 wrap-anywhere whitespace-pre-wrap">
      {text}
    </p>
  );
}

const MOST_LINES = 50;

function Folded({
  icon: Icon,
  title,
  lines,
  open,
}: {
  icon: LucideIcon;
  title: string;
  lines: string[];
  open?: boolean;
}): ReactNode {
  return (
    <details open={open} className="group px-1">
      <summary className="flex gap-2 rounded-sm wrap-anywhere">
        <Icon className="mt-0.5 text-muted" />
        <span className="min-w-0">{title}</span>
        <ChevronRight className="mt-0.5 text-faint transition-transform group-open:rotate-90" />
      </summary>
      <ol className="mt-1 list-decimal pl-6 text-sm wrap-anywhere text-muted">
        {lines.slice(0, MOST_LINES).map((line, index) => (
          <li key={index}>{line}</li>
        ))}
        {lines.length > MOST_LINES && (
          <li className="list-none">and {lines.length - MOST_LINES} more</li>
        )}
      </ol>
    </details>
  );
}

function RunSummary({ run }: { run: MessageBody<"ran"> }): ReactNode {
  const { tables } = useProject();
  function show(id: string): void {
    const current = tables.find((version) => version.id === id);
    if (current) showTable(current.table);
    else showVersion(id);
  }
  return (
    <div className="rounded-xl border bg-surface px-3 py-2.5">
      <p className="flex items-center gap-2 font-medium">
        <CircleCheck className="text-good" /> Ran{" "}
        {count(run.steps.length, "step")}
      </p>
      <StepReports steps={run.steps} />
      {run.notices?.length ? (
        <div className="mt-2 -ml-1 text-sm">
          <Folded
            icon={Info}
            title="Found in reading"
            lines={run.notices}
            open
          />
        </div>
      ) : null}
      <div className="mt-2 flex flex-wrap gap-1.5 pl-6 empty:hidden">
        {run.versions.map(({ id, name }) => (
          <Button
            key={id}
            size="sm"
            icon={Table2}
            className="max-w-full"
            onClick={() => show(id)}
          >
            <span className="truncate">{name}</span>
          </Button>
        ))}
      </div>
    </div>
  );
}

export function StepReports({
  steps,
}: {
  steps: MessageBody<"ran">["steps"];
}): ReactNode {
  return (
    <ol className="mt-1.5 flex list-decimal flex-col gap-1 pl-6 wrap-anywhere marker:text-sm marker:text-faint">
      {steps.map(({ text, effect }, index) => (
        <li key={index}>
          {text}
          <span className="block text-sm text-faint">{effect}</span>
        </li>
      ))}
    </ol>
  );
}
