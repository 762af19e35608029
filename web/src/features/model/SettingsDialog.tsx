import { useMutation } from "@tanstack/react-query";
import { useId, useState, type ReactNode } from "react";
import { api, call, type Schemas } from "@/api";
import { Button, Checkbox, Dialog, Field, Input, Notice, Select } from "@/ui";
import {
  chooseModel,
  useSettings,
  type Choice,
  type Settings,
} from "./useModel";

const OFF: Choice = { base_url: "", model: "", send_values: true };

export function SettingsDialog({ close }: { close: () => void }): ReactNode {
  const settings = useSettings();
  return settings && <Form settings={settings} close={close} />;
}

function origin(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

function Form({
  settings,
  close,
}: {
  settings: Settings;
  close: () => void;
}): ReactNode {
  const { base_url, model, send_values } = settings;
  const [choice, setChoice] = useState<Choice>({
    base_url,
    model,
    send_values,
  });
  const [models, setModels] = useState<string[]>([]);
  const save = useMutation({ mutationFn: chooseModel, onSuccess: close });
  const test = useMutation({
    mutationFn: (body: Choice) => call(api.POST("/api/model/test", { body })),
    onSuccess: (diagnosis) => setModels(diagnosis.models),
  });
  function change(part: Partial<Choice>): void {
    test.reset();
    save.reset();
    setChoice({ ...choice, ...part });
  }
  const fault = (save.error ?? test.error)?.message ?? settings.problem;
  return (
    <Dialog
      title="Language model"
      description="Reins works without one. A model understands more requests, and gets only those that Reins cannot work out by itself."
      onClose={close}
      onSubmit={() => save.mutate(choice)}
      footer={
        <>
          {settings.model && (
            <Button
              variant="ghost"
              className="mr-auto"
              onClick={() => save.mutate(OFF)}
            >
              Stop using a model
            </Button>
          )}
          <Button
            busy={test.isPending}
            disabled={!choice.base_url}
            onClick={() => test.mutate(choice)}
          >
            Test
          </Button>
          <Button
            variant="primary"
            type="submit"
            busy={save.isPending}
            disabled={!choice.base_url || !choice.model.trim()}
          >
            Save
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <Endpoint settings={settings} choice={choice} change={change} />
        <ModelName choice={choice} models={models} change={change} />
        <div>
          <Checkbox
            checked={choice.send_values}
            onChange={(event) => change({ send_values: event.target.checked })}
          >
            Let the model see some cells
          </Checkbox>
          <p className="mt-1 pl-5.5 text-sm text-faint">
            A few rows and example values help it to get steps right. Your
            words, the steps of the script, and the names, types and counts of
            tables and columns are sent either way.
          </p>
        </div>
        {test.data ? (
          <Result diagnosis={test.data} change={change} />
        ) : (
          fault && <Notice tone="bad">{fault}</Notice>
        )}
      </div>
    </Dialog>
  );
}

interface Editing {
  choice: Choice;
  change: (part: Partial<Choice>) => void;
}

function Endpoint({
  settings,
  choice,
  change,
}: Editing & { settings: Settings }): ReactNode {
  const preset = settings.presets.find(
    ({ base_url }) => base_url === choice.base_url,
  );
  const keyIsKept =
    settings.has_key && origin(choice.base_url) === origin(settings.base_url);
  return (
    <>
      <div className="flex gap-3">
        <Field label="Provider" className="w-36 shrink-0">
          <Select
            value={preset?.base_url ?? ""}
            // One provider's key must not go to the next.
            onChange={(event) =>
              change({
                base_url: event.target.value,
                model: "",
                key: undefined,
              })
            }
          >
            <option value="">{choice.base_url ? "Other" : "Choose…"}</option>
            {settings.presets.map(({ name, base_url }) => (
              <option key={name} value={base_url}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Address" className="grow">
          <Input
            value={choice.base_url}
            spellCheck={false}
            placeholder="Any OpenAI-compatible endpoint"
            onChange={(event) => change({ base_url: event.target.value })}
          />
        </Field>
      </div>
      <Field
        label="Key"
        hint="It is kept in Reins's data folder, and sent to this server alone."
      >
        <Input
          type="password"
          autoComplete="new-password"
          value={choice.key ?? ""}
          placeholder={
            keyIsKept
              ? "Saved. Type to replace it."
              : preset?.needs_key === false
                ? "None is needed"
                : ""
          }
          onChange={(event) => change({ key: event.target.value || undefined })}
        />
      </Field>
    </>
  );
}

function ModelName({
  choice,
  models,
  change,
}: Editing & { models: string[] }): ReactNode {
  const list = useId();
  return (
    <Field
      label="Model"
      hint={
        models.length === 0 && "Test lists the models that this address offers."
      }
    >
      <Input
        list={list}
        value={choice.model}
        spellCheck={false}
        onChange={(event) => change({ model: event.target.value })}
      />
      <datalist id={list}>
        {models.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Field>
  );
}

function Result({
  diagnosis: { ok, message, better_url },
  change,
}: {
  diagnosis: Schemas["Diagnosis"];
  change: Editing["change"];
}): ReactNode {
  return (
    <div role="status">
      <Notice
        tone={ok ? "good" : "warn"}
        actions={
          better_url && (
            <Button size="sm" onClick={() => change({ base_url: better_url })}>
              Use it
            </Button>
          )
        }
      >
        {message}
      </Notice>
    </div>
  );
}
