import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, call } from "@/api";
import type { Plugin, Slots } from "@/plugins";
import { sourceKey, useProject, type Source } from "@/state";
import { Notice } from "@/ui";
import { HeaderDrift } from "./HeaderDrift";
import { JoinSummary } from "./JoinSummary";
import { DoubtfulPairs } from "./PairsDialog";

const REVIEWED = [
  "join",
  "append",
  "fuzzy_join",
  "fuzzy_dedupe",
  "same_person",
];

/** What the script's joins, appends and fuzzy steps would do, or did. */
function Reviews({ script, preview }: Slots["scriptFooter"]): ReactNode {
  const { id: project, head } = useProject();
  const { steps } = script.source as unknown as Source;
  const enabled =
    (Boolean(preview) || script.ran) &&
    steps.some(({ op }) => REVIEWED.includes(op));
  const { data, error } = useQuery({
    queryKey: ["reviews", project, head, sourceKey(script)],
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.GET("/api/projects/{project}/script/reviews", {
          params: { path: { project } },
          signal,
        }),
      ),
    enabled,
    staleTime: Infinity,
    gcTime: 0,
  });
  if (!enabled) return null;
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return data?.map((review) => {
    const label = steps.length > 1 ? `Step ${review.step + 1}: ` : "";
    return (
      <section
        key={review.step}
        aria-label={`Review of step ${review.step + 1}`}
      >
        {review.join && <JoinSummary label={label} review={review.join} />}
        {review.headers && (
          <HeaderDrift
            label={label}
            step={review.step}
            review={review.headers}
          />
        )}
        {review.doubtful > 0 && <DoubtfulPairs label={label} review={review} />}
      </section>
    );
  });
}

export default { slots: { scriptFooter: Reviews } } satisfies Plugin;
