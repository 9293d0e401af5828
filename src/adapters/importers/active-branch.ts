export interface TreeNode {
  readonly id: string;
  /** Absent at a root. */
  readonly parentId: string | undefined;
  /** As from `Date#toISOString`, so that later times sort later. */
  readonly at: string | undefined;
}

/**
 * The path through a conversation's edits and retries that the user last saw, oldest first: to the
 * given leaf or, failing that, through the newest message. A cycle or a missing parent ends it.
 */
export function activeBranch<Node extends TreeNode>(
  nodes: readonly Node[],
  leafId: string | undefined,
): Node[] {
  const byId = new Map<string | undefined, Node>(nodes.map((node) => [node.id, node]));
  const leaf = byId.get(leafId) ?? newestLeaf(nodes);
  return follow(leaf, ({ parentId }) => byId.get(parentId)).toReversed();
}

// A reply may carry the time of its question, or none, so the newest message need not be a leaf.
function newestLeaf<Node extends TreeNode>(nodes: readonly Node[]): Node | undefined {
  const oldestFirst = nodes.toSorted(({ at: a = "" }, { at: b = "" }) => +(a > b) - +(a < b));
  const newestChild = new Map(oldestFirst.map((node) => [node.parentId, node]));
  return follow(oldestFirst.at(-1), ({ id }) => newestChild.get(id)).at(-1);
}

function follow<Node>(first: Node | undefined, next: (node: Node) => Node | undefined): Node[] {
  const path = new Set<Node>();
  for (let node = first; node && !path.has(node); node = next(node)) path.add(node);
  return [...path];
}
