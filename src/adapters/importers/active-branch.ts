import type { ImportedMessage } from "../../domain/ports/importer.ts";

/** A message that shows nothing is still a link in the chain. */
export interface Link {
  readonly id: string;
  /** Absent at a root. */
  readonly parentId: string | undefined;
  /** As from `Date#toISOString`, so that later times sort later. */
  readonly at: string | undefined;
  readonly message: ImportedMessage | undefined;
}

/**
 * The path through a conversation's edits and retries that the user last saw, oldest first: to the
 * given leaf or, failing that, through the newest message. A cycle or a missing parent ends it.
 */
export function activeBranch(links: readonly Link[], leafId: string | undefined): Link[] {
  const byId = new Map<string | undefined, Link>(links.map((link) => [link.id, link]));
  const leaf = byId.get(leafId) ?? newestLeaf(links);
  return follow(leaf, ({ parentId }) => byId.get(parentId)).toReversed();
}

/** The messages on a branch, and how many are not. */
export function messagesOn(branch: readonly Link[], links: readonly Link[], faults: Set<string>) {
  const messages = branch.flatMap(({ message }) => message ?? []);
  const offBranchMessages = links.filter(({ message }) => message).length - messages.length;
  if (branch[0]?.parentId !== undefined && offBranchMessages > 0) {
    faults.add("whose chain of replies is broken; messages before the break count as off-branch");
  }
  return { messages, offBranchMessages };
}

// A reply may carry the time of its question, or none, so the newest message need not be a leaf.
function newestLeaf(links: readonly Link[]): Link | undefined {
  const oldestFirst = links.toSorted(({ at: a = "" }, { at: b = "" }) => +(a > b) - +(a < b));
  const newestChild = new Map(oldestFirst.map((link) => [link.parentId, link]));
  return follow(oldestFirst.at(-1), ({ id }) => newestChild.get(id)).at(-1);
}

function follow(first: Link | undefined, next: (link: Link) => Link | undefined): Link[] {
  const path = new Set<Link>();
  for (let link = first; link && !path.has(link); link = next(link)) path.add(link);
  return [...path];
}
