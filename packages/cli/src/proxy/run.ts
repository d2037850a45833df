import { constants } from "node:os";
import { printable } from "@audit-record/core/internal";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { runProxy, type ServerExit } from "@audit-record/mcp/internal";
import { createRecorder, type Recorder } from "@audit-record/recorder";
import { openStore } from "../stores.js";
import { defaultStore } from "./default-store.js";
import { lazyStore } from "./lazy-store.js";

/** Signals that we can die of as the server did. Others would dump our core, or mean something else to Node.js. */
const FATAL_SIGNALS: readonly string[] = ["SIGHUP", "SIGINT", "SIGTERM", "SIGKILL", "SIGUSR2", "SIGALRM"];
const PATIENCE_SECONDS = 5;

export interface ProxyFlags {
  store?: string;
  chain?: string;
  rotateBytes?: number;
  principal?: string;
  purpose?: string;
  clientPurpose?: boolean;
  server?: string;
}

/** Runs the `proxy` command, and ends this process as the server ended. */
export async function proxy([program = "", ...args]: string[], flags: ProxyFlags): Promise<void> {
  // A host that has closed our standard error still wants its calls.
  process.stderr.on("error", () => {});
  const store = lazyStore(() => openStore(flags.store ?? announce(defaultStore()), flags));
  const recorder = createRecorder({ store, extensions: [callerGovernance], onError: (error) => notify(error.message) });
  const exit = await runProxy(program, args, {
    ...flags,
    recorder,
    onNotice: notify,
    onSessionEnd: () => closeRecorder(recorder),
  });
  exitAs(exit);
}

/** Waits for as long as the store makes progress. A failing store gets one second, and a silent one a few. */
async function closeRecorder(recorder: Recorder): Promise<void> {
  for (let idle = 0; idle < PATIENCE_SECONDS; ) {
    const before = recorder.counters;
    if (await recorder.flush({ timeoutMs: 1000 })) break;
    const after = recorder.counters;
    if (after.recorded > before.recorded) idle = 0;
    else if (after.storeFailures > before.storeFailures) break;
    else idle++;
  }
  await recorder.close({ timeoutMs: 0 });
}

// A store that hangs, or a process that the server left behind, must not keep us alive.
function exitAs({ code, signal }: ServerExit): never {
  if (signal && FATAL_SIGNALS.includes(signal)) process.kill(process.pid, signal);
  process.exit(signal ? 128 + constants.signals[signal] : code);
}

function announce(directory: string): string {
  notify(`recording to ${directory}`);
  return directory;
}

function notify(text: string): void {
  process.stderr.write(`audit-record: ${printable(text)}\n`);
}
