import { useQueryClient } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Version } from "@/api";
import { useChange, useSession, type TableProps } from "@/state";
import { Banner, Button, count, IconButton } from "@/ui";
import { openReading } from "./ReadingDialog";
import { useReading, useReread } from "./useReading";

const SHOWN_NOTICES = 3;

function useIsClosed(banner: string): boolean {
  return useSession(({ closedBanners }) => closedBanners.includes(banner));
}

function Close({ banner }: { banner: string }): ReactNode {
  return (
    <IconButton
      icon={X}
      size="sm"
      label="Hide"
      onClick={() =>
        useSession.setState(({ closedBanners }) => ({
          closedBanners: [...closedBanners, banner],
        }))
      }
    />
  );
}

export function Banners({ version, current }: TableProps): ReactNode {
  const closed = useIsClosed(version.id);
  if (version.is_damaged) return <Damage version={version} />;
  return (
    current &&
    version.notices.length > 0 &&
    !closed && <Notices version={version} />
  );
}

function Damage({ version }: { version: Version }): ReactNode {
  const { change, pending } = useChange();
  const queries = useQueryClient();
  async function mend(): Promise<void> {
    await change((path) =>
      api.POST("/api/projects/{project}/mend", { params: { path } }),
    );
    // The version keeps its id, under which its empty rows are remembered.
    await queries.invalidateQueries();
  }
  return (
    <Banner
      actions={
        <Button size="sm" disabled={pending} onClick={mend}>
          Compute it again
        </Button>
      }
    >
      The stored cells of {version.name} are damaged. The other versions are in
      the history.
    </Banner>
  );
}

function Notices({ version }: { version: Version }): ReactNode {
  const reading = useReading(version.id);
  const { reread, pending } = useReread(version.id);
  const more = version.notices.length - SHOWN_NOTICES;
  const notices = version.notices.map((text, index) => ({
    text,
    offer: reading?.notices[index]?.offer,
  }));
  // Where some must be left out, those that ask for a decision stay.
  if (more > 0) notices.sort((a, b) => Number(!a.offer) - Number(!b.offer));
  return (
    <Banner
      actions={
        <>
          <Button
            size="sm"
            onClick={() => reading && openReading(version.id, reading)}
          >
            {more > 0 ? `See ${count(more, "more note")}` : "See the file"}
          </Button>
          <Close banner={version.id} />
        </>
      }
    >
      <ul aria-label="Notes on reading the file" className="space-y-0.5">
        {notices.slice(0, SHOWN_NOTICES).map(({ text, offer }, index) => (
          <li key={index} className="flex items-baseline gap-2">
            <span title={text} className="line-clamp-2">
              {text}
            </span>
            {offer && (
              <button
                type="button"
                disabled={pending}
                className="max-w-1/2 shrink-0 text-left font-medium text-accent hover:underline"
                onClick={() => reread(offer.options)}
              >
                {offer.text}
              </button>
            )}
          </li>
        ))}
      </ul>
    </Banner>
  );
}
