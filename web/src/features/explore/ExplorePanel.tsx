import type { ReactNode } from "react";
import { useScreen, useViewState, type TableProps } from "@/state";
import { Field, Select } from "@/ui";
import { FacetCard } from "./FacetCard";
import { SearchBox } from "./SearchBox";

/** The search, the selected column, and every other column that filters the view. */
export function ExplorePanel(table: TableProps): ReactNode {
  const { columns } = table.version;
  const { view } = useViewState(table.version);
  const chosen = useScreen((screen) => screen.column);
  const selected = columns.find(({ name }) => name === chosen) ?? columns[0];
  const others = columns.filter(
    (column) =>
      column !== selected &&
      view.facets.some((facet) => facet.column === column.name),
  );
  return (
    <>
      <SearchBox {...table} />
      {selected && (
        <>
          <Field label="Column" className="px-3 pt-3">
            <Select
              value={selected.name}
              onChange={(event) =>
                useScreen.setState({ column: event.target.value })
              }
            >
              {columns.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
          <FacetCard key={selected.name} {...table} column={selected} whole />
        </>
      )}
      {others.map((column) => (
        <FacetCard key={column.name} {...table} column={column} />
      ))}
    </>
  );
}
