import { createContext, use, type ComponentType, type ReactNode } from "react";
import type { TableProps } from "@/state";
import { ErrorBoundary } from "@/ui";
import type { Command, GridExtension, Panel, Plugin, Slots } from "./types";

/** The shell provides the plugins, so that a feature can show another's part without importing it. */
export const PluginsContext = createContext<Plugin[]>([]);

/** Everything that features show in one place. */
export function Slot<Name extends keyof Slots>({
  name,
  props,
}: {
  name: Name;
  props: Slots[Name];
}): ReactNode {
  return use(PluginsContext).map((plugin, index) => {
    const Part = plugin.slots?.[name] as ComponentType<Slots[Name]> | undefined;
    return (
      Part && (
        <ErrorBoundary key={index}>
          <Part {...props} />
        </ErrorBoundary>
      )
    );
  });
}

export function usePanels(): Panel[] {
  return use(PluginsContext).flatMap((plugin) => plugin.panels ?? []);
}

// The list of plugins is fixed at build time, so their hooks are always called in the same order.
export function usePluginCommands(table: TableProps | undefined): Command[] {
  return use(PluginsContext).flatMap(
    ({ useCommands: commands }) => commands?.(table) ?? [],
  );
}

export function useGridExtensions(table: TableProps): GridExtension[] {
  return use(PluginsContext).flatMap(
    ({ useGrid: extension }) => extension?.(table) ?? [],
  );
}
