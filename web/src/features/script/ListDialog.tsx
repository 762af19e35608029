import { ArrowRight, List, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useSource } from "@/state";
import {
  Button,
  count,
  Dialog,
  IconButton,
  Input,
  openDialog,
  SubmitOrCancel,
} from "@/ui";
import { HandEdit } from "./HandEdit";

const MOST_SHOWN = 100;

/** The name of one of the script's lists, which opens it. */
export function ListButton({ name }: { name: string }): ReactNode {
  return (
    <button
      type="button"
      onClick={() =>
        openDialog((close) => <ListDialog name={name} close={close} />)
      }
      className="rounded-sm bg-accent-soft px-1 leading-5 font-medium text-accent hover:ring-1 hover:ring-line-strong"
    >
      <List className="mr-1 inline size-3" />
      {name}
    </button>
  );
}

function ListDialog({
  name,
  close,
}: {
  name: string;
  close: () => void;
}): ReactNode {
  const { source, replace, pending } = useSource();
  const holdsEdits = source.steps.some(
    ({ op, list }) => op === "edit_rows" && list === name,
  );
  const noun = holdsEdits ? "edited row" : "pair";
  const [pairs, setPairs] = useState(source.lists?.[name] ?? []);
  const [search, setSearch] = useState("");
  const found = [...pairs.entries()].filter(([, pair]) =>
    pair.join("\n").toLowerCase().includes(search.toLowerCase()),
  );

  async function save(): Promise<void> {
    const lists = { ...source.lists, [name]: pairs };
    if (await replace({ ...source, lists })) close();
  }

  const footer = (
    <>
      {!holdsEdits && (
        <Button
          className="mr-auto"
          onClick={() => {
            // A search would hide the empty pair.
            setSearch("");
            setPairs([["", ""], ...pairs]);
          }}
        >
          Add a pair
        </Button>
      )}
      <SubmitOrCancel onCancel={close} busy={pending}>
        Save
      </SubmitOrCancel>
    </>
  );
  return (
    <Dialog
      title={name}
      description={count(pairs.length, noun)}
      footer={footer}
      onSubmit={save}
      onClose={close}
    >
      <Input
        type="search"
        aria-label="Search the list"
        placeholder="Search…"
        className="mb-3"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {found.slice(0, MOST_SHOWN).map(([index, [from, to]]) => (
        <div key={index} className="mb-1 flex items-center gap-2">
          {holdsEdits ? (
            <HandEdit pair={[from, to]} />
          ) : (
            <>
              <Input
                aria-label={`From, pair ${index + 1}`}
                value={from}
                onChange={(event) =>
                  setPairs(pairs.with(index, [event.target.value, to]))
                }
              />
              <ArrowRight className="text-faint" />
              <Input
                aria-label={`To, pair ${index + 1}`}
                value={to}
                onChange={(event) =>
                  setPairs(pairs.with(index, [from, event.target.value]))
                }
              />
            </>
          )}
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => setPairs(pairs.toSpliced(index, 1))}
          />
        </div>
      ))}
      {found.length > MOST_SHOWN && (
        <p className="mt-2 text-faint">
          Search to see the other {count(found.length - MOST_SHOWN, noun)}.
        </p>
      )}
    </Dialog>
  );
}
