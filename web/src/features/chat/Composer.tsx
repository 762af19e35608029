import { ArrowUp, MessageCircleMore } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { useProject } from "@/api";
import { draftRequest, Slot, useScreen } from "@/shell";
import { CHAT_BOX } from "@/shell/screen";
import { Completing, IconButton, Menu, MenuItem, MenuLabel } from "@/ui";
import { completeTerms, type Term } from "./completion";
import { useChat } from "./useChat";

export function Composer({
  terms,
  ideas,
}: {
  terms: Term[];
  ideas: string[];
}): ReactNode {
  const { recording } = useProject();
  const { send, busy } = useChat();
  const draft = useScreen((screen) => screen.draft ?? "");
  const completions = useMemo(
    () => completeTerms(draft, terms),
    [draft, terms],
  );
  const ready = draft.trim() !== "" && !busy;
  return (
    <div className="m-3 mt-2 shrink-0 rounded-xl border border-line-strong bg-surface shadow-card has-[textarea:focus]:border-accent has-[textarea:focus]:ring-2 has-[textarea:focus]:ring-accent/20">
      <Completing
        id={CHAT_BOX}
        aria-label="Request"
        side="top"
        placeholder={
          recording
            ? "Say what you meant, to stop recording…"
            : "Say what to do with the table…"
        }
        className="max-h-40 w-full px-3 pt-2.5"
        value={draft}
        completions={completions}
        onText={(text) => useScreen.setState({ draft: text })}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          if (ready) send(draft.trim());
        }}
      />
      <div className="flex items-center gap-1 p-1.5 pt-1">
        <Menu
          trigger={
            <IconButton
              icon={MessageCircleMore}
              label="Ideas for this table"
              disabled={!ideas.length}
            />
          }
        >
          <MenuLabel>Ideas for this table</MenuLabel>
          {ideas.map((idea) => (
            <MenuItem key={idea} onSelect={() => draftRequest(idea)}>
              {idea}
            </MenuItem>
          ))}
        </Menu>
        <Slot name="composer" props={{}} />
        <IconButton
          icon={ArrowUp}
          label="Send"
          variant="primary"
          className="ml-auto"
          disabled={!ready}
          onClick={() => send(draft.trim())}
        />
      </div>
    </div>
  );
}
