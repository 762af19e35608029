import {
  Background,
  BaseEdge,
  EdgeLabelRenderer,
  getBezierPath,
  Handle,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import clsx from "clsx";
import { Maximize, Minus, Plus } from "lucide-react";
import { Popover } from "radix-ui";
import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  type ReactNode,
  type RefObject,
} from "react";
import { showTable, showVersion, useScreen } from "@/state";
import { Badge, count, IconButton, Select } from "@/ui";
import { icons } from "./HistoryList";
import { GAP, layOut, NODE } from "./layout";
import { useGraph, type Graph, type GraphNode } from "./useGraph";

type VersionNode = Node<{ node: GraphNode; shown: boolean }>;
type StepsEdge = Edge<{ steps: string[] }>;

const nodeTypes = { version: VersionBox };
const edgeTypes = { steps: StepsLine };

/** A graph that would be smaller than this is not shown whole: the view follows the shown version. */
const LEGIBLE_ZOOM = 0.8;

export default function VersionGraph({ shown }: { shown?: string }): ReactNode {
  const graph = useGraph();
  const box = useRef<HTMLDivElement>(null);
  const places = useMemo(() => graph && layOut(graph), [graph]);
  const nodes = useMemo(
    () =>
      graph?.nodes.map((node): VersionNode => ({
        id: node.version,
        type: "version",
        position: places?.get(node.version) ?? { x: 0, y: 0 },
        data: { node, shown: node.version === shown },
        ...NODE,
      })),
    [graph, places, shown],
  );
  const edges = useMemo(() => graph && edgesOf(graph), [graph]);
  if (!nodes) return null;
  return (
    <div ref={box} data-testid="graph" className="h-full">
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        panOnScroll
        zoomOnDoubleClick={false}
        minZoom={0.1}
        maxZoom={1.25}
        onlyRenderVisibleElements={nodes.length > 30}
        attributionPosition="bottom-left"
        className="bg-transparent! [&_.react-flow\_\_attribution]:bg-transparent! [&_.react-flow\_\_attribution_a]:text-faint!"
      >
        <Background
          gap={16}
          color="var(--color-line-strong)"
          bgColor="transparent"
        />
        <Camera nodes={nodes} box={box} />
      </ReactFlow>
    </div>
  );
}

function edgesOf({ edges }: Graph): StepsEdge[] {
  // The lines into one version carry the same steps, so the first names them for all.
  const named = new Set<string>();
  return edges.map(({ from, to, steps }) => {
    const key = JSON.stringify([to, steps]);
    const first = !named.has(key);
    named.add(key);
    return {
      id: `${from}>${to}`,
      type: "steps",
      source: from,
      target: to,
      data: { steps: first ? steps : [] },
    };
  });
}

function show({ current, table, version }: GraphNode): void {
  // A waiting script's preview would hide the version that was asked for.
  useScreen.setState({ previewHidden: true });
  if (current) showTable(table);
  else showVersion(version);
}

function Camera({
  nodes,
  box,
}: {
  nodes: VersionNode[];
  box: RefObject<HTMLElement | null>;
}): ReactNode {
  const flow = useReactFlow();
  const focus = nodes.find(({ data }) => data.shown) ?? nodes.at(-1);
  const frame = useEffectEvent(() => {
    if (!box.current || !focus) return;
    const { clientWidth: width, clientHeight: height } = box.current;
    const right =
      Math.max(...nodes.map(({ position }) => position.x)) + NODE.width;
    const bottom =
      Math.max(...nodes.map(({ position }) => position.y)) + NODE.height;
    const zoom = Math.max(
      LEGIBLE_ZOOM,
      Math.min(1, (width - 80) / right, (height - 24) / bottom),
    );
    const offset = (
      room: number,
      extent: number,
      middle: number,
      margin: number,
    ): number =>
      extent * zoom + 2 * margin <= room
        ? (room - extent * zoom) / 2
        : Math.min(
            margin,
            Math.max(room - margin - extent * zoom, room / 2 - middle * zoom),
          );
    const { x, y } = focus.position;
    void flow.setViewport({
      zoom,
      x: offset(width, right, x + NODE.width / 2, 40),
      y: offset(height, bottom, y + NODE.height / 2, 12),
    });
  });
  useEffect(() => frame(), [nodes.length, focus?.id, flow.viewportInitialized]);
  return (
    <>
      {nodes.length > 12 && (
        <Panel position="top-left" className="m-0! ml-3!">
          <Select
            aria-label="Go to a version"
            className="w-48"
            value={focus?.id}
            onChange={({ target }) =>
              nodes
                .filter(({ id }) => id === target.value)
                .forEach(({ data }) => show(data.node))
            }
          >
            {nodes.toReversed().map(({ id, data }) => (
              <option key={id} value={id}>
                {data.node.name}
              </option>
            ))}
          </Select>
        </Panel>
      )}
      <Panel
        position="bottom-right"
        className="m-2! flex flex-col rounded-lg border bg-surface p-0.5 shadow-card"
      >
        <IconButton
          size="sm"
          icon={Plus}
          label="Zoom in"
          onClick={() => flow.zoomIn()}
        />
        <IconButton
          size="sm"
          icon={Minus}
          label="Zoom out"
          onClick={() => flow.zoomOut()}
        />
        <IconButton
          size="sm"
          icon={Maximize}
          label="Show all versions"
          onClick={() => flow.fitView({ maxZoom: 1 })}
        />
      </Panel>
    </>
  );
}

