import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, type Schemas, type Version } from "@/api";
import { useProject } from "@/state";
import {
  Button,
  Checkbox,
  count,
  Dialog,
  EmptyState,
  Input,
  Notice,
  openDialog,
  Segmented,
  Spelling,
  Spinner,
  SubmitOrCancel,
} from "@/ui";
import { combinePairs, makeRecodeScript } from "./recoding";
import { useSteps } from "./useSteps";

type Method = Schemas["ClusterMethod"];
type Cluster = Schemas["Counted"][];

const METHODS: { value: Method; label: string; about: string }[] = [
  {
    value: "fingerprint",
    label: "Same words",
    about:
      "The same words, whatever their order, letter case, accents and punctuation.",
  },
  {
    value: "ngram",
    label: "Same letters",
    about: "The same pairs of letters, wherever the spaces are.",
  },
  {
    value: "typos",
    label: "Typos",
    about: "One letter apart, or two in a long text. Check each group.",
  },
  {
    value: "sound",
    label: "Sound",
    about: "Words that sound alike in English. Check each group.",
  },
  {
    value: "similar",
    label: "Similar",
    about: "Alike despite initials, abbreviations and typos. Check each group.",
  },
];

interface Decision {
  merge: boolean;
  kept: string;
  /** Spellings that do not belong. */
  apart: string[];
}

interface Props {
  version: Version;
  column: string;
  close: () => void;
}

export function openClusters(version: Version, column: string): void {
  openDialog((close) => <ClusterDialog {...{ version, column, close }} />);
}

function pairsOf(
  cluster: Cluster,
  { merge, kept, apart }: Decision,
): [string, string][] {
  const changes = cluster.filter(
    ({ text }) => merge && kept && text !== kept && !apart.includes(text),
  );
  return changes.map(({ text }) => [text, kept]);
}

function ClusterDialog({ version, column, close }: Props): ReactNode {
  const project = useProject().id;
  const { add, pending } = useSteps(version);
  const [method, setMethod] = useState<Method>("fingerprint");
  const [decided, setDecided] = useState<
    Partial<Record<Method, { clusters: Cluster[]; decisions: Decision[] }>>
  >({});
  const { data, error } = useQuery({
    queryKey: ["clusters", project, version.id, column, method],
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/versions/{version}/clusters", {
          params: { path: { project, version: version.id } },
          body: { column, method },
          signal,
        }),
      ),
    staleTime: Infinity,
  });
  const clusters = data?.clusters ?? [];
  const decisions =
    decided[method]?.decisions ??
    clusters.map((cluster): Decision => ({
      merge: false,
      kept: cluster[0]?.text ?? "",
      apart: [],
    }));
  const decide = (all: Decision[]): void =>
    setDecided({ ...decided, [method]: { clusters, decisions: all } });
  const pairs = combinePairs(
    Object.values(decided).flatMap(({ clusters, decisions }) =>
      decisions.flatMap((decision, index) =>
        pairsOf(clusters[index] ?? [], decision),
      ),
    ),
  );

  async function submit(): Promise<void> {
    if (
      pairs.length &&
      (await add(makeRecodeScript(version.table, column, pairs)))
    )
      close();
  }

  const footer = (
    <>
      {clusters.length > 0 && (
        <Checkbox
          className="mr-auto"
          checked={decisions.every(({ merge }) => merge)}
          onChange={({ target }) =>
            decide(
              decisions.map((decision) => ({
                ...decision,
                merge: target.checked,
              })),
            )
          }
        >
          Select all {count(clusters.length, "group")}
          {data &&
            data.total > clusters.length &&
            `, the largest of ${data.total.toLocaleString("en")}`}
        </Checkbox>
      )}
      <SubmitOrCancel onCancel={close} busy={pending} disabled={!pairs.length}>
        {pairs.length ? `Merge ${count(pairs.length, "spelling")}` : "Merge"}
      </SubmitOrCancel>
    </>
  );
  return (
    <Dialog
      title={`Cluster the spellings of ${column}`}
      description="Tick the groups that are one thing. Click a spelling to keep that one. The ticks of every method count."
      width="lg"
      footer={footer}
      onSubmit={submit}
      onClose={close}
    >
      <div className="mb-3 flex flex-wrap items-center gap-x-3 gap-y-1">
        <Segmented
          label="Method"
          options={METHODS}
          value={method}
          onChange={setMethod}
        />
        <p className="text-sm text-muted">
          {METHODS.find(({ value }) => value === method)?.about}
        </p>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!data && !error && <Spinner />}
      {data && !clusters.length && (
        <EmptyState icon={Check} title="No groups by this method">
          Another method may find some.
        </EmptyState>
      )}
      <ul>
        {clusters.map((cluster, index) => {
          const decision = decisions[index];
          return (
            decision && (
              <Group
                key={cluster[0]?.text}
                cluster={cluster}
                decision={decision}
                onChange={(part) =>
                  decide(decisions.with(index, { ...decision, ...part }))
                }
              />
            )
          );
        })}
      </ul>
    </Dialog>
  );
}

interface GroupProps {
  cluster: Cluster;
  decision: Decision;
  onChange: (part: Partial<Decision>) => void;
}

function Group({
  cluster,
  decision: { merge, kept, apart },
  onChange,
}: GroupProps): ReactNode {
  const name = cluster[0]?.text ?? "";
  return (
    <li className="flex items-start gap-3 border-t py-2">
      <Checkbox
        className="h-7"
        aria-label={`Merge the group of ${name}`}
        checked={merge}
        onChange={() => onChange({ merge: !merge })}
      />
      <ul className="min-w-0 flex-1">
        {cluster.map(({ text, count: rows }) => {
          const isApart = apart.includes(text);
          return (
            <li key={text} className="flex h-7 items-center gap-2">
              <button
                type="button"
                disabled={isApart}
                onClick={() => onChange({ kept: text, merge: true })}
                className="truncate rounded-md px-1.5 py-0.5 enabled:hover:bg-hover disabled:line-through"
              >
                <Spelling text={text} />
              </button>
              <span className="shrink-0 text-sm text-faint">
                {count(rows, "row")}
              </span>
              {cluster.length > 2 && text !== kept && (
                <Button
                  size="sm"
                  variant="ghost"
                  className="ml-auto"
                  aria-label={`${isApart ? "Put back" : "Leave out"} ${text}`}
                  onClick={() =>
                    onChange({
                      apart: isApart
                        ? apart.filter((other) => other !== text)
                        : [...apart, text],
                    })
                  }
                >
                  {isApart ? "Put back" : "Leave out"}
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      <div className="w-2/5">
        <Input
          aria-label={`New value for the group of ${name}`}
          value={kept}
          onChange={(event) =>
            onChange({ kept: event.target.value, merge: true })
          }
        />
      </div>
    </li>
  );
}
