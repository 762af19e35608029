export {
  api,
  call,
  queryClient,
  RequestError,
  showError,
  withFiles,
} from "./client";
export { useLive } from "./events";
export {
  remember,
  sendEdits,
  useChange,
  useProject,
  useSaving,
} from "./project";
export type * from "./types";
