import { join } from "node:path";
import type { Invocation } from "../io.js";
import { stateDirectory } from "../recording/state-directory.js";

/** The store that this user's proxies share when none is named. Reading commands use it too. */
export function defaultStore(io: Invocation): string {
  return join(stateDirectory(io), "trail");
}
