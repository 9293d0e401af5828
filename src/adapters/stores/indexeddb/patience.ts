const PATIENCE_MS = 5000;
const GRACE_MS = 250;

/**
 * Calls `giveUp` after a long wait, unless the returned function is called first. The wait starts
 * again if `isExcused`.
 */
export function whenOverdue(giveUp: () => void, isExcused = () => false): () => void {
  let timer: ReturnType<typeof setTimeout>;
  // When this tab was the frozen one, its timer fires ahead of the answer that is waiting for it.
  const allowGrace = () => {
    timer = isExcused() ? setTimeout(allowGrace, PATIENCE_MS) : setTimeout(giveUp, GRACE_MS);
  };
  timer = setTimeout(allowGrace, PATIENCE_MS);
  return () => clearTimeout(timer);
}
