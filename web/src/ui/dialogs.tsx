import { Fragment, useState, type ReactNode } from "react";
import { create } from "zustand";
import { Dialog, SubmitOrCancel } from "./Dialog";
import { Field, Input } from "./fields";

type Render = (close: () => void) => ReactNode;

const useDialogs = create<{ open: { id: number; render: Render }[] }>(() => ({
  open: [],
}));
let opened = 0;

// A project's dialog cannot be shown on the page that the browser's Back button leads to.
addEventListener("popstate", () => useDialogs.setState({ open: [] }));

/** Opens a dialog from anywhere, such as a menu that is about to close. */
export function openDialog(render: Render): void {
  useDialogs.setState(({ open }) => ({
    open: [...open, { id: opened++, render }],
  }));
}

function closeDialog(id: number): void {
  useDialogs.setState(({ open }) => ({
    open: open.filter((dialog) => dialog.id !== id),
  }));
}

export function Dialogs(): ReactNode {
  return useDialogs((state) => state.open).map(({ id, render }) => (
    <Fragment key={id}>{render(() => closeDialog(id))}</Fragment>
  ));
}

interface Confirmation {
  title: string;
  description: ReactNode;
  action: string;
  onConfirm: () => void;
}

/** Asks before something that takes work away. */
export function confirm({ action, onConfirm, ...words }: Confirmation): void {
  openDialog((close) => (
    <Dialog
      {...words}
      width="sm"
      onClose={close}
      onSubmit={() => {
        close();
        onConfirm();
      }}
      footer={
        <SubmitOrCancel onCancel={close} variant="danger">
          {action}
        </SubmitOrCancel>
      }
    />
  ));
}

interface NameRequest {
  title: string;
  action: string;
  initial?: string;
  onName: (name: string) => void;
}

export function askName(request: NameRequest): void {
  openDialog((close) => <NameDialog {...request} close={close} />);
}

function NameDialog({
  title,
  action,
  initial = "",
  onName,
  close,
}: NameRequest & { close: () => void }): ReactNode {
  const [name, setName] = useState(initial);
  return (
    <Dialog
      title={title}
      width="sm"
      onClose={close}
      onSubmit={() => {
        close();
        onName(name.trim());
      }}
      footer={
        <SubmitOrCancel onCancel={close} disabled={!name.trim()}>
          {action}
        </SubmitOrCancel>
      }
    >
      <Field label="Name">
        <Input value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </Dialog>
  );
}
