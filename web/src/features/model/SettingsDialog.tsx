import { useMutation } from "@tanstack/react-query";
import { useId, useState, type ReactNode } from "react";
import { api, call, type Schemas } from "@/api";
import { Button, Checkbox, Dialog, Field, Input, Notice, Select } from "@/ui";
import { LocalModels } from "./LocalModels";
import {
  chooseModel,
  useSettings,
  type Choice,
  type Settings,
} from "./useModel";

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
  const { provider, base_url, model, send_values } = settings;
  const [choice, setChoice] = useState<Choice>({
    provider,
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
      description="Reins works without one. A model understands more. It is sent every request except those of which Reins is all but certain."
      onClose={close}
      onSubmit={() => save.mutate(choice)}
      footer={
        <>
          {settings.model && (
            <Button
              variant="ghost"
              className="mr-auto"
              onClick={() =>
                save.mutate({
                  base_url: "",
                  model: "",
                  send_values: choice.send_values,
                })
              }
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
            disabled={Boolean(choice.base_url) && !choice.model.trim()}
          >
            Save
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <LocalModels presets={settings.presets} pick={change} />
        <Endpoint settings={settings} choice={choice} change={change} />
        <ModelName choice={choice} models={models} change={change} />
        <div>
          <Checkbox
            checked={choice.send_values}
            onChange={(event) => change({ send_values: event.target.checked })}
          >
            Let models and assistants see cells
          </Checkbox>
          <p className="mt-1 pl-5.5 text-sm text-faint">
            A few rows and example values help them to get steps right. With
            this off, they get your words, the names, types and counts of tables
            and columns, and steps with their values hidden.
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
    ({ provider }) => provider === choice.provider,
  );
  const keyIsKept =
    settings.has_key && origin(choice.base_url) === origin(settings.base_url);
  function pick(name: string): void {
    const picked = settings.presets.find(({ provider }) => provider === name);
    change({
      provider: picked?.provider,
      base_url: picked?.base_url ?? "",
      model: "",
      // One provider's key must not go to the next.
      key: undefined,
    });
  }
  return (
    <>
      <div className="flex gap-3">
        <Field label="Provider" className="w-36 shrink-0">
          <Select
            value={preset?.provider ?? ""}
            onChange={(event) => pick(event.target.value)}
          >
            <option value="">{choice.base_url ? "Other" : "Choose…"}</option>
            {settings.presets.map(({ name, provider }) => (
              <option key={name} value={provider}>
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
        choice.provider === "azure"
          ? "The name that you gave the deployment."
          : models.length === 0 &&
            "Test lists the models that this address offers."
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
