import { Eye, Sparkles, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api, call, showError, type Message } from "@/api";
import type { Command, Plugin } from "@/plugins";
import { useProject } from "@/state";
import { Button, openDialog } from "@/ui";
import { describeUsage, SentDialog } from "./SentDialog";
import { SettingsDialog } from "./SettingsDialog";
import { useSent, useSettings, type Sent } from "./useModel";

function openSettings(): void {
  openDialog((close) => <SettingsDialog close={close} />);
}

function openSent(sent: Sent[]): void {
  openDialog((close) => <SentDialog sent={sent} close={close} />);
}

/** Always in sight beside the request, so that nobody sends data to a model unawares. */
function ModelButton(): ReactNode {
  const settings = useSettings();
  if (!settings) return null;
  const name = settings.model || "No model";
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={settings.problem ? TriangleAlert : Sparkles}
      aria-label={`Model settings: ${name}`}
      className="max-w-44"
      onClick={openSettings}
    >
      <span className="truncate">{name}</span>
    </Button>
  );
}

function SentLink({ message }: { message: Message }): ReactNode {
  const sent = useSent()?.filter((one) => one.message === message.id);
  if (!sent?.length) return null;
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={Eye}
      className="-mt-1 self-start font-normal"
      onClick={() => openSent(sent)}
    >
      Sent to the model: {describeUsage(sent)}
    </Button>
  );
}

function useCommands(): Command[] {
  const path = { project: useProject().id };
  return [
    {
      title: "Choose a language model",
      group: "Model",
      icon: Sparkles,
      keywords: "settings key ai openai ollama",
      run: openSettings,
    },
    {
      title: "See what was sent to the model",
      group: "Model",
      icon: Eye,
      keywords: "privacy prompts tokens",
      run: () =>
        call(
          api.GET("/api/projects/{project}/sent", { params: { path } }),
        ).then(openSent, showError),
    },
  ];
}

export default {
  slots: { composer: ModelButton, message: SentLink },
  useCommands,
} satisfies Plugin;
