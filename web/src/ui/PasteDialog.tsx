import { useState, type ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { openDialog } from "./dialogs";
import { Field, Input, Textarea } from "./fields";

type Upload = (files: File[]) => unknown;

/** Asks for cells copied from a spreadsheet, and hands them on as a file. */
export function askForCells(upload: Upload): void {
  openDialog((close) => <PasteDialog upload={upload} onClose={close} />);
}

function PasteDialog({
  upload,
  onClose,
}: {
  upload: Upload;
  onClose: () => void;
}): ReactNode {
  const [name, setName] = useState("pasted");
  const [cells, setCells] = useState("");
  return (
    <Dialog
      title="Paste cells"
      description="Copy cells in a spreadsheet, with their header, and paste them here."
      onClose={onClose}
      onSubmit={() => {
        onClose();
        // In a file's name, a slash would end a folder.
        const stem = name.trim().replaceAll(/[/\\]/g, "-") || "pasted";
        upload([new File([cells], `${stem}.tsv`)]);
      }}
      footer={
        <Button type="submit" variant="primary" disabled={!cells.trim()}>
          Open as a table
        </Button>
      }
    >
      <Field label="Cells">
        <Textarea
          rows={10}
          wrap="off"
          spellCheck={false}
          className="font-mono text-sm"
          value={cells}
          onChange={(event) => setCells(event.target.value)}
        />
      </Field>
      <Field label="Table name" className="mt-3">
        <Input value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </Dialog>
  );
}
