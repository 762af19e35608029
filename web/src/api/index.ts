export {
  api,
  call,
  queryClient,
  RequestError,
  showError,
  withFiles,
} from "./client";
export { useLive } from "./events";
export { remember, sendEdits, useChange, useProject } from "./project";
export type * from "./types";
