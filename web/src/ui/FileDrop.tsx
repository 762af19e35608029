import clsx from "clsx";
import { FileUp } from "lucide-react";
import { useState, type DragEvent, type ReactNode } from "react";

interface Props {
  /** What a drop will do. */
  hint: string;
  onFiles: (files: File[]) => void;
  className?: string;
  children: ReactNode;
}

/** An area that takes dropped files. Of nested areas, the innermost takes them. */
export function FileDrop({
  hint,
  onFiles,
  className,
  children,
}: Props): ReactNode {
  const [over, setOver] = useState(false);
  const claims = (event: DragEvent): boolean => {
    const free =
      event.dataTransfer.types.includes("Files") && !event.isDefaultPrevented();
    if (free) event.preventDefault();
    return free;
  };
  return (
    <div
      className={clsx("relative", className)}
      onDragOver={(event) => setOver(claims(event))}
      onDragLeave={(event) => {
        if (!event.currentTarget.contains(event.relatedTarget as Node | null))
          setOver(false);
      }}
      onDrop={(event) => {
        setOver(false);
        if (claims(event)) onFiles([...event.dataTransfer.files]);
      }}
    >
      {children}
      {over && (
        <div className="pointer-events-none absolute inset-1 z-40 flex items-center justify-center gap-2 rounded-lg border-2 border-dashed border-accent bg-accent-soft/90 font-medium text-accent">
          <FileUp /> {hint}
        </div>
      )}
    </div>
  );
}
