import { constants } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { ServerExit } from "@audit-record/mcp/internal";
import type { Invocation } from "../io.js";
import { warn } from "../say.js";

/** The signals that the proxy can safely end itself with. Others would dump its core, or mean something to Node.js. */
const FATAL_SIGNALS: readonly string[] = ["SIGHUP", "SIGINT", "SIGTERM", "SIGKILL", "SIGUSR2", "SIGALRM"];
const POLL_MS = 10;
const POLLS = 200;

/** Ends this process with the server's status or signal, even if the store or a leftover process is still busy. */
export async function exitAs(io: Invocation, { code, signal }: ServerExit): Promise<never> {
  if (signal && FATAL_SIGNALS.includes(signal)) process.kill(process.pid, signal);
  const status = signal ? 128 + constants.signals[signal] : code;
  // Node.js cannot exit while a thread of its own is stuck in the kernel, as it is on a dead network mount.
  if (await fileOperationHangs()) {
    warn(io, `a file operation of the store hangs, so the proxy must kill itself; the server's status was ${status}`);
    process.kill(process.pid, "SIGKILL");
  }
  process.exit(status);
}

/** Whether a file operation is still under way after two seconds. */
async function fileOperationHangs(): Promise<boolean> {
  for (let poll = 0; poll < POLLS; poll++) {
    if (!process.getActiveResourcesInfo().some((type) => /^(?:FSReq|CloseReq)/.test(type))) return false;
    await delay(POLL_MS);
  }
  return true;
}
