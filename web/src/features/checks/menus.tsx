import { useQuery } from "@tanstack/react-query";
import {
  Bookmark,
  FlaskConical,
  Plus,
  Save,
  Sparkles,
  Trash2,
  Upload,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  api,
  call,
  queryClient,
  showError,
  useChange,
  useProject,
  withFiles,
  type Schemas,
} from "@/api";
import {
  askName,
  Button,
  confirm,
  count,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  pickFiles,
  SubMenu,
  toast,
} from "@/ui";
import { useLooking } from "./store";

export function TestDataMenu(): ReactNode {
  const { id, script } = useProject();
  const [busy, setBusy] = useState(false);
  const params = { path: { project: id } };

  function tryOn(made: Promise<Schemas["TestData"]>): void {
    setBusy(true);
    made
      .then(
        (data) =>
          useLooking.setState({ data, place: undefined, finding: undefined }),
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

const SETS = ["check sets"];

function remembered(sets: Promise<Schemas["CheckSet"][]>, done: string): void {
  sets.then((all) => {
    queryClient.setQueryData(SETS, all);
    toast(done);
  }, showError);
}

export function SetsMenu({
  table,
  onLoaded,
}: {
  table?: string;
  onLoaded: () => void;
}): ReactNode {
  const { id, script } = useProject();
  const { change } = useChange();
  const { data: sets = [] } = useQuery({
    queryKey: SETS,
    queryFn: () => call(api.GET("/api/check-sets")),
  });
  const save = (name: string): void =>
    remembered(
      call(
        api.POST("/api/projects/{project}/checks/save", {
          params: { path: { project: id } },
          body: { name },
        }),
      ),
      `Saved as ${name}.`,
    );
  const load = async (name: string): Promise<void> => {
    if (
      await change((path) =>
        api.POST("/api/projects/{project}/checks/load", {
          params: { path },
          body: { name, table },
        }),
      )
    )
      onLoaded();
  };
  const remove = (name: string): void =>
    confirm({
      title: `Delete the set ${name}?`,
      description: "Projects that use its checks keep them.",
      action: "Delete",
      onConfirm: () =>
        remembered(
          call(
            api.DELETE("/api/check-sets/{name}", {
              params: { path: { name } },
            }),
          ),
          `Deleted ${name}.`,
        ),
    });
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" icon={Bookmark}>
          Sets
        </Button>
      }
    >
      <MenuItem
        icon={Save}
        disabled={!script}
        onSelect={() =>
          askName({
            title: "Name this set of checks",
            action: "Save",
            onName: save,
          })
        }
      >
        Save these checks as a set…
      </MenuItem>
      {sets.length > 0 && <MenuSeparator />}
      {sets.map(({ name, checks }) => (
        <SubMenu key={name} label={name}>
          <MenuItem icon={Plus} onSelect={() => load(name)}>
            Add its {count(checks.length, "check")}
          </MenuItem>
          <MenuItem icon={Trash2} onSelect={() => remove(name)}>
            Delete set…
          </MenuItem>
        </SubMenu>
      ))}
    </Menu>
  );
}
