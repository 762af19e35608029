import {
  ArrowDownWideNarrow,
  ArrowUpDown,
  ArrowUpNarrowWide,
  Lightbulb,
  ListFilter,
  Search,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Command, GridExtension, Plugin, Slots } from "@/plugins";
import { openPanel, useViewState, type TableProps } from "@/state";
import { MenuItem, MenuSeparator, SubMenu } from "@/ui";
import { ClusterItem, useClusterCommands } from "./clusterMenus";
import { ExplorePanel } from "./ExplorePanel";
import { useHeaderProfiles } from "./headerProfiles";
import { useOpenView } from "./queries";
import { SEARCH_BOX } from "./SearchBox";
import { SuggestionCount, Suggestions } from "./Suggestions";
import { ViewBanner } from "./ViewBanner";
import { useViewCommands } from "./viewCommands";

function useGrid({ version }: TableProps): GridExtension {
  return {
    header: useHeaderProfiles(version),
    view: useOpenView(version).open?.id,
  };
}

function ColumnItems(props: Slots["columnMenu"]): ReactNode {
  const {
    version,
    column: { name },
  } = props;
  const { view, change } = useViewState(version);
  const others = view.sort.filter(({ column }) => column !== name);
  const sort = (descending: boolean, after: typeof others = []): void =>
    change({ sort: [...after, { column: name, descending }] });
  return (
    <>
      <ClusterItem {...props} />
      <MenuSeparator />
      <MenuItem icon={ListFilter} onSelect={() => openPanel("explore", name)}>
        Explore and filter
      </MenuItem>
      <SubMenu icon={ArrowUpDown} label="Sort the view">
        <MenuItem icon={ArrowUpNarrowWide} onSelect={() => sort(false)}>
          Ascending
        </MenuItem>
        <MenuItem icon={ArrowDownWideNarrow} onSelect={() => sort(true)}>
          Descending
        </MenuItem>
        {others.length > 0 && (
          <>
            <MenuSeparator />
            <MenuItem onSelect={() => sort(false, others)}>
              Then up by this column
            </MenuItem>
            <MenuItem onSelect={() => sort(true, others)}>
              Then down by this column
            </MenuItem>
          </>
        )}
      </SubMenu>
    </>
  );
}

function useCommands(table: TableProps | undefined): Command[] {
  const clustering = useClusterCommands(table);
  const viewing = useViewCommands(table);
  function run(): void {
    openPanel("explore");
    requestAnimationFrame(() => document.getElementById(SEARCH_BOX)?.focus());
  }
  return table
    ? [
        ...clustering,
        ...viewing,
        {
          title: "Search and replace",
          group: "View",
          icon: Search,
          keywords: "find facet filter keep these rows",
          shortcut: "Mod+F",
          run,
        },
      ]
    : [];
}

export default {
  slots: { tableBanner: ViewBanner, columnMenu: ColumnItems },
  panels: [
    {
      id: "explore",
      title: "Explore",
      icon: ListFilter,
      Content: ExplorePanel,
    },
    {
      id: "suggestions",
      title: "Suggestions",
      icon: Lightbulb,
      Content: Suggestions,
      Badge: SuggestionCount,
    },
  ],
  useCommands,
  useGrid,
} satisfies Plugin;
