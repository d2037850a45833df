import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Invocation } from "../io.js";

/** The store that this user's proxies share when none is named. */
export function defaultStore(io: Invocation): string {
  return join(stateDirectory(io), "audit-record", "trail");
}

function stateDirectory(io: Invocation): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = io.env;
  // The XDG specification has a relative path ignored.
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return XDG_STATE_HOME;
  if (process.platform === "win32") return LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return join(homedir(), ".local", "state");
}
