import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FilePlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, type Schemas } from "@/api";
import { showResult, useChange, useProject } from "@/state";
import {
  Button,
  Checkbox,
  Dialog,
  Field,
  Input,
  Notice,
  openDialog,
  Spinner,
  SubmitOrCancel,
  useDebounced,
} from "@/ui";
import { Match, Question } from "./ReplayQuestion";
import { useAddFiles } from "./useAddFiles";
import { refreshLibrary } from "./useLibrary";

type Subject = Schemas["ReplaySubject"];
type Request = Schemas["ReplayRequest"];

const WORDS = {
  saved: { title: "Run the script on these files", action: "Run" },
  steps: { title: "Run all steps on these files", action: "Run" },
  gather: { title: "Make one table of these files", action: "Make the table" },
};

export function openReplay(subject: Subject): void {
  openDialog((close) => <ReplayDialog start={subject} close={close} />);
}

function useTrial(request: Request) {
  const { id: project, head } = useProject();
  return useQuery({
    queryKey: ["replay", project, head, request],
    gcTime: 0,
    placeholderData: keepPreviousData,
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/replay/trial", {
          params: { path: { project } },
          body: request,
          signal,
        }),
      ),
  });
}

/** Matches files, sheets and columns to a script's inputs, and asks about whatever differs. */
function ReplayDialog({
  start,
  close,
}: {
  start: Subject;
  close: () => void;
}): ReactNode {
  const [subject, setSubject] = useState(start);
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [today, setToday] = useState<string>();
  const [keep, setKeep] = useState(true);
  const { change, pending } = useChange();
  const addFiles = useAddFiles();
  const settled = useDebounced(subject, 300);
  const trial = useTrial({ subject: settled, answers, today });
  const view = trial.error ? undefined : trial.data;
  const questions = view?.questions ?? [];
  const isReady =
    view &&
    !trial.isFetching &&
    settled === subject &&
    questions.every(({ chosen }) => chosen != null);
  const canKeep = subject.kind === "saved" && Object.keys(answers).length > 0;

  async function run(): Promise<void> {
    const body = { subject, answers, today, keep: keep && canKeep };
    const state = await change((path) =>
      api.POST("/api/projects/{project}/replay", { params: { path }, body }),
    );
    if (!state) return;
    close();
    const ran = state.messages.at(-1)?.body;
    const last = ran?.type === "ran" ? ran.versions.at(-1) : undefined;
    const result = state.tables.find(({ id }) => id === last?.id);
    showResult((result ?? state.tables.at(-1))?.table);
    await refreshLibrary();
  }

  const answer = (key: string) => (id: string) =>
    setAnswers({ ...answers, [key]: id });
  const footer = (
    <>
      {subject.kind !== "gather" && (
        <Button icon={FilePlus} onClick={() => addFiles()}>
          Add files…
        </Button>
      )}
      <span className="flex grow items-center gap-2">
        {canKeep && (
          <Checkbox
            checked={keep}
            onChange={(event) => setKeep(event.target.checked)}
          >
            Keep the answers in the saved script
          </Checkbox>
        )}
        {trial.isFetching && <Spinner />}
      </span>
      <SubmitOrCancel onCancel={close} busy={pending} disabled={!isReady}>
        {WORDS[subject.kind].action}
      </SubmitOrCancel>
    </>
  );
  return (
    <Dialog
      title={WORDS[subject.kind].title}
      width="lg"
      footer={footer}
      onSubmit={() => isReady && run()}
      onClose={close}
    >
      <div className="flex flex-col gap-4">
        <div className="grid grid-cols-2 gap-3 empty:hidden">
          {subject.kind === "gather" && (
            <Field
              label="Name"
              hint="It takes any number of files, now and later."
            >
              <Input
                value={subject.name}
                onChange={(event) =>
                  setSubject({ ...subject, name: event.target.value })
                }
              />
            </Field>
          )}
          {questions
            .filter(({ is_sure }) => is_sure)
            .map((question) => (
              <Match
                key={question.key}
                question={question}
                onAnswer={answer(question.key)}
              />
            ))}
          {view?.today && (
            <Field label="Dates count from">
              <Input
                type="date"
                value={today ?? view.today}
                onChange={(event) => setToday(event.target.value || undefined)}
              />
            </Field>
          )}
        </div>
        {questions
          .filter(({ is_sure }) => !is_sure)
          .map((question) => (
            <Question
              key={question.key}
              question={question}
              answer={answers[question.key]}
              onAnswer={answer(question.key)}
            />
          ))}
        {trial.error && <Notice tone="bad">{trial.error.message}</Notice>}
        {view?.problems.map(({ message }) => (
          <Notice key={message} tone="warn">
            {message} The script will open, so that you can change it.
          </Notice>
        ))}
        {view && view.notices.length > 0 && (
          <ul
            aria-label="Found in reading"
            className="list-disc pl-5 text-sm wrap-anywhere text-muted"
          >
            {view.notices.map((notice, index) => (
              <li key={index}>{notice}</li>
            ))}
          </ul>
        )}
      </div>
    </Dialog>
  );
}
