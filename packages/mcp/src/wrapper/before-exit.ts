const callbacks = new Set<() => void>();

/** Calls back when the process has run out of work. Returns a function that cancels that. */
export function beforeExit(callback: () => void): () => void {
  if (callbacks.size === 0) process.on("beforeExit", runAll);
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) process.off("beforeExit", runAll);
  };
}

function runAll(): void {
  for (const callback of [...callbacks]) callback();
}
