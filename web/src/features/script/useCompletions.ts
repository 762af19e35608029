import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, call } from "@/api";
import { useProject } from "@/state";
import type { Completion } from "@/ui";

const MOST = 8;

/** How a sentence may go on, with the tables as step `at` finds them. */
export function useCompletions(
  text: string,
  at?: number,
  enabled = true,
): Completion[] {
  const { id: project, revision } = useProject();
  const { data } = useQuery({
    queryKey: ["completions", project, revision, text, at],
    queryFn: async ({ signal }) => ({
      text,
      found: await call(
        api.POST("/api/projects/{project}/sentences/complete", {
          params: { path: { project } },
          body: { text, at },
          signal,
        }),
      ),
    }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
    enabled,
  });
  if (!data || !enabled) return [];
  // Until the answer is there, those of the last one stay that would not undo what was typed since.
  const fits = (completion: Completion): boolean =>
    data.text === text ||
    completion.text.toLowerCase().startsWith(text.toLowerCase());
  return data.found
    .filter((completion) => fits(completion) && completion.text !== text)
    .slice(0, MOST);
}
