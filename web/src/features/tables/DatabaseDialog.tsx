import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, call, type Schemas } from "@/api";
import {
  Button,
  Dialog,
  Field,
  Input,
  Notice,
  openDialog,
  Textarea,
} from "@/ui";

type Request = Schemas["DatabaseRequest"];
/** Resolves to whether the table was added. */
type Read = (request: Request) => Promise<boolean>;

export function askForDatabase(read: Read): void {
  openDialog((close) => <DatabaseDialog read={read} close={close} />);
}

function DatabaseDialog({
  read,
  close,
}: {
  read: Read;
  close: () => void;
}): ReactNode {
  const [request, setRequest] = useState({
    address: "",
    password: "",
    wanted: "",
  });
  const set =
    (field: keyof Request) => (event: { target: { value: string } }) =>
      setRequest({ ...request, [field]: event.target.value });
  const listing = useMutation({
    mutationFn: () =>
      call(api.POST("/api/databases/tables", { body: request })),
    onError: () => {},
  });
  const reading = useMutation({
    mutationFn: () => read(request),
    onSuccess: (isAdded) => isAdded && close(),
  });
  return (
    <Dialog
      title="Read from a database"
      description="Reins only reads. It keeps the rows, and neither the address nor the password."
      onClose={close}
      onSubmit={() => (request.wanted.trim() ? reading : listing).mutate()}
      footer={
        <Button
          type="submit"
          variant="primary"
          disabled={!request.address || listing.isPending || reading.isPending}
        >
          {request.wanted.trim() ? "Open as a table" : "List its tables"}
        </Button>
      }
    >
      <Field label="Address">
        <Input
          placeholder="postgres://user@host/name or mysql://user@host/name"
          value={request.address}
          onChange={set("address")}
        />
      </Field>
      <Field label="Password" className="mt-3">
        <Input
          type="password"
          autoComplete="off"
          value={request.password}
          onChange={set("password")}
        />
      </Field>
      <Field label="Table or query" className="mt-3">
        <Textarea
          rows={3}
          spellCheck={false}
          className="font-mono text-sm"
          value={request.wanted}
          onChange={set("wanted")}
        />
      </Field>
      <div className="mt-3 flex max-h-40 flex-wrap gap-1 overflow-y-auto">
        {listing.data?.map((wanted) => (
          <Button
            key={wanted}
            size="sm"
            onClick={() => setRequest({ ...request, wanted })}
          >
            {wanted}
          </Button>
        ))}
      </div>
      {listing.error && <Notice tone="bad">{listing.error.message}</Notice>}
    </Dialog>
  );
}
