import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { lazy, Suspense, useRef, useState, type ReactNode } from "react";
import { api, call, type ColumnInfo, type Schemas, type Version } from "@/api";
import { isDate, isNumber } from "@/api/columns";
import { useProject, useViewState } from "@/state";
import {
  Button,
  Dialog,
  Field,
  Notice,
  openDialog,
  Segmented,
  Select,
  Spinner,
} from "@/ui";
import { savePicture } from "./savePicture";

type Kind = Schemas["ChartKind"];

const Plot = lazy(() => import("./Plot"));

const KINDS = [
  { value: "bar", label: "Bar" },
  { value: "line", label: "Line" },
  { value: "scatter", label: "Scatter" },
] as const;

const TOTALS = [
  { value: "sum", label: "Sum" },
  { value: "mean", label: "Mean" },
] as const;

export function openChart(version: Version, column?: string): void {
  openDialog((close) => (
    <ChartDialog version={version} column={column} close={close} />
  ));
}

function ChartDialog({
  version,
  column,
  close,
}: {
  version: Version;
  column?: string;
  close: () => void;
}): ReactNode {
  const project = useProject().id;
  const { view } = useViewState(version);
  const [chosen, choose] = useState({ x: column, y: "", mean: false });
  const [kind, setKind] = useState<Kind>(
    version.columns.some((info) => info.name === column && isDate(info))
      ? "line"
      : "bar",
  );
  const numbers = version.columns.filter(isNumber);
  const across = version.columns.filter(
    (info) => kind === "bar" || isNumber(info) || isDate(info),
  );
  const x =
    across.find(({ name }) => name === chosen.x) ??
    across.find(isDate) ??
    across[0] ??
    version.columns[0];
  const y =
    chosen.y ||
    (kind === "scatter"
      ? (numbers.findLast((info) => info !== x) ?? numbers[0])?.name
      : undefined);
  const body = { kind, x: x?.name ?? "", y, mean: chosen.mean, view };
  const { data, error } = useQuery({
    queryKey: ["chart", project, version.id, body],
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/versions/{version}/chart", {
          params: { path: { project, version: version.id } },
          body,
          signal,
        }),
      ),
    staleTime: Infinity,
  });
  const height = !y
    ? "Rows"
    : kind === "scatter"
      ? y
      : `${chosen.mean ? "Mean" : "Sum"} of ${y}`;
  const title = `${height} by ${body.x}`;
  const figure = useRef<HTMLElement>(null);
  const options = (columns: ColumnInfo[]): ReactNode =>
    columns.map(({ name }) => (
      <option key={name} value={name}>
        {name}
      </option>
    ));
  return (
    <Dialog
      title={title}
      width="lg"
      footer={
        <Button
          icon={Download}
          disabled={!data}
          onClick={() => savePicture(figure.current, title)}
        >
          Save as a picture
        </Button>
      }
      onClose={close}
    >
      <div className="mb-4 flex flex-wrap items-end gap-3">
        <Segmented<Kind>
          label="Kind of chart"
          options={KINDS}
          value={kind}
          onChange={setKind}
        />
        <Field label="Across" className="w-48">
          <Select
            value={body.x}
            onChange={(event) => choose({ ...chosen, x: event.target.value })}
          >
            {options(across)}
          </Select>
        </Field>
        <Field label="Height" className="w-48">
          <Select
            value={y ?? ""}
            onChange={(event) => choose({ ...chosen, y: event.target.value })}
          >
            {kind !== "scatter" && <option value="">Number of rows</option>}
            {options(numbers)}
          </Select>
        </Field>
        {y && kind !== "scatter" && (
          <Segmented
            label="Total"
            options={TOTALS}
            value={chosen.mean ? "mean" : "sum"}
            onChange={(total) => choose({ ...chosen, mean: total === "mean" })}
          />
        )}
      </div>
      <figure ref={figure} aria-label="Chart">
        <div className="h-90">
          {error && <Notice tone="warn">{error.message}</Notice>}
          <Suspense fallback={<Spinner />}>
            {data && (
              <Plot
                kind={kind}
                points={data.points}
                dates={Boolean(x && isDate(x))}
                across={body.x}
                height={height}
              />
            )}
          </Suspense>
        </div>
        <figcaption className="mt-1 min-h-5 text-sm text-muted">
          {data?.notes.join(" ")}
        </figcaption>
      </figure>
    </Dialog>
  );
}
