export type {
  Command,
  GridExtension,
  HeaderArea,
  Plugin,
  Slots,
  TableProps,
} from "./plugin";
export { Slot } from "./plugins";
export {
  draftRequest,
  openPanel,
  setStaying,
  showResult,
  showTable,
  showVersion,
  useScreen,
} from "./screen";
