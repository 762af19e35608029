import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { toast } from "@/ui";
import type { paths } from "./schema";
import type { ApiError, Problem } from "./types";

export const api = createClient<paths>();

/** A refusal by the server, or with the code `offline`, no answer at all. */
export class RequestError extends Error {
  readonly code: string;
  readonly problems: Problem[];

  constructor({ code, message, problems }: ApiError) {
    super(message);
    this.code = code;
    this.problems = problems;
  }
}

export type Reply<T> = Promise<{
  data?: T;
  error?: unknown;
  response: Response;
}>;

const OFFLINE: ApiError = {
  code: "offline",
  message:
    "Reins cannot be reached. Check that it is still running, then try again.",
  problems: [],
};

function toApiError(error: unknown, response: Response): ApiError {
  if (typeof error === "object" && error !== null && "code" in error)
    return error as ApiError;
  return {
    code: "http",
    message: `The request failed with status ${response.status}.`,
    problems: [],
  };
}

/** The body of a reply. Anything else is thrown as a `RequestError`. */
export async function call<T>(reply: Reply<T>): Promise<T> {
  const { data, error, response } = await reply.catch((cause: unknown) => {
    throw cause instanceof TypeError ? new RequestError(OFFLINE) : cause;
  });
  if (!response.ok) throw new RequestError(toApiError(error, response));
  return data as T;
}

export function showError(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), "bad");
}

/** Request options that send files as multipart `file` parts. */
export function withFiles(files: File[]): {
  body: never;
  bodySerializer: () => FormData;
} {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  // OpenAPI describes a file as a string, so the generated type of the body cannot be met.
  return { body: {} as never, bodySerializer: () => form };
}

declare module "@tanstack/react-query" {
  interface Register {
    /** `FailedLoads` tells of every query that fails, unless its own place shows the error. */
    queryMeta: { showsError?: boolean | ((error: Error) => boolean) };
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so the browser's idea of "online" says nothing.
    queries: {
      networkMode: "always",
      retry: false,
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: "always" },
  },
});