function VersionBox({
  data: { node, shown },
}: NodeProps<VersionNode>): ReactNode {
  const Icon = icons[node.origin];
  return (
    <>
      <Handle type="target" position={Position.Left} className="invisible" />
      <button
        type="button"
        aria-current={shown}
        title={node.name}
        onClick={() => show(node)}
        className={clsx(
          "pointer-events-auto size-full rounded-lg border bg-surface px-2.5 text-left shadow-card hover:border-accent",
          shown ? "border-accent ring-2 ring-accent/20" : "border-line-strong",
        )}
      >
        <span className="flex items-center gap-1.5 font-medium">
          {Icon && <Icon className="size-3.5 text-faint" />}
          <Name name={node.name} />
        </span>
        <span className="flex items-center justify-between text-xs text-faint tabular-nums">
          <span className="truncate">
            {node.rows.toLocaleString("en")} × {node.columns}
          </span>
          {node.current && (
            <Badge tone="accent" className="h-4!">
              Current
            </Badge>
          )}
        </span>
      </button>
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}

function StepsLine(edge: EdgeProps<StepsEdge>): ReactNode {
  const [path] = getBezierPath(edge);
  const steps = edge.data?.steps ?? [];
  return (
    <>
      <BaseEdge
        path={path}
        style={{ stroke: "var(--color-faint)", strokeWidth: 1 }}
      />
      {steps.length > 0 && (
        <EdgeLabelRenderer>
          <Popover.Root>
            <Popover.Trigger
              className="nopan pointer-events-auto absolute rounded-md border bg-canvas px-1.5 py-0.5 text-left text-xs leading-3.5 text-muted hover:border-accent"
              style={{
                width: GAP - 36,
                transform: `translate(-100%, -50%) translate(${edge.targetX - 10}px, ${edge.targetY}px)`,
              }}
            >
              <span className="line-clamp-2">
                {steps.length > 1 && (
                  <b className="font-semibold">
                    {count(steps.length, "step")}:{" "}
                  </b>
                )}
                {steps.slice(0, 3).join(" ")}
              </span>
            </Popover.Trigger>
            <Popover.Portal>
              <Popover.Content
                aria-label="Steps"
                side="top"
                sideOffset={6}
                collisionPadding={8}
                className="floating max-h-80 w-96 overflow-y-auto p-3"
              >
                <ol className="flex list-decimal flex-col gap-1 pl-5 wrap-anywhere marker:text-faint">
                  {steps.map((step, index) => (
                    <li key={index}>{step}</li>
                  ))}
                </ol>
              </Popover.Content>
            </Popover.Portal>
          </Popover.Root>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

/** A long name is cut before its number, which is what tells versions apart. */
function Name({ name }: { name: string }): ReactNode {
  const [table, number] = name.split(/(?=_v\d+$)/);
  return (
    <>
      <span className="sr-only">{name}</span>
      <span aria-hidden className="flex min-w-0">
        <span className="truncate">{table}</span>
        {number}
      </span>
    </>
  );
}
