import type { Schemas } from "@/api";
import { count } from "@/ui";
import type { Place } from "./focus";

export type Finding = Schemas["Finding"];
export type Status = Finding["status"];

export function isBroken({ status }: Finding): boolean {
  return status === "fail" || status === "warn";
}

const WORST_FIRST: Status[] = ["fail", "warn", "unchecked", "pass", "guard"];

/** The worst status among the checks that are switched on, and all of them in words. */
export function summariseFindings(all: Finding[]): {
  status?: Status;
  text: string;
} {
  const findings = all.filter(({ off }) => !off);
  const of = (status: Status): number =>
    findings.filter((finding) => finding.status === status).length;
  const status = WORST_FIRST.find(of);
  if (!status) return { text: "No checks" };
  // A guard that holds is no evidence that the result is what was asked for.
  const claims = findings.length - of("guard");
  const parts = [
    of("fail") && `${of("fail")} failed`,
    of("warn") && count(of("warn"), "warning"),
    of("unchecked") && `${of("unchecked")} unchecked`,
    claims ? `${of("pass")} of ${claims} passed` : "",
    of("guard") && count(of("guard"), "guard"),
  ];
  return { status, text: parts.filter(Boolean).join(", ") };
}

/** Where a check is best looked at: where it breaks, or else where it ends. */
export function placeOf({ stages }: Finding): Place | undefined {
  const stage =
    stages.find(({ state }) => state === "arises" || state === "inherits") ??
    stages.at(-1);
  return (
    stage && { step: stage.step, table: stage.table, column: stage.columns[0] }
  );
}

/** Whether the check is about this column of this table, at any step. */
export function isAbout(
  { stages }: Finding,
  { table, column }: Place,
): boolean {
  return stages.some(
    (stage) =>
      stage.table === table &&
      (column === undefined
        ? !stage.columns.length
        : stage.columns.includes(column)),
  );
}

export function originOf(finding: Finding): string | undefined {
  if (!isBroken(finding) || !finding.stages.some(({ step }) => step > 0))
    return undefined;
  if (!finding.step) return "In the file already";
  const inherited = typeof finding.cause === "number";
  return `${inherited ? "Inherited from" : "Arises at"} step ${finding.step}`;
}
