import { AuditRecordError } from "@audit-record/core";
import { messageOf } from "@audit-record/core/internal";
import { createRecorder, type Recorder, type RecorderEvent } from "@audit-record/recorder";
import { openAndMend } from "@audit-record/recorder/internal";
import { EXIT } from "../exit.js";
import { loadExtensions } from "../extensions.js";
import type { Invocation } from "../io.js";
import { statOfStdin } from "../output-file.js";
import { warn } from "../say.js";
import { openStore, type StoreFlags } from "../stores.js";
import { type Accepted, Acknowledger } from "./acknowledger.js";
import { type InputLine, readEvents } from "./read-events.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"];

export interface RecordFlags extends StoreFlags {
  registry?: string[];
  timeout: number;
}

/** The `record` command. It drops nothing: while the store is behind, the input waits. */
export async function record(io: Invocation, location: string, flags: RecordFlags): Promise<number> {
  // Node.js would read a directory as empty.
  if (statOfStdin(io)?.isDirectory()) {
    throw new AuditRecordError("unreadable-input", "Standard input is a directory.");
  }
  const store = await openStore(location, flags);
  const extensions = await loadExtensions(flags.registry);
  // A bad line is named by its number instead, and what the closing loses is told below.
  const onError = ({ code, message }: AuditRecordError): void => {
    if (code !== "invalid-event" && code !== "events-lost") warn(io, message);
  };
  await openAndMend(store, onError);
  const recorder = createRecorder({ store, extensions, onError });

  let stoppedBy: string | undefined;
  const stop = (reason: string): void => {
    stoppedBy ??= reason;
    io.stdin.destroy();
  };
  const timeoutMs = flags.timeout * 1000;
  const stalled = `The store took nothing for ${flags.timeout} s.`;
  const acknowledger = new Acknowledger(io, timeoutMs, () => {
    stop(stalled);
    void recorder.close({ timeoutMs: 0 });
  });
  const onSignal = (signal: string): void => stop(`Stopped by ${signal}.`);
  for (const signal of STOP_SIGNALS) process.once(signal, onSignal);

  let nextLine = 1;
  try {
    for await (const lines of readEvents(io.stdin)) {
      if (stoppedBy !== undefined) break;
      nextLine = (lines.at(-1)?.number ?? nextLine - 1) + 1;
      await acknowledger.add(lines.flatMap((line) => submit(io, recorder, line)));
    }
  } catch (error) {
    stop(error instanceof AuditRecordError ? error.message : `Cannot read standard input: ${messageOf(error)}.`);
  }
  await acknowledger.finished();
  if (!(await recorder.close({ timeoutMs }))) stoppedBy ??= stalled;
  for (const signal of STOP_SIGNALS) process.off(signal, onSignal);

  if (stoppedBy !== undefined) {
    const doubt = acknowledger.firstUnrecorded === undefined ? "" : ", unless the store took some without answering";
    const message = `${stoppedBy} Nothing is recorded from line ${acknowledger.firstUnrecorded ?? nextLine} on${doubt}.`;
    throw new AuditRecordError("events-lost", message);
  }
  if (acknowledger.outputError !== undefined) throw acknowledger.outputError;
  return recorder.counters.lost > 0 ? EXIT.fail : EXIT.pass;
}

function submit(io: Invocation, recorder: Recorder, line: InputLine): Accepted[] {
  // A line that is no event is given too, so that the trail's audit_gap record counts it.
  const receipt = recorder.record(("event" in line ? line.event : undefined) as RecorderEvent);
  if (receipt.error === undefined) return [{ receipt, number: line.number, size: line.size }];
  const problem = "problem" in line ? line.problem : messageOf(receipt.error.cause ?? receipt.error);
  warn(io, `line ${line.number} is not recorded. ${problem}`);
  return [];
}
