import { AnnalsError } from "../domain/errors.ts";

export const workspaceClosed = (): AnnalsError =>
  new AnnalsError("closed", "This workspace is closed. Open another with openWorkspace().");

/** Shares one attempt for each key, and keeps its result. After a failure, the next call tries again. */
export function onceEach<Key, T>(start: (key: Key) => Promise<T>): (key: Key) => Promise<T> {
  const attempts = new Map<Key, Promise<T>>();
  return (key) => {
    const attempt =
      attempts.get(key) ??
      start(key).catch((error: unknown) => {
        attempts.delete(key);
        throw error;
      });
    attempts.set(key, attempt);
    return attempt;
  };
}

export const once = <T>(start: () => Promise<T>): (() => Promise<T>) => onceEach<void, T>(start);
