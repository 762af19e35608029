import clsx from "clsx";
import { useEffect, useRef, type ReactNode } from "react";
import type { Version } from "@/api";
import { Slot } from "@/plugins";
import { useChat, usePendingMessage, useProject, useSync } from "@/state";
import { Button, Spinner } from "@/ui";
import { Composer } from "./Composer";
import { MessageView, StepReports, UserMessage } from "./MessageView";
import { useMessages } from "./useMessages";
import { useVocabulary } from "./useVocabulary";
import { Welcome } from "./Welcome";

interface Props {
  version?: Version;
  /** Shown between the conversation and the chat box. */
  script: ReactNode;
}

export function Chat({ version, script }: Props): ReactNode {
  const { messages, showEarlier } = useMessages();
  const { terms, ideas } = useVocabulary(version);
  const said = usePendingMessage();
  const last = messages.at(-1);
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <Thread>
        {!last && !said && <Welcome ideas={ideas} />}
        {showEarlier && (
          <Button size="sm" variant="ghost" onClick={showEarlier}>
            Show earlier messages
          </Button>
        )}
        {messages.map((message) => (
          <div
            key={message.id}
            data-testid="message"
            className="flex flex-col gap-2"
          >
            <MessageView message={message} />
            <Slot name="message" props={{ message, last: message === last }} />
          </div>
        ))}
        {said?.text && said.after === last?.id && (
          <UserMessage text={said.text} />
        )}
        <Draft />
        <Working />
      </Thread>
      {script}
      <Composer terms={terms} ideas={ideas} />
    </div>
  );
}

/** Stays at its end as things are added, unless the person has scrolled up since the last message. */
function Thread({ children }: { children: ReactNode }): ReactNode {
  const { messages } = useProject();
  const outer = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const last = messages.at(-1);
  const lastId = last?.id;
  useEffect(() => {
    const box = outer.current;
    if (!box?.firstElementChild) return;
    following.current = true;
    const observer = new ResizeObserver(
      () =>
        following.current &&
        lastId !== undefined &&
        box.scrollTo({ top: box.scrollHeight }),
    );
    observer.observe(box);
    observer.observe(box.firstElementChild);
    return () => observer.disconnect();
  }, [lastId]);
  return (
    <div
      ref={outer}
      role="log"
      aria-label="Conversation"
      tabIndex={0}
      className={clsx(
        "relative flex flex-1 flex-col overflow-y-auto -outline-offset-2",
        // The waiting steps give way, so that a refusal is read whole.
        last?.body.type === "unsupported"
          ? "min-h-[min(21rem,50%)]"
          : "min-h-16",
      )}
      onScroll={({ currentTarget: box }) =>
        (following.current =
          box.scrollHeight - box.scrollTop - box.clientHeight < 120)
      }
    >
      <div className="flex grow flex-col gap-3 p-3">{children}</div>
    </div>
  );
}

/** The built-in reader's steps, while the model reads the request too. */
function Draft(): ReactNode {
  const { draft } = useProject();
  if (!draft) return null;
  return (
    <div className="rounded-xl border border-dashed px-3 py-2.5">
      <p className="text-muted">
        Reins reads it like this, and is asking the model too.
      </p>
      <StepReports steps={draft.steps} />
    </div>
  );
}

function Working(): ReactNode {
  const project = useProject();
  const { busy, cancel } = useChat();
  const stage = useSync((sync) => sync.stage);
  if (!busy) return null;
  return (
    <div
      role="status"
      className="sticky bottom-0 flex items-center gap-2 bg-canvas px-1 text-muted"
    >
      <Spinner />
      <span className="min-w-0 grow">{stage ?? project.busy ?? "Working"}</span>
      <Button size="sm" variant="ghost" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
