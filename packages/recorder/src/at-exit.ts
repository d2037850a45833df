const handlers = new Set<() => void>();

/** Registers or removes an exit handler. All recorders share one listener, which is removed with the last handler. */
export function setExitHandler(handler: () => void, registered: boolean): void {
  if (registered && handlers.size === 0) process.on("exit", runHandlers);
  if (registered) handlers.add(handler);
  else if (handlers.delete(handler) && handlers.size === 0) process.off("exit", runHandlers);
}

function runHandlers(): void {
  for (const handler of handlers) handler();
}
