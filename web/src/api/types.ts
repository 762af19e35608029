import type { components } from "./schema";

/** Every type of the API, by its name in Rust: `Schemas["Profile"]`. */
export type Schemas = components["schemas"];

export type ApiError = Schemas["ApiError"];
export type Problem = Schemas["Problem"];
export type ProjectState = Schemas["ProjectState"];
export type Version = Schemas["Version"];
export type ColumnInfo = Schemas["ColumnInfo"];
export type Edit = Schemas["Edit"];
export type Message = Schemas["Message"];
export type MessageBody<Type> = Extract<Message["body"], { type: Type }>;
export type ScriptView = Schemas["ScriptView"];
export type StepView = Schemas["StepView"];
export type Preview = Schemas["Preview"];

export type Facet = Schemas["Facet"];
export type Search = Schemas["ViewSearch"];

/** How a table is filtered and sorted on screen, without changing it. */
export interface View {
  facets: Facet[];
  search?: Search;
  sort: Schemas["ViewSort"][];
}
