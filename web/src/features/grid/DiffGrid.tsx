import { useMemo, useRef, useState, type ReactNode } from "react";
import type { Version } from "@/api";
import { Slot } from "@/plugins";
import { useProject, useScreen } from "@/state";
import { MenuLabel, PointMenu } from "@/ui";
import { copyCells, useClipboardEvents } from "./clipboard";
import { useColumnLayout } from "./columnLayout";
import { diffRowSource } from "./diff";
import { Grid, type GridHandle } from "./Grid";
import { refuseEditing, refuseTyping } from "./keys";
import type { Selection } from "./selection";
import { StatusLine } from "./StatusLine";
import { useRows } from "./useRows";

interface Props {
  version: Version;
  against: string;
  onlyChanges: boolean;
  /** The id of a view of the version. */
  view?: string;
  /** More steps can be added to a preview, from its columns' menus. */
  isPreview: boolean;
}

/** A version with its changed, added and removed cells marked. */
export function DiffGrid({
  version,
  against,
  onlyChanges,
  view,
  isPreview,
}: Props): ReactNode {
  const project = useProject().id;
  const rowSource = useMemo(
    () => diffRowSource(project, version, against, onlyChanges, view),
    [project, version, against, onlyChanges, view],
  );
  const rows = useRows(rowSource, {
    columns: version.columns,
    total: version.rows,
  });
  const layout = useColumnLayout(version.table);
  const [selection, setSelection] = useState<Selection>();
  const [menu, setMenu] = useState<{ x: number; y: number }>();
  const grid = useRef<GridHandle>(null);
  const nameAt = (selected?: Selection): string | undefined =>
    selected && rows.columns[selected.cell[0]]?.name;
  const column = version.columns.find(({ name }) => name === nameAt(selection));
  const area = useRef<HTMLDivElement>(null);
  useClipboardEvents(area, {
    copy: (data) =>
      selection && void copyCells(rowSource, rows, selection, data),
    cut: refuseEditing,
    paste: refuseEditing,
  });
  return (
    <div ref={area} className="flex min-w-0 flex-1 flex-col">
      <Grid
        rows={rows}
        layout={layout}
        ref={grid}
        onSelect={(next) => {
          setSelection(next);
          if (next) useScreen.setState({ column: nameAt(next) });
        }}
        onKey={refuseTyping}
        onMenu={isPreview ? setMenu : undefined}
      />
      {menu && (
        <PointMenu
          label="Column"
          at={menu}
          onClose={() => setMenu(undefined)}
          onClosed={() => grid.current?.focus()}
        >
          {column ? (
            <Slot
              name="columnMenu"
              props={{ version, current: false, column }}
            />
          ) : (
            <MenuLabel>The script removes this column.</MenuLabel>
          )}
        </PointMenu>
      )}
      <StatusLine version={version} rows={rows} selection={selection} />
    </div>
  );
}
