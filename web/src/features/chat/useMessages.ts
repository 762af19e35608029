import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, call, type Message } from "@/api";
import { useProject } from "@/state";

interface Messages {
  messages: Message[];
  /** Present while there are older ones that are not shown. */
  showEarlier?: () => void;
}

/** The project's state has only the latest messages. The others are fetched on request. */
export function useMessages(): Messages {
  const { id, messages, revision } = useProject();
  const [opened, setOpened] = useState<string>();
  const first = messages[0]?.id ?? 0;
  const { data } = useQuery({
    // A purge rewrites old messages too.
    queryKey: ["messages", id, revision],
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/messages", {
          params: { path: { project: id } },
        }),
      ),
    enabled: opened === id,
    gcTime: 0,
    placeholderData: (earlier, query) =>
      query?.queryKey[1] === id ? earlier : undefined,
  });
  return {
    messages: [...(data?.messages.slice(0, first) ?? []), ...messages],
    showEarlier: first > 0 && !data ? () => setOpened(id) : undefined,
  };
}
