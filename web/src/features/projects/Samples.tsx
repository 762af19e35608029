import { Table2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, useSamples } from "@/api";
import { openNewProject } from "@/state";
import { Badge } from "@/ui";

export function Samples(): ReactNode {
  const samples = useSamples();
  const [opening, setOpening] = useState(false);
  async function open(sample: string): Promise<void> {
    setOpening(true);
    await openNewProject(api.POST("/api/projects", { body: { sample } }));
    setOpening(false);
  }
  if (!samples?.length) return null;
  return (
    <section>
      <h2 className="mb-2.5 font-semibold">Try a sample</h2>
      <div className="grid gap-3 sm:grid-cols-3">
        {samples.map(({ id, title, description, files }) => (
          <button
            key={id}
            type="button"
            disabled={opening}
            onClick={() => open(id)}
            className="flex flex-col rounded-xl border bg-surface p-4 text-left shadow-card transition-colors hover:border-accent"
          >
            <span className="font-semibold">{title}</span>
            <span className="mt-1 grow text-muted">{description}</span>
            <span className="mt-3 flex flex-wrap gap-1">
              {files.map((file) => (
                <Badge key={file} icon={Table2}>
                  {file}
                </Badge>
              ))}
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
