import { CaseSensitive, Regex, Replace } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Search } from "@/api";
import { useViewState, type TableProps } from "@/state";
import { Button, IconButton, Input, Select } from "@/ui";
import { useSteps, useTakesSteps } from "./useSteps";

export const SEARCH_BOX = "table-search";

const NOTHING: Search = { text: "", pattern: false, match_case: false };

export function SearchBox(table: TableProps): ReactNode {
  const { view, change } = useViewState(table.version);
  const { fromView, pending } = useSteps(table.version);
  const takesSteps = useTakesSteps(table);
  const [replacement, setReplacement] = useState("");
  const search = view.search ?? NOTHING;
  const set = (part: Partial<Search>): void =>
    change({ search: { ...search, ...part } });

  async function replace(): Promise<void> {
    if (await fromView(view, { action: "replace", with: replacement }))
      set({ text: "" });
  }

  return (
    <div role="search" className="flex flex-col gap-1.5 border-b p-3">
      <div className="flex items-center gap-0.5">
        <Input
          id={SEARCH_BOX}
          type="search"
          aria-label="Search the table"
          placeholder="Search…"
          className="mr-1"
          value={search.text}
          onChange={(event) => set({ text: event.target.value })}
        />
        <IconButton
          icon={CaseSensitive}
          label="Match letter case"
          aria-pressed={search.match_case}
          onClick={() => set({ match_case: !search.match_case })}
        />
        <IconButton
          icon={Regex}
          label="Use a regular expression"
          aria-pressed={search.pattern}
          onClick={() => set({ pattern: !search.pattern })}
        />
      </div>
      {search.text && (
        <Select
          aria-label="Where to search"
          value={search.column ?? ""}
          onChange={(event) => set({ column: event.target.value || undefined })}
        >
          <option value="">In every column</option>
          {table.version.columns.map(({ name }) => (
            <option key={name} value={name}>
              In {name}
            </option>
          ))}
        </Select>
      )}
      {search.text && takesSteps && (
        <form
          className="flex items-center gap-1.5"
          onSubmit={(event) => {
            event.preventDefault();
            void replace();
          }}
        >
          <Input
            aria-label="Replace with"
            placeholder="Replace with…"
            value={replacement}
            onChange={(event) => setReplacement(event.target.value)}
          />
          <Button type="submit" icon={Replace} busy={pending}>
            Replace
          </Button>
        </form>
      )}
    </div>
  );
}
