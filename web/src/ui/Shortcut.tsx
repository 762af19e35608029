import type { ReactNode } from "react";

const modifier = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl ";

/** Keys such as `Mod+K`, spelled for this computer. */
export function Shortcut({ keys }: { keys: string }): ReactNode {
  return (
    <kbd aria-hidden className="font-sans text-xs font-normal text-faint">
      {keys.replace("Mod+", modifier).replaceAll("+", " ")}
    </kbd>
  );
}
