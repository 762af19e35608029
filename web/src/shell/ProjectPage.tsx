import { useQuery } from "@tanstack/react-query";
import { FolderX, Trash2, WifiOff } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { Chat } from "@/features/chat/Chat";
import { PaletteButton } from "@/features/palette/PaletteButton";
import { restoreProject } from "@/features/projects/actions";
import { ProjectMenu } from "@/features/projects/ProjectMenu";
import { UndoButtons } from "@/features/provenance/UndoButtons";
import { VersionsDrawer } from "@/features/provenance/VersionsDrawer";
import { RecordButton } from "@/features/recording/RecordButton";
import { ScriptCard } from "@/features/script/ScriptCard";
import { useTables } from "@/features/tables/useTables";
import { PluginsContext, usePluginCommands } from "@/plugins";
import {
  isGone,
  ProjectContext,
  projectQuery,
  resetScreen,
  useLayout,
  useProject,
  useProjectEvents,
  useScreen,
  useShownTable,
  useSync,
  useTableName,
  type TableProps,
} from "@/state";
import {
  Banner,
  Button,
  Dialogs,
  EmptyState,
  ErrorBoundary,
  FileDrop,
  Splitter,
  useFocusKeeper,
} from "@/ui";
import { useCoreCommands } from "./commands";
import { PLUGINS } from "./plugins";
import { TableArea } from "./TableArea";
import { TopBar } from "./TopBar";

export function ProjectPage({ id }: { id: string }): ReactNode {
  const { data: project, error } = useQuery(projectQuery(id));
  useProjectEvents(id);
  useEffect(() => resetScreen, []);
  return (
    <div className="flex h-dvh min-w-200 flex-col">
      {project && !project.deleted && !isGone(error) ? (
        <ProjectContext value={project}>
          <PluginsContext value={PLUGINS}>
            <Workspace />
            <Dialogs />
          </PluginsContext>
        </ProjectContext>
      ) : (
        <>
          <TopBar />
          <main className="flex grow">
            {project?.deleted && !error && (
              <EmptyState
                icon={Trash2}
                title={`${project.name} is in the bin`}
                actions={
                  <Button variant="primary" onClick={() => restoreProject(id)}>
                    Restore
                  </Button>
                }
              >
                Restore it to work in it. Emptying the bin erases it.
              </EmptyState>
            )}
            {error && (
              <EmptyState
                icon={FolderX}
                title="This project cannot be opened"
                actions={
                  <Button onClick={() => navigate("/")}>All projects</Button>
                }
              >
                {error.message}
              </EmptyState>
            )}
          </main>
        </>
      )}
    </div>
  );
}

function Workspace(): ReactNode {
  const project = useProject();
  const shown = useShownTable();
  const tables = useTables();
  const chatWidth = useLayout((layout) => layout.chatWidth);
  const connected = useSync((sync) => sync.connected);
  useFocusKeeper("main canvas[tabindex]");
  // Fixes the first choice of table, which would otherwise move when that table is edited.
  const first = useTableName();
  useEffect(
    () => useScreen.setState(({ table }) => ({ table: table ?? first })),
    [first],
  );
  useEffect(() => {
    document.title = `${project.name} · Reins`;
  }, [project.name]);
  return (
    <>
      <TopBar end={<Commands table={shown} />}>
        <span aria-hidden className="text-lg text-line-strong">
          /
        </span>
        <ProjectMenu />
        <span className="mx-1 h-4 w-px bg-line-strong" />
        <UndoButtons />
        <RecordButton />
      </TopBar>
      {!connected && (
        <Banner tone="warn" icon={WifiOff}>
          <span role="status">
            The connection to Reins is lost. Everything that you see is saved.
            Trying again…
          </span>
        </Banner>
      )}
      <FileDrop
        hint="Drop to add to this project"
        onFiles={tables.upload}
        className="flex min-h-0 grow"
      >
        <main className="flex min-w-0 flex-1 flex-col">
          <h1 className="sr-only">{project.name}</h1>
          <ErrorBoundary>
            <TableArea shown={shown} />
          </ErrorBoundary>
          <ErrorBoundary>
            <VersionsDrawer shown={shown} />
          </ErrorBoundary>
        </main>
        <aside
          aria-label="Chat and script"
          className="flex max-w-[55vw] shrink-0"
          style={{ width: chatWidth }}
        >
          <Splitter
            label="Width of the chat"
            panel="right"
            size={chatWidth}
            min={320}
            max={720}
            onSize={(width) => useLayout.setState({ chatWidth: width })}
          />
          <ErrorBoundary>
            <Chat version={shown?.version} script={<ScriptCard />} />
          </ErrorBoundary>
        </aside>
      </FileDrop>
    </>
  );
}

/** A component of its own, so that the page is not drawn again whenever a command changes. */
function Commands({ table }: { table?: TableProps }): ReactNode {
  const commands = [...useCoreCommands(table), ...usePluginCommands(table)];
  return <PaletteButton commands={commands} />;
}
