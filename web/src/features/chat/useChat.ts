import { create } from "zustand";
import {
  api,
  call,
  showError,
  useChange,
  useProject,
  type ProjectState,
} from "@/api";
import { useScreen } from "@/shell";

interface Said {
  text: string;
  /** The last message at that time. */
  after?: number;
}

const useUnsent = create<Record<string, Said | undefined>>(() => ({}));

/** What was just said in this project, until the server has it. */
export function useSaid(): Said | undefined {
  const { id } = useProject();
  return useUnsent((unsent) => unsent[id]);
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
  const said = useSaid();

  async function say(
    text: string,
    send: Parameters<typeof change>[0],
  ): Promise<ProjectState | undefined> {
    const after = project.messages.at(-1)?.id;
    useUnsent.setState({ [project.id]: { text, after } });
    const state = await change(send);
    useUnsent.setState({ [project.id]: undefined });
    return state;
  }

  async function send(text: string): Promise<void> {
    useScreen.setState({ draft: "" });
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
      useScreen.setState(({ draft }) => ({ draft: draft || text }));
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
