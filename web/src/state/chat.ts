import { api, call, showError, type ProjectState } from "@/api";
import { useChange, useProject } from "./project";
import { useScreen } from "./screen";
import { useSync, type PendingMessage } from "./sync";

/** What was just said in this project, until the server has it. */
export function usePendingMessage(): PendingMessage | undefined {
  const { id } = useProject();
  return useSync((sync) => sync.pendingMessages[id]);
}

function setPendingMessage(project: string, message?: PendingMessage): void {
  useSync.setState(({ pendingMessages }) => ({
    pendingMessages: { ...pendingMessages, [project]: message },
  }));
}

interface Chat {
  busy: boolean;
  send: (text: string) => void;
  choose: (choice: number, text: string) => void;
  answer: (text: string) => void;
  regenerate: () => void;
  cancel: () => void;
}

export function useChat(): Chat {
  const project = useProject();
  const { change } = useChange();
  const said = usePendingMessage();

  async function say(
    text: string,
    send: Parameters<typeof change>[0],
  ): Promise<ProjectState | undefined> {
    const after = project.messages.at(-1)?.id;
    setPendingMessage(project.id, { text, after });
    const state = await change(send);
    setPendingMessage(project.id);
    return state;
  }

  async function send(text: string): Promise<void> {
    useScreen.setState({ chatText: "" });
    const { table } = useScreen.getState();
    const body = { text, table };
    const request = project.recording
      ? say(text, (path) =>
          api.POST("/api/projects/{project}/recording/stop", {
            params: { path },
            body: { then: "learn", text },
          }),
        )
      : say(text, (path) =>
          api.POST("/api/projects/{project}/chat", { params: { path }, body }),
        );
    // What could not be sent goes back into the box.
    if (!(await request))
      useScreen.setState(({ chatText }) => ({
        chatText: chatText || text,
      }));
  }

  const answer = (
    text: string,
    body: { choice?: number; text?: string },
  ): unknown =>
    say(text, (path) =>
      api.POST("/api/projects/{project}/chat/answer", {
        params: { path },
        body,
      }),
    );

  return {
    busy: Boolean(said ?? project.busy),
    send,
    choose: (choice, text) => answer(text, { choice }),
    answer: (text) => answer(text, { text }),
    regenerate: () =>
      say("", (path) =>
        api.POST("/api/projects/{project}/chat/regenerate", {
          params: { path },
        }),
      ),
    cancel: () =>
      call(
        api.POST("/api/projects/{project}/chat/cancel", {
          params: { path: { project: project.id } },
        }),
      ).catch(showError),
  };
}
