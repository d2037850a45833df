const farewells = new Set<() => void>();

/** Has a function called if the process exits, or no longer. All recorders share one listener, and idle ones need none. */
export function callAtExit(farewell: () => void, wanted: boolean): void {
  if (wanted && farewells.size === 0) process.on("exit", callAll);
  if (wanted) farewells.add(farewell);
  else if (farewells.delete(farewell) && farewells.size === 0) process.off("exit", callAll);
}

function callAll(): void {
  for (const farewell of farewells) farewell();
}
