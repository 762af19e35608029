import type { ReactNode } from "react";
import type { Message } from "@/api";
import type { Slots } from "@/plugins";
import { useProject, useTableName } from "@/state";
import { Button } from "@/ui";
import { newStep } from "./draft";
import { nearestForms } from "./nearest";
import { openStepForm } from "./StepDialog";
import { useForms } from "./useForms";

/** What the person last asked for, as against what they answered. */
function latestRequest(messages: Message[]): string {
  const said = messages.findLast(
    ({ role }, index) =>
      role === "user" && messages[index - 1]?.body.type !== "question",
  );
  return said?.body.type === "text" ? said.body.text : "";
}

/** Under a refusal, the forms that may do what the words did not. */
export function NearestForms({ message, last }: Slots["message"]): ReactNode {
  return last && message.body.type === "unsupported" && <Offers />;
}

function Offers(): ReactNode {
  const { messages, recording } = useProject();
  const table = useTableName();
  const forms = nearestForms(latestRequest(messages), useForms());
  if (!table || recording || !forms.length) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 px-1">
      <span className="text-sm text-muted">Or fill in a form:</span>
      {forms.map((form) => (
        <Button
          key={form.op}
          size="sm"
          onClick={() => openStepForm(form, newStep(form, table, undefined))}
        >
          {form.title}…
        </Button>
      ))}
    </div>
  );
}
