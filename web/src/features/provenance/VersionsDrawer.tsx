import { ChevronDown, GitFork, History } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { useLayout, type ShownTable } from "@/state";
import { Button, IconButton, Splitter } from "@/ui";
import { HistoryList } from "./HistoryList";
import { CompareMenu } from "./versionActions";

const VersionGraph = lazy(() => import("./VersionGraph"));

const VIEWS = [
  { id: "graph", title: "Versions", icon: GitFork },
  { id: "history", title: "History", icon: History },
] as const;

export function VersionsDrawer({ shown }: { shown?: ShownTable }): ReactNode {
  const { drawer, drawerHeight } = useLayout();
  return (
    <section
      aria-label="Versions and history"
      className={drawer ? "shrink-0" : "shrink-0 border-t"}
    >
      {drawer && (
        <Splitter
          label="Height of the versions"
          panel="below"
          size={drawerHeight}
          min={110}
          max={600}
          onSize={(height) => useLayout.setState({ drawerHeight: height })}
        />
      )}
      <div className="flex h-9 items-center gap-0.5 px-2">
        {VIEWS.map(({ id, title, icon }) => (
          <Button
            key={id}
            variant="ghost"
            icon={icon}
            aria-pressed={drawer === id}
            onClick={() =>
              useLayout.setState({ drawer: drawer === id ? undefined : id })
            }
          >
            {title}
          </Button>
        ))}
        <span className="grow" />
        {drawer && shown?.mode === "current" && !shown.against && (
          <CompareMenu version={shown.version} />
        )}
        {drawer && (
          <IconButton
            icon={ChevronDown}
            label="Hide this panel"
            onClick={() => useLayout.setState({ drawer: undefined })}
          />
        )}
      </div>
      {drawer && (
        <div className="max-h-[45vh]" style={{ height: drawerHeight }}>
          {drawer === "history" ? (
            <HistoryList />
          ) : (
            <Suspense>
              <VersionGraph shown={shown?.version.id} />
            </Suspense>
          )}
        </div>
      )}
    </section>
  );
}
