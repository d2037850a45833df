import { AuditRecordError } from "@audit-record/core";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import type { ProxyOptions } from "@audit-record/mcp/internal";
import { createRecorder } from "@audit-record/recorder";
import { expandPath } from "@audit-record/recorder/internal";
import type { Invocation } from "../io.js";
import { defaultJournal } from "../recording/state-directory.js";
import { warn } from "../say.js";
import { isDatabase, openStore } from "../stores.js";
import { defaultStore } from "./default-store.js";
import type { ProxyFlags } from "./flags.js";

/** Opens the store and the journal, and gives the options that every kind of proxy takes. Check other flags first. */
export async function startRecording(io: Invocation, flags: ProxyFlags): Promise<ProxyOptions> {
  const location = flags.store ?? defaultStore(io);
  const recorder = createRecorder({
    store: await openStore(location, flags, io.env),
    journal: flags.noJournal ? undefined : { directory: journalDirectory(io, flags.journal) },
    extensions: [callerGovernance],
    onError: (error) => warn(io, error.message),
  });
  if (flags.store === undefined) warn(io, `recording to ${location}`);
  if (flags.url === undefined && isDatabase(location) && io.env.PGPASSWORD && !io.env.AUDIT_RECORD_PGPASSWORD) {
    warn(
      io,
      "the server can read PGPASSWORD and show it to its client; give the store AUDIT_RECORD_PGPASSWORD instead",
    );
  }
  function warnOfLoss(pending: number): void {
    warn(io, `The store has not answered. If the proxy is killed now, unwritten events are lost: ${pending}.`);
  }
  return {
    principal: flags.principal,
    purpose: flags.purpose,
    clientPurpose: flags.clientPurpose,
    server: flags.server,
    onSlowClose: flags.noJournal ? warnOfLoss : undefined,
    recorder,
    env: io.env,
    onNotice: (text: string) => warn(io, text),
  };
}

function journalDirectory(io: Invocation, flag: string | undefined): string {
  if (flag === undefined) return defaultJournal(io);
  // A URL given here by mistake would become a directory whose name holds the password.
  if (flag.includes("://"))
    throw new AuditRecordError("invalid-option", "--journal takes a local directory, not a URL.");
  return expandPath(flag, io.env);
}
