import { useQuery } from "@tanstack/react-query";
import { Bookmark, Plus, Save, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, call, queryClient, showError, type Schemas } from "@/api";
import { useChange, useProject } from "@/state";
import {
  askName,
  Button,
  confirm,
  count,
  Menu,
  MenuItem,
  MenuSeparator,
  SubMenu,
  toast,
} from "@/ui";

const SETS = ["check sets"];

function cacheSets(sets: Promise<Schemas["CheckSet"][]>, done: string): void {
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
    cacheSets(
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
        cacheSets(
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
