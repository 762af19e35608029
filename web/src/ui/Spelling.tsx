import type { ReactNode } from "react";

/** A cell's text, with the spaces that would be invisible marked. */
export function Spelling({ text }: { text: string }): ReactNode {
  if (!text) return <span className="text-faint italic">blank</span>;
  return text.split(/(^\s+|\s+$|\s{2,}|\u00a0)/).map((part, index) =>
    index % 2 ? (
      <span
        key={index}
        className="rounded-sm bg-warn-soft text-warn"
        title="Stray space"
      >
        {"·".repeat(Math.min(8, part.length))}
      </span>
    ) : (
      part
    ),
  );
}
