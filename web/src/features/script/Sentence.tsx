import clsx from "clsx";
import { Command } from "cmdk";
import { Check, CornerDownLeft } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type ReactNode } from "react";
import type { Version } from "@/api";
import { bracketName, quoteText } from "@/api/formula";
import type { Slots } from "@/plugins";
import { useKnownTables, useProject } from "@/state";
import { ListButton } from "./ListDialog";

type Props = Slots["sentence"];
type Part = Props["sentence"]["parts"][number];

/** A step's sentence, in which every name, value and option is a picker. */
export function Sentence({
  sentence: { parts },
  off,
  onChange,
}: Props): ReactNode {
  const swapped = (index: number, text: string): string =>
    parts.map((part, at) => (at === index ? text : part.text)).join("");
  return (
    <p
      data-testid="sentence"
      className={clsx(
        "leading-5.5 wrap-anywhere",
        off && "text-faint line-through",
      )}
    >
      {parts.map((part, index) =>
        part.kind === "word" || off ? (
          part.text
        ) : part.kind === "list" ? (
          <ListButton key={index} name={part.value} />
        ) : (
          <Picker
            key={index}
            part={part}
            parts={parts}
            onPick={(text, onError) => onChange(swapped(index, text), onError)}
          />
        ),
      )}
    </p>
  );
}

/** What may stand in a part's place. A column may be any of those of the tables that the sentence names. */
function choicesFor(
  { kind, choices }: Part,
  parts: Part[],
  tables: Version[],
): string[] {
  if (kind === "table") return [...new Set(tables.map(({ table }) => table))];
  if (kind !== "column") return choices;
  const named = tables.filter(({ table }) =>
    parts.some((part) => part.kind === "table" && part.value === table),
  );
  return [
    ...new Set(named.flatMap(({ columns }) => columns.map(({ name }) => name))),
  ];
}

const looks: Record<string, string> = {
  table: "bg-hover px-1 font-medium",
  new_table: "bg-hover px-1 font-medium",
  choice:
    "underline decoration-faint decoration-dotted underline-offset-4 hover:bg-hover",
};

interface PickerProps {
  part: Part;
  /** The whole sentence. */
  parts: Part[];
  onPick: Props["onChange"];
}

function Picker({ part, parts, onPick }: PickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        {/* A real button could not break across lines with the words around it. */}
        <span
          role="button"
          tabIndex={0}
          className={clsx(
            "cursor-pointer rounded-sm box-decoration-clone py-px hover:ring-1 hover:ring-line-strong",
            looks[part.kind] ?? "bg-accent-soft px-1 font-medium text-accent",
          )}
          onKeyDown={(event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            setOpen(true);
          }}
        >
          {part.text}
        </span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`Change ${part.text}`}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="floating w-72"
          onDoubleClick={(event) => event.stopPropagation()}
        >
          <Choices
            part={part}
            parts={parts}
            onPick={async (text, onError) =>
              (text === part.text || (await onPick(text, onError))) &&
              setOpen(false)
            }
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function formatPart(kind: Part["kind"], value: string): string {
  if (kind === "choice" || kind === "number" || kind === "formula")
    return value;
  return kind === "text" ? quoteText(value) : bracketName(value);
}

function Choices({ part, parts, onPick }: PickerProps): ReactNode {
  const tables = [...useProject().tables, ...useKnownTables()];
  const choices = choicesFor(part, parts, tables);
  const [text, setText] = useState(choices.length ? "" : part.value);
  const [error, setError] = useState<Error>();
  const wanted = part.kind === "text" ? text : text.trim();
  const present = part.kind === "choice" ? part.text : part.value;
  const pick = (value: string): unknown =>
    onPick(
      value === present ? part.text : formatPart(part.kind, value),
      setError,
    );
  const fitting = choices
    .filter((choice) => choice.toLowerCase().includes(wanted.toLowerCase()))
    .slice(0, 200);
  // A bare number typed over a percentage is most likely another percentage.
  const percent =
    part.kind === "number" &&
    part.value.endsWith("%") &&
    /^[\d.]+$/.test(wanted)
      ? [`${wanted}%`]
      : [];
  const free =
    part.kind !== "choice" &&
    (wanted !== "" || part.kind === "text") &&
    !fitting.includes(wanted);
  return (
    <Command
      shouldFilter={false}
      label="New value"
      defaultValue={choices.includes(present) ? present : undefined}
    >
      <Command.Input
        value={text}
        onValueChange={setText}
        onFocus={(event) => event.target.select()}
        placeholder={part.kind === "choice" ? "Choose…" : "Choose or type…"}
        className="h-8 w-full border-b px-3 outline-none"
      />
      <Command.List className="max-h-60 overflow-y-auto p-1">
        {[...percent, ...fitting].map((choice) => (
          <Command.Item
            key={choice}
            value={choice}
            className="option"
            onSelect={() => pick(choice)}
          >
            <span className="min-w-0 grow wrap-anywhere">{choice}</span>
            {choice === present && <Check />}
          </Command.Item>
        ))}
        {free && (
          <Command.Item
            value="(typed)"
            className="option"
            onSelect={() => pick(wanted)}
          >
            <span className="grow truncate">
              Use {part.kind === "text" ? quoteText(wanted) : wanted}
            </span>
            <CornerDownLeft />
          </Command.Item>
        )}
      </Command.List>
      {error && (
        <p role="alert" className="border-t px-3 py-2 text-sm text-bad">
          {error.message}
        </p>
      )}
    </Command>
  );
}
