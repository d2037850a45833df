import { AuditRecordError } from "@audit-record/core";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { runProxy } from "@audit-record/mcp/internal";
import { createRecorder } from "@audit-record/recorder";
import { expandPath } from "@audit-record/recorder/internal";
import { reportFailure } from "../exit.js";
import type { Invocation } from "../io.js";
import { defaultJournal } from "../recording/state-directory.js";
import { warn } from "../say.js";
import { isDatabase, openStore } from "../stores.js";
import { defaultStore } from "./default-store.js";
import { exitAs } from "./exit-as.js";

export interface ProxyFlags {
  store?: string;
  chain?: string;
  rotateBytes?: number;
  journal?: string;
  noJournal?: boolean;
  principal?: string;
  purpose?: string;
  clientPurpose?: boolean;
  server?: string;
}

/** Runs the `proxy` command, and ends this process as the server ended. A mistake in the flags throws before that. */
export async function proxy(io: Invocation, [program = "", ...args]: string[], flags: ProxyFlags): Promise<number> {
  const location = flags.store ?? defaultStore(io);
  const recorder = createRecorder({
    store: await openStore(location, flags, io.env),
    journal: flags.noJournal ? undefined : { directory: journalDirectory(io, flags.journal) },
    extensions: [callerGovernance],
    onError: (error) => warn(io, error.message),
  });
  if (flags.store === undefined) warn(io, `recording to ${location}`);
  if (isDatabase(location) && io.env.PGPASSWORD && !io.env.AUDIT_RECORD_PGPASSWORD) {
    warn(
      io,
      "the server can read PGPASSWORD and show it to its client; give the store AUDIT_RECORD_PGPASSWORD instead",
    );
  }
  function warnOfLoss(pending: number): void {
    warn(io, `The store has not answered. If the proxy is killed now, unwritten events are lost: ${pending}.`);
  }
  const options = {
    ...flags,
    onSlowClose: flags.noJournal ? warnOfLoss : undefined,
    recorder,
    env: io.env,
    onNotice: (text: string) => warn(io, text),
  };
  const exit = await runProxy(program, args, options).catch((error) => ({
    code: reportFailure(io, error),
    signal: null,
  }));
  return exitAs(io, exit);
}

function journalDirectory(io: Invocation, flag: string | undefined): string {
  if (flag === undefined) return defaultJournal(io);
  // A URL given here by mistake would become a directory whose name holds the password.
  if (flag.includes("://"))
    throw new AuditRecordError("invalid-option", "--journal takes a local directory, not a URL.");
  return expandPath(flag, io.env);
}
