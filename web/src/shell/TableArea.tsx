import { FileUp, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useOpenView } from "@/features/explore/queries";
import { DiffGrid } from "@/features/grid/DiffGrid";
import { TableGrid } from "@/features/grid/TableGrid";
import { RecordingBanner } from "@/features/recording/RecordingBanner";
import { TableTabs } from "@/features/tables/TableTabs";
import { useTables } from "@/features/tables/useTables";
import { Slot, usePanels } from "@/plugins";
import {
  openPanel,
  pinTable,
  showTable,
  useScreen,
  type ShownTable,
  type TableProps,
} from "@/state";
import { Button, EmptyState, ErrorBoundary, IconButton } from "@/ui";
import { ModeBanner } from "./ModeBanner";
import { Toolbar } from "./Toolbar";

export function TableArea({ shown }: { shown?: ShownTable }): ReactNode {
  const name = shown?.version.table;
  return (
    <Tabs.Root
      value={name ?? ""}
      onValueChange={showTable}
      className="flex min-h-0 flex-1 flex-col"
    >
      <TableTabs active={name} />
      {shown ? (
        <Tabs.Content
          key={name}
          value={shown.version.table}
          tabIndex={-1}
          onKeyDownCapture={() => pinTable(true)}
          className="flex min-h-0 flex-1 flex-col bg-surface outline-none"
        >
          <Table shown={shown} />
        </Tabs.Content>
      ) : (
        <NoTables />
      )}
    </Tabs.Root>
  );
}

function Table({ shown }: { shown: ShownTable }): ReactNode {
  const { version, current, against } = shown;
  const [onlyChanges, setOnlyChanges] = useState(false);
  const view = useOpenView(version).open?.id;
  return (
    <>
      <Toolbar version={version} current={current} />
      <RecordingBanner />
      <ModeBanner
        shown={shown}
        onlyChanges={onlyChanges}
        onOnlyChanges={setOnlyChanges}
      />
      <Slot name="tableBanner" props={{ version, current }} />
      <div className="flex min-h-0 flex-1">
        <SidePanel version={version} current={current} />
        {against ? (
          <DiffGrid
            version={version}
            against={against}
            onlyChanges={onlyChanges}
            view={view}
            isPreview={shown.mode === "preview"}
          />
        ) : (
          <TableGrid version={version} current={current} />
        )}
      </div>
    </>
  );
}

function SidePanel(table: TableProps): ReactNode {
  const open = useScreen((screen) => screen.panel);
  const panel = usePanels().find(({ id }) => id === open);
  if (!panel) return null;
  return (
    <section
      aria-label={panel.title}
      tabIndex={-1}
      className="flex w-72 shrink-0 flex-col border-r outline-none"
    >
      <div className="flex h-9 shrink-0 items-center justify-between border-b pr-1.5 pl-3">
        <h2 className="font-semibold">{panel.title}</h2>
        <IconButton
          icon={X}
          size="sm"
          label={`Close ${panel.title}`}
          onClick={() => openPanel()}
        />
      </div>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <ErrorBoundary key={panel.id}>
          <panel.Content {...table} />
        </ErrorBoundary>
      </div>
    </section>
  );
}

function NoTables(): ReactNode {
  const { pick, addBlank } = useTables();
  const actions = (
    <>
      <Button variant="primary" onClick={pick}>
        Choose files
      </Button>
      <Button onClick={addBlank}>Blank table</Button>
    </>
  );
  return (
    <div className="flex flex-1 bg-surface">
      <EmptyState icon={FileUp} title="No tables yet" actions={actions}>
        Drop files anywhere on this page.
      </EmptyState>
    </div>
  );
}
