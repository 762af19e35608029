import { ArrowUp, MessageCircleMore } from "lucide-react";
import { useEffect, useMemo, type ReactNode } from "react";
import { Slot } from "@/plugins";
import {
  CHAT_BOX,
  fillChatBox,
  useChat,
  useDrafts,
  useProject,
  useScreen,
} from "@/state";
import { Completing, IconButton, Menu, MenuItem, MenuLabel } from "@/ui";
import { completeTerms, type Term } from "./completion";

/** A half-typed request outlasts a reload, and a visit to another project. */
function useKeptRequest(project: string): void {
  useEffect(() => {
    useScreen.setState({ chatText: useDrafts.getState().requests[project] });
    return useScreen.subscribe(({ chatText }, before) => {
      if (chatText !== undefined && chatText !== before.chatText)
        useDrafts.setState(({ requests }) => ({
          requests: { ...requests, [project]: chatText },
        }));
    });
  }, [project]);
}

export function Composer({
  terms,
  ideas,
}: {
  terms: Term[];
  ideas: string[];
}): ReactNode {
  const { id, recording } = useProject();
  useKeptRequest(id);
  const { send, busy } = useChat();
  const chatText = useScreen((screen) => screen.chatText ?? "");
  const completions = useMemo(
    () => completeTerms(chatText, terms),
    [chatText, terms],
  );
  const ready = chatText.trim() !== "" && !busy;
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
        value={chatText}
        completions={completions}
        onText={(text) => useScreen.setState({ chatText: text })}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          if (ready) send(chatText.trim());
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
            <MenuItem key={idea} onSelect={() => fillChatBox(idea)}>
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
          onClick={() => send(chatText.trim())}
        />
      </div>
    </div>
  );
}
