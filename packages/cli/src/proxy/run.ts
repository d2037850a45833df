import { callerGovernance } from "@audit-record/ext-caller-governance";
import { runProxy } from "@audit-record/mcp/internal";
import { createRecorder, type Recorder } from "@audit-record/recorder";
import type { Invocation } from "../io.js";
import { warn } from "../say.js";
import { openStore } from "../stores.js";
import { closeRecorder } from "./close-recorder.js";
import { defaultStore } from "./default-store.js";
import { exitAs } from "./exit-as.js";
import { floodGate } from "./flood-gate.js";
import { lazyStore } from "./lazy-store.js";
import { pacedStore } from "./paced-store.js";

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
export async function proxy(io: Invocation, [program = "", ...args]: string[], flags: ProxyFlags): Promise<number> {
  const store = lazyStore(() => openStore(flags.store ?? announce(io, defaultStore(io)), flags));
  const recorder: Recorder = createRecorder({
    store: pacedStore(store, () => recorder.counters.pending),
    extensions: [callerGovernance],
    onError: (error) => warn(io, error.message),
  });
  const exit = await runProxy(program, args, {
    ...flags,
    recorder,
    env: io.env,
    holdInput: floodGate(recorder),
    onNotice: (message) => warn(io, message),
    onSessionEnd: () => closeRecorder(io, recorder),
  });
  return exitAs(io, exit);
}

function announce(io: Invocation, directory: string): string {
  warn(io, `recording to ${directory}`);
  return directory;
}
