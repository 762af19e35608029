import { FlaskConical, Sparkles, Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, showError, withFiles, type Schemas } from "@/api";
import { useProject } from "@/state";
import { Button, Menu, MenuItem, MenuLabel, pickFiles } from "@/ui";
import { useFocus } from "./focus";

export function TestDataMenu(): ReactNode {
  const { id, script } = useProject();
  const { moveFocus } = useFocus();
  const [busy, setBusy] = useState(false);
  const params = { path: { project: id } };

  function tryOn(made: Promise<Schemas["TestData"]>): void {
    setBusy(true);
    made
      .then(
        (data) => moveFocus({ data, place: undefined, finding: undefined }),
        showError,
      )
      .finally(() => setBusy(false));
  }

  const make = (source: Schemas["TestSource"]): void =>
    tryOn(
      call(
        api.POST("/api/projects/{project}/checks/data", {
          params,
          body: { source },
        }),
      ),
    );
  const upload = (files: File[]): void =>
    tryOn(
      call(
        api.POST("/api/projects/{project}/checks/data/files", {
          params,
          ...withFiles(files),
        }),
      ),
    );
  return (
    <Menu
      align="end"
      trigger={
        <Button
          variant="ghost"
          icon={FlaskConical}
          busy={busy}
          disabled={!script}
        >
          Test data
        </Button>
      }
    >
      <MenuLabel>Try the script on</MenuLabel>
      <MenuItem icon={FlaskConical} onSelect={() => make("edge_cases")}>
        Edge cases: blanks, boundaries, odd spellings
      </MenuItem>
      <MenuItem icon={Sparkles} onSelect={() => make("model")}>
        Rows that the model invents
      </MenuItem>
      <MenuItem icon={Upload} onSelect={() => pickFiles(upload)}>
        A file of your own…
      </MenuItem>
    </Menu>
  );
}
