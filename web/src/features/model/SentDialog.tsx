import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { count, Dialog, formatTimeAgo } from "@/ui";
import type { Sent } from "./useModel";

/** Such as “2 requests, 7,400 tokens”. */
export function describeUsage(sent: Sent[]): string {
  const tokens = sent.reduce(
    (sum, { exchange }) =>
      sum + (exchange.prompt_tokens ?? 0) + (exchange.reply_tokens ?? 0),
    0,
  );
  return (
    count(sent.length, "request") +
    (tokens ? `, ${count(tokens, "token")}` : "")
  );
}

export function SentDialog({
  sent,
  close,
}: {
  sent: Sent[];
  close: () => void;
}): ReactNode {
  return (
    <Dialog
      title="What was sent to the model"
      description={
        sent.length
          ? `${describeUsage(sent)}. The latest are kept until Reins is stopped.`
          : "Nothing has been sent for this project since Reins was started."
      }
      width="lg"
      onClose={close}
    >
      <div className="flex flex-col gap-4">
        {sent.map((one, index) => (
          <Request key={index} sent={one} />
        ))}
      </div>
    </Dialog>
  );
}

const AUTHORS: Record<string, string> = {
  system: "Reins's instructions, the same for everyone",
  user: "About your work",
  assistant: "The model's earlier reply",
};

function Request({ sent: { at, exchange } }: { sent: Sent }): ReactNode {
  const { system, messages, ...options } = exchange.request as unknown as {
    system?: string;
    messages: { role: string; content: string }[];
  };
  return (
    <section className="flex flex-col gap-1">
      <h3 className="font-medium">
        {exchange.stage}
        <span className="ml-2 text-sm font-normal wrap-anywhere text-faint">
          {formatTimeAgo(at)}, to {exchange.url}
        </span>
      </h3>
      {system && <Text title={AUTHORS.system ?? ""} text={system} />}
      {messages.map(({ role, content }, index) => (
        <Text
          key={index}
          title={AUTHORS[role] ?? role}
          text={content}
          open={index === messages.length - 1}
        />
      ))}
      <Text title="Options" text={JSON.stringify(options)} />
      <Text
        title="Reply"
        text={
          exchange.reply ??
          exchange.error ??
          "None came before it was cancelled."
        }
      />
    </section>
  );
}

function Text({
  title,
  text,
  open,
}: {
  title: string;
  text: string;
  open?: boolean;
}): ReactNode {
  return (
    <details open={open} className="group">
      <summary className="flex items-center gap-1 rounded-sm text-sm text-muted">
        <ChevronRight className="transition-transform group-open:rotate-90" />
        {title}
      </summary>
      <pre className="mt-1 rounded-lg bg-hover p-2.5 text-xs wrap-anywhere whitespace-pre-wrap">
        {text}
      </pre>
    </details>
  );
}
