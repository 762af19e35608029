export { useFunctions, useSamples } from "./catalog";
export {
  api,
  call,
  queryClient,
  RequestError,
  showError,
  withFiles,
  type Reply,
} from "./client";
export type * from "./types";
