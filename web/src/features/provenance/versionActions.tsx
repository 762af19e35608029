import { GitCompareArrows, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Version } from "@/api";
import { showVersion, useHistoryActions } from "@/state";
import { Button, count, Menu, MenuItem, MenuLabel, Tooltip } from "@/ui";
import { useGraph } from "./useGraph";

export function CompareMenu({ version }: { version: Version }): ReactNode {
  return (
    <Menu
      align="end"
      trigger={
        <Button size="sm" icon={GitCompareArrows}>
          Compare
        </Button>
      }
    >
      <MenuLabel>Show how {version.name} differs from</MenuLabel>
      <OtherVersions version={version} />
    </Menu>
  );
}

/** Menu items for the versions to compare with: those of the same table first, the newest on top. */
function OtherVersions({ version }: { version: Version }): ReactNode {
  const others =
    useGraph()
      ?.nodes.filter((node) => node.version !== version.id)
      .toReversed() ?? [];
  const sorted = others.toSorted(
    (a, b) =>
      Number(b.table === version.table) - Number(a.table === version.table),
  );
  if (!sorted.length)
    return <MenuLabel>There is no other version yet.</MenuLabel>;
  return sorted.map((node) => (
    <MenuItem
      key={node.version}
      hint={count(node.rows, "row")}
      onSelect={() => showVersion(version.id, node.version)}
    >
      {node.name}
    </MenuItem>
  ));
}

export function RestoreButton({ version }: { version: Version }): ReactNode {
  const { goTo } = useHistoryActions();
  const node = useGraph()?.nodes.find((node) => node.version === version.id);
  if (!node) return null;
  return (
    <Tooltip text="All tables go back to that point. Later versions stay in the graph.">
      <Button
        size="sm"
        icon={RotateCcw}
        onClick={() => goTo(node.change, node.table)}
      >
        Continue from here
      </Button>
    </Tooltip>
  );
}
