import type { ReactNode } from "react";
import {
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ResponsiveContainer,
  Scatter,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { Schemas } from "@/api";

type Point = Schemas["ChartPoint"];

interface Props {
  kind: Schemas["ChartKind"];
  points: Point[];
  /** The points' `x` are moments. */
  dates: boolean;
  across: string;
  height: string;
}

const ACCENT = "var(--color-accent)";
const AXIS = {
  stroke: "var(--color-line-strong)",
  tick: { fill: "var(--color-muted)", fontSize: 11 },
};
const MARK = { dataKey: "y", isAnimationActive: false };
const amounts = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });

const formatDay = (moment: number): string =>
  new Date(moment).toISOString().slice(0, 10);
const shortenLabel = (label: string): string =>
  label.length > 18 ? `${label.slice(0, 17)}…` : label;

export default function Plot({
  kind,
  points,
  dates,
  across,
  height,
}: Props): ReactNode {
  const slanted =
    points.length > 7
      ? ({ angle: -35, textAnchor: "end", height: 80 } as const)
      : {};
  function tip({
    payload,
  }: {
    payload?: readonly { payload?: Point }[];
  }): ReactNode {
    const point = payload?.[0]?.payload;
    return (
      point && (
        <div className="floating max-w-72 px-2 py-1 text-sm">
          <p>
            {across}: {point.label}
          </p>
          <p className="font-medium">
            {height}: {amounts.format(point.y)}
          </p>
        </div>
      )
    );
  }
  return (
    <ResponsiveContainer>
      <ComposedChart
        data={points}
        margin={{ top: 8, right: 32, left: 16 }}
        title={`${height} by ${across}`}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        {kind === "bar" ? (
          <XAxis
            dataKey="label"
            interval={0}
            tickFormatter={shortenLabel}
            {...slanted}
            {...AXIS}
          />
        ) : (
          <XAxis
            dataKey="x"
            type="number"
            domain={dates ? ["dataMin", "dataMax"] : ["auto", "auto"]}
            tickFormatter={dates ? formatDay : String}
            {...AXIS}
          />
        )}
        <YAxis
          width="auto"
          domain={[kind === "scatter" ? "auto" : 0, "auto"]}
          tickFormatter={(value: number) => amounts.format(value)}
          {...AXIS}
        />
        <Tooltip
          content={tip}
          cursor={{ stroke: "var(--color-line-strong)" }}
          isAnimationActive={false}
        />
        {kind === "bar" && (
          <Bar {...MARK} fill={ACCENT} maxBarSize={56} radius={[3, 3, 0, 0]} />
        )}
        {kind === "line" && (
          <Line
            {...MARK}
            stroke={ACCENT}
            strokeWidth={1.5}
            dot={points.length < 40}
          />
        )}
        {kind === "scatter" && (
          <Scatter {...MARK} fill={ACCENT} fillOpacity={0.55} />
        )}
      </ComposedChart>
    </ResponsiveContainer>
  );
}
