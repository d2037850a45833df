// The approver's side of the state.
import { basename, join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { describeChange } from "../pins/change.js";
import { exclusively, exists, onState, pathsIn, writeDocument } from "./directory.js";
import { CALL_ENDING, decisionPath, readCall, sweepHolds, type WaitingCall } from "./hold-files.js";
import { type KeptChange, keepEvidence, PIN_FILE, type PinFile, readPinFile, writePinFile } from "./pin-file.js";

/** Something that an approver can decide on. */
export type Pending = PendingCall | PendingChange;
/** A held call. */
export type PendingCall = { kind: "call"; id: string } & WaitingCall;
/** A change to a tool or to a server's instructions. */
export type PendingChange = { kind: "change"; server: string } & KeptChange;

/** An approver's answer. */
export interface Answer {
  decision: "approved" | "denied";
  approver: string;
}

interface Entry {
  pending: Pending;
  decide(answer: Answer): void;
}

/** Lists the held calls and then the changes that wait for a decision, oldest first. */
export function listPending(state: string): Pending[] {
  const all = withEntries(state, (entries) => Array.from(entries, ({ pending }) => pending));
  const order = (each: Pending): string => (each.kind === "call" ? `0${each.heldAt}` : `1${each.foundAt}`);
  return all
    .filter((each) => each.kind === "call" || !each.isDenied)
    .sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
}

/**
 * Finds a held call or a change, even a denied change.
 *
 * @throws `not-pending` if there is none with this id.
 */
export function findPending(state: string, id: string): Pending {
  return withEntry(state, id, ({ pending }) => pending);
}

/**
 * Approves or denies a held call or a change, and returns it. A proxy records the decision.
 *
 * @throws `not-pending` if there is none with this id, which is also what the loser of a race gets.
 */
export function decidePending(state: string, id: string, answer: Answer): Pending {
  return withEntry(state, id, ({ pending, decide }) => {
    decide(answer);
    return pending;
  });
}

function withEntry(state: string, id: string, use: (entry: Entry) => Pending): Pending {
  const result = withEntries(state, (entries) => {
    for (const entry of entries) if (entry.pending.id === id) return use(entry);
    return undefined;
  });
  if (result) return result;
  const message = `Nothing with the id ${quote(id)} waits in ${state}. It may have been decided, cancelled or replaced, or its time or its proxy may have ended.`;
  throw new AuditRecordError("not-pending", message);
}

function withEntries<T>(state: string, use: (entries: Iterable<Entry>) => T): T {
  return onState(state, () => (exists(state) ? exclusively(state, () => use(entriesIn(state))) : use([])));
}

function* entriesIn(state: string): Generator<Entry> {
  for (const path of sweepHolds(state).flatMap((directory) => pathsIn(directory, CALL_ENDING))) {
    const [id, call] = [basename(path, CALL_ENDING), readCall(path)];
    if (exists(decisionPath(path)) || Date.now() >= Date.parse(call.expiresAt)) continue;
    yield {
      pending: { ...call, kind: "call", id },
      decide: ({ decision, approver }) =>
        writeDocument(decisionPath(path), { id, how: decision, approver }, { durable: false }),
    };
  }
  for (const directory of pathsIn(join(state, "servers"))) {
    const file = readPinFile(directory);
    if (file === undefined) continue;
    for (const change of file.changes) {
      yield {
        pending: { ...change, kind: "change", server: file.server },
        decide: (answer) => decideChange(directory, file, change, answer),
      };
    }
  }
}

function decideChange(directory: string, file: PinFile, change: KeptChange, answer: Answer): void {
  const { id, tool, severity, evidenceHash } = change;
  if (describeChange(file.server, change).id !== id) {
    throw new Error(`${join(directory, PIN_FILE)} is damaged: the change ${id} is not the one that was found.`);
  }
  if (answer.decision === "denied" && change.isDenied) return;

  const decision = { ...answer, decidedAt: new Date().toISOString(), tool, severity, evidenceHash };
  const updated = { ...file, revision: file.revision + 1, unrecorded: [...file.unrecorded, decision] };
  if (answer.decision === "approved") {
    updated.pins = [...file.pins.filter((pin) => pin.tool !== tool), { tool, definition: change.new }];
    // The tool's other changes were compared with the old pin. A proxy that still meets one finds it anew.
    updated.changes = file.changes.filter((each) => each.tool !== tool);
  } else {
    updated.changes = file.changes.map((each) => (each === change ? { ...each, isDenied: true } : each));
  }
  keepEvidence(directory, [change], { isDecided: true });
  writePinFile(directory, updated);
}
