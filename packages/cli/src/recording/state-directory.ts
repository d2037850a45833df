import { isAbsolute, join } from "node:path";
import { homeDirectory } from "@audit-record/recorder/internal";
import type { Io } from "../io.js";

/** The directory in which this user's commands keep what they need from one run to the next. */
export function stateDirectory({ env }: Pick<Io, "env">): string {
  return join(platformStateDirectory(env), "audit-record");
}

/** The journal that this user's proxies share when none is named. */
export function defaultJournal(io: Pick<Io, "env">): string {
  return join(stateDirectory(io), "journal");
}

function platformStateDirectory(env: Io["env"]): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = env;
  // The XDG specification says to ignore a relative path.
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return XDG_STATE_HOME;
  if (process.platform === "win32") return LOCALAPPDATA || join(homeDirectory(env), "AppData", "Local");
  if (process.platform === "darwin") return join(homeDirectory(env), "Library", "Application Support");
  return join(homeDirectory(env), ".local", "state");
}
