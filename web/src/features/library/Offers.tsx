import { Layers, X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import type { Message, Version } from "@/api";
import { useProject, useSession, type TableProps } from "@/state";
import { Banner, Button, count, IconButton, Notice } from "@/ui";
import { openReplay } from "./ReplayDialog";

function dismiss(key: string): void {
  useSession.setState(({ closedBanners }) => ({
    closedBanners: [...closedBanners, key],
  }));
}

/** A saved script that waits for answers. Its dialog opens by itself once. */
export function WaitingScript({
  message: { id, body },
  last,
}: {
  message: Message;
  last: boolean;
}): ReactNode {
  const key = `${useProject().id} replay ${id}`;
  const script = body.type === "replay" && last ? body.script : undefined;
  useEffect(() => {
    if (!script || useSession.getState().closedBanners.includes(key)) return;
    dismiss(key);
    openReplay({ kind: "saved", script });
  }, [key, script]);
  if (body.type !== "replay") return null;
  const answer = script && (
    <Button size="sm" onClick={() => openReplay({ kind: "saved", script })}>
      Answer…
    </Button>
  );
  return (
    <Notice tone={last ? "warn" : "neutral"} actions={answer}>
      {body.text}
    </Notice>
  );
}

const sorted = (names: string[]): string => JSON.stringify(names.toSorted());
const columnsOf = (table: Version): string =>
  sorted(table.columns.map(({ name }) => name));

/** Offers to make one table of files with the same columns, or to add a file to such a table. */
export function SameColumns({ version, current }: TableProps): ReactNode {
  const { id, tables, head, script } = useProject();
  const key = `${id} ${head} same`;
  const closed = useSession(({ closedBanners }) => closedBanners.includes(key));
  if (!current || closed || !version.is_whole_file) return null;
  const folder = tables.find(
    ({ gathers }) => gathers && sorted(gathers) === columnsOf(version),
  );
  const alike = tables.filter(
    (table) => table.is_whole_file && columnsOf(table) === columnsOf(version),
  );
  if (!folder && (alike.length < 2 || script?.steps.length)) return null;
  const gather = (): void =>
    openReplay({
      kind: "gather",
      name: "all",
      tables: alike.map(({ table }) => table),
    });
  return (
    <Banner
      icon={Layers}
      actions={
        <>
          <Button
            size="sm"
            onClick={folder ? () => openReplay({ kind: "steps" }) : gather}
          >
            {folder ? `Add to ${folder.table}` : "Make one table"}
          </Button>
          <IconButton
            icon={X}
            size="sm"
            label="Hide"
            onClick={() => dismiss(key)}
          />
        </>
      }
    >
      {folder
        ? `This file has the columns of ${folder.table}.`
        : `${count(alike.length, "table")} have these columns.`}
    </Banner>
  );
}
