import { CircleDot, CornerDownRight, MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import { useSamples } from "@/api";
import { fillChatBox, useProject } from "@/state";

export function Welcome({ ideas }: { ideas: string[] }): ReactNode {
  const { name } = useProject();
  const sample = useSamples()?.find(({ title }) => title === name);
  const requests = sample?.requests ?? ideas;
  return (
    <div className="flex flex-col gap-3 px-1 pt-2">
      <h2 className="text-lg font-semibold tracking-tight">
        What should change?
      </h2>
      <p className="flex gap-2.5 text-muted">
        <MessageSquareText className="mt-0.5 text-accent" />
        <span>
          <b className="font-medium text-ink">Say it</b> in your own words.
          Reins asks when it is unsure, and shows a preview before anything
          changes.
        </span>
      </p>
      <p className="flex gap-2.5 text-muted">
        <CircleDot className="mt-0.5 text-accent" />
        <span>
          <b className="font-medium text-ink">Or show it.</b> Press Record and
          edit the table. Reins writes the script that does the rest.
        </span>
      </p>
      {requests.length > 0 && (
        <div className="mt-2">
          <h3 className="eyebrow mb-1.5">Try</h3>
          <Requests requests={requests} />
        </div>
      )}
    </div>
  );
}

/** Ready requests. A click puts one in the chat box. */
export function Requests({ requests }: { requests: string[] }): ReactNode {
  return (
    <ul className="flex flex-col gap-1.5">
      {requests.map((request) => (
        <li key={request}>
          <button
            type="button"
            onClick={() => fillChatBox(request)}
            className="flex w-full gap-2 rounded-lg border bg-surface px-2.5 py-1.5 text-left wrap-anywhere shadow-card hover:border-accent"
          >
            <CornerDownRight className="mt-0.5 text-faint" />
            {request}
          </button>
        </li>
      ))}
    </ul>
  );
}
