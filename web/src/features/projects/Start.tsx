import { ArchiveRestore, ClipboardPaste, FileUp, Sheet } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, withFiles } from "@/api";
import { openNewProject } from "@/state";
import {
  askForCells,
  Button,
  describeFiles,
  FileDrop,
  pickFiles,
  Spinner,
} from "@/ui";
import { ProjectList, useProjects } from "./ProjectList";
import { Samples } from "./Samples";

async function blankProject(): ReturnType<typeof addTable> {
  return addTable((await call(api.POST("/api/projects", { body: {} }))).id);
}

const addTable = (project: string) =>
  api.POST("/api/projects/{project}/tables", {
    params: { path: { project } },
    body: {},
  });

export function Start(): ReactNode {
  const projects = useProjects();
  const kept = projects?.filter(({ deleted }) => !deleted) ?? [];
  const [reading, setReading] = useState<string>();

  async function upload(
    files: File[],
    route:
      "/api/projects/upload" | "/api/projects/import" = "/api/projects/upload",
  ): Promise<void> {
    setReading(describeFiles(files));
    await openNewProject(api.POST(route, withFiles(files)));
    setReading(undefined);
  }

  return (
    <FileDrop
      hint="Drop to start a project"
      onFiles={upload}
      className="flex grow"
    >
      <div className="page-column">
        <div>
          <h1 className="text-[28px] leading-9 font-semibold tracking-tight">
            Clean a table by showing or saying how.
          </h1>
          <p className="mt-1.5 text-lg text-muted">
            You get a script in plain sentences, to read, correct and run again
            next month.
          </p>
        </div>
        <div className="flex flex-col items-center rounded-2xl border border-dashed border-line-strong bg-surface px-6 py-9">
          <span className="grid size-11 place-items-center rounded-xl bg-accent-soft text-accent">
            {reading ? <Spinner /> : <FileUp className="size-5" />}
          </span>
          <p role="status" className="mt-3 text-lg font-semibold">
            {reading ? `Reading ${reading}…` : "Drop your files here"}
          </p>
          <p className="text-muted">
            CSV, Excel, PDF, JSON and more. Your originals are never changed.
          </p>
          <div className="mt-5 flex flex-wrap justify-center gap-2">
            <Button
              size="lg"
              variant="primary"
              disabled={Boolean(reading)}
              onClick={() => pickFiles(upload)}
            >
              Choose files
            </Button>
            <Button
              size="lg"
              icon={ClipboardPaste}
              onClick={() => askForCells(upload)}
            >
              Paste cells
            </Button>
            <Button
              size="lg"
              icon={Sheet}
              onClick={({ detail: clicks }) =>
                clicks < 2 && openNewProject(blankProject())
              }
            >
              Blank table
            </Button>
            <Button
              size="lg"
              icon={ArchiveRestore}
              onClick={() =>
                pickFiles((files) => upload(files, "/api/projects/import"), {
                  multiple: false,
                })
              }
            >
              Open an archive
            </Button>
          </div>
        </div>
        {kept.length > 0 && (
          <section>
            <h2 className="mb-2.5 font-semibold">Your projects</h2>
            <ProjectList projects={kept} />
          </section>
        )}
        <Samples />
      </div>
    </FileDrop>
  );
}
