import { useMemo, useRef, useState, type ReactNode } from "react";
import { useProject, type Version } from "@/api";
import { copyCells, useClipboardEvents } from "./clipboard";
import { useColumnLayout } from "./columnLayout";
import { diffSheet } from "./diff";
import { Grid } from "./Grid";
import { refuseTyping } from "./keys";
import type { Selection } from "./selection";
import { StatusLine } from "./StatusLine";
import { useRows } from "./useRows";

interface Props {
  version: Version;
  against: string;
  onlyChanges: boolean;
}

/** A version with its changed, added and removed cells marked. */
export function DiffGrid({ version, against, onlyChanges }: Props): ReactNode {
  const project = useProject().id;
  const sheet = useMemo(
    () => diffSheet(project, version, against, onlyChanges),
    [project, version, against, onlyChanges],
  );
  const rows = useRows(sheet, {
    columns: version.columns,
    total: version.rows,
  });
  const layout = useColumnLayout(version.table);
  const [selection, setSelection] = useState<Selection>();
  const area = useRef<HTMLDivElement>(null);
  useClipboardEvents(area, {
    copy: (data) => selection && void copyCells(sheet, rows, selection, data),
  });
  return (
    <div ref={area} className="flex min-w-0 flex-1 flex-col">
      <Grid
        rows={rows}
        layout={layout}
        onSelect={setSelection}
        onKey={refuseTyping}
      />
      <StatusLine version={version} rows={rows} selection={selection} />
    </div>
  );
}
