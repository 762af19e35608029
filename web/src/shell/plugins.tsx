import type { ComponentType, ReactNode } from "react";
import { Boundary } from "./Boundary";
import type {
  Command,
  GridExtension,
  Panel,
  Plugin,
  Slots,
  TableProps,
} from "./plugin";

// A function, because features import this file while they are being loaded.
function plugins(): Plugin[] {
  return Object.values(
    import.meta.glob<Plugin>("../features/*/plugin.tsx", {
      eager: true,
      import: "default",
    }),
  );
}

/** Everything that features show in one place. */
export function Slot<Name extends keyof Slots>({
  name,
  props,
}: {
  name: Name;
  props: Slots[Name];
}): ReactNode {
  return plugins().map((plugin, index) => {
    const Part = plugin.slots?.[name] as ComponentType<Slots[Name]> | undefined;
    return (
      Part && (
        <Boundary key={index}>
          <Part {...props} />
        </Boundary>
      )
    );
  });
}

export function panels(): Panel[] {
  return plugins().flatMap((plugin) => plugin.panels ?? []);
}

// The list of plugins is fixed at build time, so their hooks are always called in the same order.
export function usePluginCommands(table: TableProps | undefined): Command[] {
  return plugins().flatMap(
    ({ useCommands: commands }) => commands?.(table) ?? [],
  );
}

export function useGridExtensions(table: TableProps): GridExtension[] {
  return plugins().flatMap(
    ({ useGrid: extension }) => extension?.(table) ?? [],
  );
}
