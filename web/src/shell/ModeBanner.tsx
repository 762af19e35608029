import { Eye, GitCompareArrows, History } from "lucide-react";
import type { ReactNode } from "react";
import { useDiffSummary } from "@/features/grid/diff";
import { useGraph } from "@/features/provenance/useGraph";
import {
  CompareMenu,
  RestoreButton,
} from "@/features/provenance/versionActions";
import {
  showTable,
  usePreview,
  useProject,
  useScreen,
  type ShownTable,
} from "@/state";
import { Banner, Button, Checkbox, Segmented } from "@/ui";

interface Props {
  shown: ShownTable;
  onlyChanges: boolean;
  onOnlyChanges: (only: boolean) => void;
}

const SIDES = [
  { value: "before", label: "Before" },
  { value: "after", label: "After" },
] as const;

/** Says so whenever the grid shows anything but the table as it is, or a script is waiting to change it. */
export function ModeBanner({
  shown,
  onlyChanges,
  onOnlyChanges,
}: Props): ReactNode {
  const { version, against, mode } = shown;
  const { tables } = useProject();
  const { preview } = usePreview();
  const hidden = useScreen((screen) => screen.previewHidden);
  const through = useScreen((screen) => screen.previewThrough);
  const summary = useDiffSummary(version, against);
  const other = useGraph(Boolean(against) && mode !== "preview")?.nodes.find(
    (node) => node.version === against,
  );
  const filter = against && (
    <Checkbox
      className="mr-1 text-sm"
      checked={onlyChanges}
      onChange={(event) => onOnlyChanges(event.target.checked)}
    >
      Changed rows only
    </Checkbox>
  );
  const sides = (
    <Segmented
      label="Preview"
      options={SIDES}
      value={hidden ? "before" : "after"}
      onChange={(side) =>
        useScreen.setState({ previewHidden: side === "before" })
      }
    />
  );

  if (mode === "preview") {
    const isNew = !tables.some(({ table }) => table === version.table);
    return (
      <Banner
        tone="accent"
        icon={Eye}
        actions={
          <>
            {filter}
            {sides}
          </>
        }
      >
        <b className="font-semibold">
          Preview{through !== undefined && ` after step ${through + 1}`}
        </b>
        <span className="ml-2 text-muted">
          {isNew ? "A new table" : against ? summary : "In its new shape"}
        </span>
      </Banner>
    );
  }
  if (mode === "earlier" || against) {
    const actions = (
      <>
        {filter}
        <CompareMenu version={version} />
        {mode === "earlier" && <RestoreButton version={version} />}
        <Button size="sm" onClick={() => showTable(version.table)}>
          Back to current
        </Button>
      </>
    );
    return (
      <Banner icon={against ? GitCompareArrows : History} actions={actions}>
        <b className="font-semibold">
          {version.name}
          {other && ` against ${other.name}`}
        </b>
        <span className="ml-2 text-muted">
          {against ? summary : "Not the current version"}
        </span>
      </Banner>
    );
  }
  if (!hidden || !preview?.tables.length) return null;
  return (
    <Banner icon={Eye} actions={sides}>
      The script has not run yet. This is the table as it is.
    </Banner>
  );
}
