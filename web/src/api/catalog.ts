// What the server offers, which never changes while it runs.

import { useQuery } from "@tanstack/react-query";
import { api, call } from "./client";
import type { Schemas } from "./types";

/** The functions that a formula may call. */
export function useFunctions(): Schemas["FunctionView"][] {
  return (
    useQuery({
      queryKey: ["functions"],
      queryFn: () => call(api.GET("/api/functions")),
      staleTime: Infinity,
    }).data ?? []
  );
}

/** The sample projects. */
export function useSamples(): Schemas["Sample"][] | undefined {
  return useQuery({
    queryKey: ["samples"],
    queryFn: () => call(api.GET("/api/samples")),
    staleTime: Infinity,
  }).data;
}
