/**
 * Labels each node with its strongly connected component, or -1 when it lies on no cycle.
 * Tarjan's algorithm with its own stack, since one chain may be 200,000 tasks long.
 */
export function cycleComponents(edges: readonly (readonly number[])[]): Int32Array {
  const order = new Int32Array(edges.length);
  const low = new Int32Array(edges.length);
  const cursor = new Int32Array(edges.length);
  const pending = new Uint8Array(edges.length);
  const component = new Int32Array(edges.length).fill(-1);
  const unassigned: number[] = [];
  let visited = 0;

  for (let root = 0; root < edges.length; root++) {
    const trail = order[root] ? [] : [root];
    while (trail.length > 0) {
      const node = trail[trail.length - 1] as number;
      if (!order[node]) {
        order[node] = low[node] = ++visited;
        pending[node] = 1;
        unassigned.push(node);
      }
      const target = edges[node]?.[cursor[node] as number];
      if (target === undefined) {
        trail.pop();
        if (low[node] !== order[node]) continue;
        const members = unassigned.splice(unassigned.lastIndexOf(node));
        for (const member of members) {
          pending[member] = 0;
          if (members.length > 1) component[member] = node;
        }
      } else if (!order[target]) {
        trail.push(target);
      } else {
        if (pending[target]) low[node] = Math.min(low[node] as number, low[target] as number);
        cursor[node] = (cursor[node] as number) + 1;
      }
    }
  }
  return component;
}
