import { GitCompareArrows, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Version } from "@/api";
import { showVersion, useHistoryActions, useProject } from "@/state";
import { Button, confirm, count, Menu, MenuItem, MenuLabel, toast } from "@/ui";
import { useGraph } from "./useGraph";
import { useHistory } from "./useHistory";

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
      <MenuLabel>Compare {version.name} with</MenuLabel>
      <OtherVersions version={version} />
    </Menu>
  );
}

/** Menu items for the versions to compare with: those of the same table first, the newest on top. */
function OtherVersions({ version }: { version: Version }): ReactNode {
  const nodes = useGraph()?.nodes ?? [];
  const own =
    nodes.find((node) => node.version === version.id)?.change ?? Infinity;
  const others = nodes
    .filter((node) => node.version !== version.id)
    .toReversed();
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
      // A difference runs from the earlier to the later, so that a deleted row shows as removed.
      onSelect={() =>
        node.change > own
          ? showVersion(node.version, version.id)
          : showVersion(version.id, node.version)
      }
    >
      {node.name}
    </MenuItem>
  ));
}

/** Goes back to where a version was made. If that takes other tables along, it asks first. */
export function RestoreButton({ version }: { version: Version }): ReactNode {
  const { head, tables } = useProject();
  const { goTo } = useHistoryActions();
  const nodes = useGraph()?.nodes ?? [];
  const node = nodes.find((node) => node.version === version.id);
  const then = useHistory()?.find(({ id }) => id === node?.change)?.tables;
  if (!node || !then) return null;
  const others = tables.filter(
    ({ id, table }) => table !== node.table && !then.includes(id),
  );
  const go = async (): Promise<void> => {
    if (await goTo(node.change, node.table))
      toast(
        `Went back to ${node.name}. Later versions stay in the graph.`,
        "neutral",
        { label: "Return", run: () => goTo(head) },
      );
  };
  const ask = (): void =>
    confirm({
      title: "Take the other tables back too?",
      description: `The whole project goes back to when ${node.name} was made. That sets aside ${others.map(({ name }) => name).join(", ")}, which came later. History can bring all of it back.`,
      action: "Go back",
      onConfirm: go,
    });
  return (
    <Button size="sm" icon={RotateCcw} onClick={others.length ? ask : go}>
      Continue from here
    </Button>
  );
}
