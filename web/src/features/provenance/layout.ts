import dagre from "@dagrejs/dagre";

export const NODE = { width: 164, height: 46 };
export const GAP = 150;

interface Shape {
  nodes: { version: string }[];
  edges: { from: string; to: string }[];
}

/** Where each version's top left corner goes, with time running from left to right. */
export function layOut({
  nodes,
  edges,
}: Shape): Map<string, { x: number; y: number }> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 16, ranksep: GAP });
  for (const { version } of nodes) graph.setNode(version, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  dagre.layout(graph, { disableOptimalOrderHeuristic: true });
  return new Map(
    nodes.map(({ version }) => {
      const { x, y } = graph.node(version) as { x: number; y: number };
      return [version, { x: x - NODE.width / 2, y: y - NODE.height / 2 }];
    }),
  );
}
