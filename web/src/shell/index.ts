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
  showTable,
  showVersion,
  useScreen,
} from "./screen";
