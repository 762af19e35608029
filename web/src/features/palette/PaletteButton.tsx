import { Command as List } from "cmdk";
import { Search } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import type { Command } from "@/plugins";
import { DialogFrame, Shortcut } from "@/ui";

export function PaletteButton({
  commands,
}: {
  commands: Command[];
}): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts(commands, () => setOpen(true));
  return (
    <>
      <button
        type="button"
        aria-label="Commands"
        onClick={() => setOpen(true)}
        className="mr-1 flex h-7 w-56 items-center gap-2 rounded-md border bg-surface px-2 text-faint hover:border-line-strong"
      >
        <Search />
        <span className="grow text-left">Find a command…</span>
        <Shortcut keys="Mod+K" />
      </button>
      {open && <Palette commands={commands} close={() => setOpen(false)} />}
    </>
  );
}

function useShortcuts(commands: Command[], openPalette: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (
      !(event.ctrlKey || event.metaKey) ||
      event.altKey ||
      document.querySelector("[role=dialog]")
    )
      return;
    const keys = `Mod+${event.shiftKey ? "Shift+" : ""}${event.key.length === 1 ? event.key.toUpperCase() : event.key}`;
    const typing =
      event.target instanceof HTMLElement &&
      event.target.matches("input, textarea:not(:placeholder-shown)");
    const shortcut = keys === "Mod+Y" ? "Mod+Shift+Z" : keys;
    const run =
      keys === "Mod+K"
        ? openPalette
        : typing
          ? undefined
          : commands.find((command) => command.shortcut === shortcut)?.run;
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  });
  useEffect(() => {
    const listening = new AbortController();
    window.addEventListener("keydown", (event) => onKey(event), {
      capture: true,
      signal: listening.signal,
    });
    return () => listening.abort();
  }, []);
}

/** Titles that start with what was typed come first, the shortest of them on top, then those that hold all of its words. */
function findCommands(commands: Command[], search: string): Command[] {
  const wanted = search.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const starts = ({ title }: Command): number =>
    wanted && title.toLowerCase().startsWith(wanted) ? 1 / title.length : 0;
  return commands
    .filter(({ title, group, keywords = "" }) =>
      words.every((word) =>
        `${title} ${group} ${keywords}`.toLowerCase().includes(word),
      ),
    )
    .toSorted((a, b) => starts(b) - starts(a));
}

function Palette({
  commands,
  close,
}: {
  commands: Command[];
  close: () => void;
}): ReactNode {
  const [search, setSearch] = useState("");
  const found = findCommands(commands, search);
  return (
    <DialogFrame width="md" onClose={close}>
      <Radix.Title className="sr-only">Command palette</Radix.Title>
      <List
        label="Commands"
        shouldFilter={false}
        loop
        className="flex min-h-0 flex-col"
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-faint" />
          <List.Input
            value={search}
            onValueChange={setSearch}
            placeholder="Sort, split, join, download…"
            className="h-12 grow text-lg outline-none"
          />
        </div>
        <List.List className="max-h-100 scroll-py-2 overflow-y-auto p-1.5">
          <List.Empty className="py-8 text-center text-muted">
            No such command. Try saying it in the chat.
          </List.Empty>
          {[...new Set(found.map(({ group }) => group))].map((group) => (
            <List.Group
              key={group}
              heading={
                <span className="eyebrow block px-2 pt-2 pb-1">{group}</span>
              }
            >
              {found
                .filter((command) => command.group === group)
                .map(({ title, icon: Icon, shortcut, run }) => (
                  <List.Item
                    key={title}
                    value={JSON.stringify([group, title])}
                    className="option h-8"
                    onSelect={() => {
                      close();
                      // Until the palette is gone, it takes the focus back from whatever the command opens.
                      setTimeout(run);
                    }}
                  >
                    {Icon && <Icon />}
                    <span className="grow truncate">{title}</span>
                    {shortcut && <Shortcut keys={shortcut} />}
                  </List.Item>
                ))}
            </List.Group>
          ))}
        </List.List>
      </List>
    </DialogFrame>
  );
}
