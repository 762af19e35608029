import { useQuery } from "@tanstack/react-query";
import { api, call, queryClient, type Schemas } from "@/api";
import { useProject } from "@/state";

export type Settings = Schemas["ModelSettings"];
export type Choice = Schemas["ModelChoice"];
export type Sent = Schemas["Sent"];

export function useSettings(): Settings | undefined {
  return useQuery({
    queryKey: ["model"],
    queryFn: () => call(api.GET("/api/model")),
    staleTime: 60_000,
  }).data;
}

export async function chooseModel(body: Choice): Promise<void> {
  queryClient.setQueryData(
    ["model"],
    await call(api.PUT("/api/model", { body })),
  );
}

/** What went to the model for this project. */
export function useSent(): Sent[] | undefined {
  const { id, messages } = useProject();
  const inUse = Boolean(useSettings()?.model);
  return useQuery({
    queryKey: ["sent", id, messages.at(-1)?.id],
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/sent", {
          params: { path: { project: id } },
        }),
      ),
    enabled: inUse,
    staleTime: Infinity,
    gcTime: 0,
    placeholderData: (earlier, query) =>
      query?.queryKey[1] === id ? earlier : undefined,
  }).data;
}
