import { useQuery } from "@tanstack/react-query";
import { api, call } from "@/api";
import type { Form } from "./draft";

const GROUPS = ["Rows", "Columns", "Cells", "Reshape", "Tables"];

function inMenuOrder(forms: Form[]): Form[] {
  return forms.toSorted(
    (a, b) =>
      GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) ||
      a.title.localeCompare(b.title),
  );
}

/** The form of every kind of step. */
export function useForms(): Form[] {
  return (
    useQuery({
      queryKey: ["forms"],
      queryFn: () => call(api.GET("/api/forms")),
      select: inMenuOrder,
      staleTime: Infinity,
    }).data ?? []
  );
}
