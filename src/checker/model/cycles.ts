type Edges = readonly (readonly number[])[];

/** Labels each node with its strongly connected component, or -1 when it lies on no cycle. */
export function cycleComponents(edges: Edges): Int32Array {
  const search = new ComponentSearch(edges);
  for (let root = 0; root < edges.length; root++) search.visit(root);
  return search.component;
}

/**
 * Tarjan's algorithm with its own stack, since one chain may be 200,000 tasks long. Arrays are by
 * node.
 */
class ComponentSearch {
  readonly component: Int32Array;
  readonly #edges: Edges;
  /** When the node was reached, from 1. */
  readonly #order: Int32Array;
  /** The earliest `order` of an unassigned node that it leads to. */
  readonly #low: Int32Array;
  readonly #nextEdge: Int32Array;
  readonly #isUnassigned: Uint8Array;
  /** The nodes that were reached and have no component yet. */
  readonly #unassigned: number[] = [];
  #reached = 0;

  constructor(edges: Edges) {
    this.component = new Int32Array(edges.length).fill(-1);
    this.#edges = edges;
    this.#order = new Int32Array(edges.length);
    this.#low = new Int32Array(edges.length);
    this.#nextEdge = new Int32Array(edges.length);
    this.#isUnassigned = new Uint8Array(edges.length);
  }

  visit(root: number): void {
    if (this.#order[root]) return;
    this.#reach(root);
    const trail = [root];
    while (trail.length > 0) {
      const node = trail[trail.length - 1] as number;
      const target = this.#edges[node]?.[this.#nextEdge[node] as number];
      if (target === undefined) {
        trail.pop();
        this.#leave(node);
      } else if (this.#order[target]) {
        this.#finishEdge(node, target);
      } else {
        // The edge is finished when the search comes back to it.
        this.#reach(target);
        trail.push(target);
      }
    }
  }

  #reach(node: number): void {
    this.#reached++;
    this.#order[node] = this.#reached;
    this.#low[node] = this.#reached;
    this.#isUnassigned[node] = 1;
    this.#unassigned.push(node);
  }

  #finishEdge(node: number, target: number): void {
    const low = this.#low;
    if (this.#isUnassigned[target])
      low[node] = Math.min(low[node] as number, low[target] as number);
    this.#nextEdge[node] = (this.#nextEdge[node] as number) + 1;
  }

  /** A node that leads to no earlier one closes a component. */
  #leave(node: number): void {
    if (this.#low[node] !== this.#order[node]) return;
    const members = this.#unassigned.splice(this.#unassigned.lastIndexOf(node));
    for (const member of members) {
      this.#isUnassigned[member] = 0;
      if (members.length > 1) this.component[member] = node;
    }
  }
}
